/* Making shader libraries, and linking modules. docs/linking.md gives the rules. */
#ifndef SPVKIT_LINK_H
#define SPVKIT_LINK_H

#include "optimize.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each name picks functions or global variables: "tint", "tint(vec3, float)" or a glob. */
typedef struct spk_names {
    const char *const *names;
    size_t count;
} spk_names;

enum {
    SPK_LIBRARY_DROP_ENTRY_POINTS = 1 << 0
};

typedef struct spk_library_options {
    size_t size; /* sizeof(spk_library_options) */
    uint32_t flags;
    spk_names exports;
    spk_names imports; /* their definitions are stubs, and are removed */
} spk_library_options;

/* Makes a linkage module from any module. `options` may be NULL. */
SPK_API spk_status spk_make_library(spk_context *context, const spk_input *input,
                                    const spk_library_options *options, spk_buffer *output);

/* A module's functions and variables with their linkage and signatures, as text for a person. */
SPK_API spk_status spk_list_symbols(spk_context *context, const spk_input *input, spk_buffer *text);

enum {
    SPK_LINK_CREATE_LIBRARY = 1 << 0,         /* keep the exports */
    SPK_LINK_ALLOW_PARTIAL_LINKAGE = 1 << 1,  /* imports may stay unresolved */
    SPK_LINK_ALLOW_POINTER_MISMATCH = 1 << 2, /* cast a kernel's pointer arguments */
    SPK_LINK_VERIFY_IDS = 1 << 3 /* check the result's ids even under SPK_SKIP_VALIDATION */
};

typedef struct spk_entry_rename {
    const char *input; /* the name of the input that has the entry point, or NULL for any */
    const char *from, *to;
} spk_entry_rename;

typedef struct spk_link_options {
    size_t size; /* sizeof(spk_link_options) */
    uint32_t flags;
    const spk_recipe *recipe; /* runs on the result; may be NULL */
    spk_names overrides;      /* definitions that give way to another input's export */
    const spk_entry_rename *renames;
    size_t rename_count;
} spk_link_options;

/* Links `count` modules into one, and reports every error that it finds. `options` may be NULL. */
SPK_API spk_status spk_link(spk_context *context, const spk_input *inputs, size_t count,
                            const spk_link_options *options, spk_buffer *output);

#ifdef __cplusplus
}
#endif

#endif
