/* Who uses each id: flat lists, built on demand. They are a snapshot, and changes do not update
 * them. Names, decorations, line marks and uses as a result type are not listed. */
#ifndef SPVKIT_ANALYSIS_USES_H
#define SPVKIT_ANALYSIS_USES_H

#include "ir/module.h"

typedef struct Use {
    Id user;
    uint32_t index; /* into the user's args */
} Use;

typedef struct Uses {
    uint32_t *starts;
    Use *uses;
    uint32_t id_count;
} Uses;

/* Covers the whole module. Each id's uses are in module order. */
Uses uses_build(const Module *m, Arena *arena);

static inline uint32_t uses_count(const Uses *uses, Id id)
{
    return id < uses->id_count ? uses->starts[id + 1] - uses->starts[id] : 0;
}

static inline const Use *uses_first(const Uses *uses, Id id)
{
    return uses->uses + (id < uses->id_count ? uses->starts[id] : 0);
}

#define uses_foreach(all, id, use)                                                                 \
    for (const Use *use = uses_first(all, id), *use##_end = use + uses_count(all, id);             \
         use != use##_end; use++)

#endif
