/* A plan for a boundary: which cells stay, and the variables that will hold them.
 *
 * Those variables are the pieces. A piece is a run of lanes of one vector, or a unit: a part of a
 * port that keeps its type, such as an array with a variable index. Pieces share locations through
 * Component decorations, so packing costs no instructions. */
#ifndef SPVKIT_PIPELINE_PLAN_H
#define SPVKIT_PIPELINE_PLAN_H

#include "pipeline/boundary.h"

typedef struct Unit {
    Id type; /* zero if there is none */
    uint32_t first, count;
    uint32_t depth; /* the indices that lead to it in its port */
} Unit;

typedef struct Fate {
    bool is_kept;
    bool is_pinned; /* it keeps its location, its component and the rest of its vector */
    bool is_blank;  /* declared, but its value does not matter */
    bool has_piece;
    Unit unit;
} Fate;

typedef struct Piece {
    uint32_t first[DIRECTION_COUNT]; /* NO_CELL on a side that does not have it */
    uint32_t count;
    uint32_t location, component;
    bool is_unit, is_pinned;
    bool is_private; /* an output that only its own invocation reads */
    bool is_bits;    /* it travels as unsigned integers, to share a location with other types */
} Piece;

typedef struct Plan {
    const Boundary *boundary;
    PortSet *sides[DIRECTION_COUNT];
    Fate *fates[DIRECTION_COUNT];
    VEC(Piece) pieces;
    bool needs_sample_id; /* to stand in for an input that forced sample shading */
    bool is_unsettled;
} Plan;

/* The pieces are where their cells are now. With `keep_arrays`, an array or matrix that is all in
 * use is a unit. */
Plan *boundary_plan(const Boundary *boundary, bool keep_arrays);

/* The plan that keeps arrays, made once for as long as neither stage changes. */
const Plan *boundary_plan_in_place(const Boundary *boundary);

/* Makes the stages follow the plan (rewrite.c). A port that loses nothing stays as it is, unless
 * `replaces_all` and it is not pinned. */
Cleanups boundary_rewrite(const Plan *plan, bool replaces_all);

/* The side that decides a piece's type. */
static inline Direction piece_source(const Piece *piece)
{
    return piece->first[OUTPUTS] != NO_CELL ? OUTPUTS : INPUTS;
}

static inline const Cell *piece_cell(const Plan *plan, const Piece *piece, Direction direction)
{
    return &plan->sides[direction]->cells.data[piece->first[direction]];
}

/* How a piece that is free to move is interpolated. That matters only to a fragment stage. */
static inline uint32_t piece_interpolation(const Plan *plan, const Piece *piece)
{
    bool matters = boundary_is_rasterized(plan->boundary) && piece->first[INPUTS] != NO_CELL;
    return matters ? piece_cell(plan, piece, INPUTS)->flags & SLOT_INTERPOLATION : 0;
}

#endif
