/* Where pointers come from, and where they go.
 *
 * A pass names the variables or parameters that it is interested in, and gets each use of them and
 * of the pointers that are derived from them, in the order of the code. It need not walk the
 * function itself, nor know which instructions can do what with a pointer. */
#ifndef SPVKIT_ANALYSIS_POINTER_FLOW_H
#define SPVKIT_ANALYSIS_POINTER_FLOW_H

#include "analysis/cfg.h"

/* The pointer that chains, copies, casts and arithmetic made this one from. It is a variable if
 * that can be seen. */
Id pointer_root(const Module *m, Id pointer);

/* Whether each index of the chains from a variable is a constant within its composite. */
bool pointer_is_in_bounds(const Module *m, Id pointer);

/* Whether it, or a chain or copy that it was made from, is decorated NonUniform. */
bool pointer_is_non_uniform(const Module *m, Id pointer);

/* Whether an index or a function can take a pointer out of the element that it points at. */
bool pointers_allow_arithmetic(const Module *m);

/* Whether a load, store or copy has no memory operands that order it or make it observable. */
bool access_is_plain(const Inst *access);

/* What a load promises of its pointer; zero if nothing. */
static inline uint32_t load_alignment(const Inst *load)
{
    bool has_one = load->count > 2 && as_load(load)->access & MemoryAccessAlignedMask;
    return has_one ? load->args[OPERAND_INDEX(LoadOperands, access) + 1] : 0;
}

typedef enum PointerFate {
    POINTER_DESCRIBED = 1 << 0, /* by debug information */
    POINTER_READ = 1 << 1,
    POINTER_WRITTEN = 1 << 2,
    POINTER_DERIVED = 1 << 3, /* a chain or a copy, whose own uses follow */
    POINTER_ESCAPES = 1 << 4, /* to something that needs it to stay a pointer to what it is */
    POINTER_STRAYS = 1 << 5   /* arithmetic may take it to the elements around its own */
} PointerFate;

/* What `user` does with the pointer that is its arg at `index`, as PointerFates. */
uint32_t pointer_fate(const Module *m, Id user, uint32_t index);

typedef struct PointerUse {
    Id user, pointer;
    uint32_t root; /* index into `roots` */
    uint32_t fate;
} PointerUse;

typedef struct PointerRoot {
    Id id;
    uint32_t fate; /* of all its uses together */
} PointerRoot;

/* It lives as long as one pass, and serves for any number of functions. */
typedef struct PointerFlow {
    const Module *m;
    IndexMap slots; /* from a pointer to its root's index, plus one */

    /* For the function in hand. */
    Arena *arena;
    VEC(PointerRoot) roots;
    VEC(PointerUse) uses; /* of a copy, the source comes before the target */
    IdVec pointers;       /* the roots and all that is derived from them */
    bool has_copies;      /* whether any user may be an OpCopyMemory */
} PointerFlow;

PointerFlow pointer_flow_make(const Module *m);

/* One function takes these four steps. The results last as long as `arena` keeps them. The blocks
 * are taken in the order of `cfg`, or as they stand if that is NULL. */
void pointer_flow_begin(PointerFlow *flow, Arena *arena);
void pointer_flow_add_root(PointerFlow *flow, Id root);
void pointer_flow_trace(PointerFlow *flow, Id function, const Cfg *cfg);
void pointer_flow_end(PointerFlow *flow);

/* The index of a pointer's root plus one; zero if it has none of those that were added. */
static inline uint32_t pointer_flow_slot(const PointerFlow *flow, Id pointer)
{
    return map_get(&flow->slots, pointer);
}

#endif
