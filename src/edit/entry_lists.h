/* Keeping each entry point's list of variables true. */
#ifndef SPVKIT_EDIT_ENTRY_LISTS_H
#define SPVKIT_EDIT_ENTRY_LISTS_H

#include "analysis/globals.h"

/* What is to stay although nothing uses it. */
typedef struct PassSettings {
    bool preserve_bindings;
    bool preserve_interface;
    bool preserve_spec_constants;
} PassSettings;

/* Makes each entry point list, once each, what it statically uses: Input and Output variables
 * before SPIR-V 1.4, and all globals from then on. Of the unused ones that it lists, those stay
 * that `keep` preserves. The order is kept and new ones go last. Returns whether a list changed. */
bool entry_lists_update(Module *m, Arena *scratch, PassSettings keep);

/* The same, for a caller that has the analysis already. */
bool entry_lists_update_from(Module *m, GlobalUses *uses, PassSettings keep);

#endif
