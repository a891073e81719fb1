/* Unrolling the loops that a pass chooses.
 *
 * The cloner lays the iterations one after another, and decides their tests as it goes. If breaks
 * are left, the loop stays around them and runs once, so that they are valid whatever their depth.
 * A loop inside another is unrolled in the next round, when what it counts to may have become a
 * constant. */
#ifndef SPVKIT_EDIT_UNROLL_H
#define SPVKIT_EDIT_UNROLL_H

#include "analysis/trip_count.h"
#include "edit/clone.h"

/* What counts against the limits on unrolling, over all steps of a recipe. */
typedef struct Growth {
    uint64_t unrolled, trips_counted;
    bool is_reported;
} Growth;

typedef struct Unroller Unroller;

/* How often the back edge of a loop in `u->cfg` is to be followed, or TRIP_COUNT_UNKNOWN to leave
 * it and be asked about those inside it. It is not asked about what cannot be unrolled, nor about
 * loops marked DontUnroll unless the unroller overrides that. */
typedef uint32_t (*LoopChoice)(Unroller *u, BlockIndex loop);

typedef struct UnrollPlan {
    Id header;
    uint32_t trips;
} UnrollPlan;

/* It lives as long as one pass, and serves for any number of functions. */
struct Unroller {
    Module *m;
    Arena *scratch;
    LoopChoice choose;
    void *state;     /* for that */
    bool is_partial; /* the loop goes round again after the copies */
    bool overrides_dont_unroll;

    FloatFreedoms floats;
    Cloner cloner;
    Growth *growth;
    BitSet refused; /* headers of the loops that are too large */
    Cfg cfg;
    const bool *stuck; /* for each block; found on first need */
    VEC(UnrollPlan) plans;
};

Unroller unroller_make(Module *m, Growth *growth, LoopChoice choose, void *state);

/* A loop's trip count, within the limits on unrolling. */
uint32_t unroller_count_trips(Unroller *u, BlockIndex loop);

/* Whether a loop has a shape that can be unrolled, and is not marked otherwise. */
bool unroller_takes(const Unroller *u, BlockIndex loop);

/* Returns whether it unrolled any loop. If it only pruned the function, `*pruned` tells. */
bool unroll_loops(Unroller *u, Id function, bool *pruned);

#endif
