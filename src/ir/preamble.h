/* What a module declares before its types: capabilities, extensions, imports and entry points. */
#ifndef SPVKIT_IR_PREAMBLE_H
#define SPVKIT_IR_PREAMBLE_H

#include "ir/module.h"

/* Declared, or implied by one that is. */
static inline bool ir_has_capability(const Module *m, uint32_t capability)
{
    return bitset_has(&m->capabilities, capability);
}

/* Whether control flow has to be structured, as it does in shaders and not in kernels. */
static inline bool ir_is_structured(const Module *m)
{
    return ir_has_capability(m, CapabilityShader);
}

void ir_add_capability(Module *m, uint32_t capability);

/* Adds a capability, and its extension if the module's version lacks it. */
void ir_require(Module *m, uint32_t capability);
void ir_require_extension_of(Module *m, uint32_t capability);

/* Adds the capability for arithmetic on a type's numbers, if they need one. Returns the type. */
Id ir_require_width(Module *m, Id type);

/* Call after changing SECTION_CAPABILITIES by hand. */
void ir_refresh_capabilities(Module *m);

/* The OpExtension, or zero. */
Id ir_find_extension(const Module *m, const char *name);
void ir_add_extension(Module *m, const char *name);

/* The OpExtInstImport of that name, which is added if there is none. */
Id ir_import(Module *m, const char *name);

Id ir_add_string(Module *m, const char *text);

/* The OpMemoryModel. */
Id ir_memory_model(const Module *m);

typedef struct EntryPointView {
    uint32_t model;
    Id function;
    const char *name;
    Id *interface; /* points into the instruction */
    uint32_t interface_count;
} EntryPointView;

/* For any instruction of SECTION_ENTRY_POINTS. */
EntryPointView ir_view_entry_point(const Module *m, Id entry_point);

Id ir_add_entry_point(Module *m, uint32_t model, Id function, const char *name, const Id *interface,
                      uint32_t count);
void ir_set_interface(Module *m, Id entry_point, const Id *interface, uint32_t count);

/* Drops from all entry points' lists what was erased or made local. Returns whether any was. */
bool ir_trim_interfaces(Module *m);

/* Takes the mode, and then its literals. */
#define ir_add_mode(m, function, ...)                                                              \
    ir_add(m, SECTION_EXECUTION_MODES, OpExecutionMode, 0, WORDS(function, __VA_ARGS__))

/* The first instruction that gives `function` this mode, or zero. Any function will do for zero. */
Id ir_find_execution_mode(const Module *m, Id function, uint32_t mode);

#endif
