/* What the plugin host needs from above it: from the runner, the linker and the pipeline job. */
#ifndef SPVKIT_DRIVER_PLUGIN_SERVICES_H
#define SPVKIT_DRIVER_PLUGIN_SERVICES_H

#include "edit/entry_lists.h"

/* A function without blocks that stands for one of a library. */
typedef struct Stub {
    Id function;
    Id definition; /* in the library */
} Stub;

typedef VEC(Stub) StubVec;

typedef struct Injection {
    Module *library;
    StubVec stubs;
} Injection;

/* Both fail the job on bad input. */
typedef struct LibraryLinker {
    Module *(*load)(Context *context, const spk_input *input);
    void (*link)(Module *m, const Injection *injections, uint32_t count);
} LibraryLinker;

typedef struct PackedStage {
    Module *m;
    Id entry_point;
} PackedStage;

/* In the order that they run. */
typedef VEC(PackedStage) PackedStages;

typedef struct PluginServices {
    bool (*run_builtin)(Module *m, const char *flag, PassSettings settings);
    const LibraryLinker *linker; /* NULL only for the built-in plugin */
    PackedStages stages;         /* none except after a pipeline's packing */
    bool has_injected;           /* set by the host, and cleared by the runner */
} PluginServices;

#endif
