/* What each of many entry points does with the module's variables. */
#ifndef SPVKIT_ANALYSIS_ENTRY_ACCESS_H
#define SPVKIT_ANALYSIS_ENTRY_ACCESS_H

#include "analysis/reach.h"
#include "analysis/resources.h"

typedef struct EntryAccess {
    const Module *m;
    Arena *arena;
    Flow flow;       /* for the entry point in hand; only global variables have marks */
    IdVec variables; /* those that have, in no order and perhaps repeated */

    bool is_summarized;
    CallReach reach; /* an item is a node of the flow and one mark */
    WordVec items;
} EntryAccess;

EntryAccess entry_access_make(const Module *m, Arena *arena);

/* From SPIR-V 1.4, a variable that an entry point lists is in use whatever its code does. */
void entry_access_add_interface(EntryAccess *access, Id entry_point);

/* Sets `flow` and `variables` from the entry point's code. They may lie in `scratch`. */
void entry_access_select(EntryAccess *access, Id entry_point, Arena *scratch);

#endif
