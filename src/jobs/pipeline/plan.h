/* A plan for a boundary: which cells stay, and the variables that will hold them.
 *
 * The cells that stay form pieces. A piece is a run of lanes of one vector, or a unit: a part of a
 * port that keeps its type, such as an array with a variable index. A holder is a new variable,
 * which has one unit or is a vector of runs. Runs share a location in that way, and not through
 * Component decorations, which ESSL and HLSL cannot express. */
#ifndef SPVKIT_JOBS_PIPELINE_PLAN_H
#define SPVKIT_JOBS_PIPELINE_PLAN_H

#include "jobs/pipeline/boundary.h"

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
    uint32_t holder, lane; /* where it goes */
    bool is_unit, is_pinned;
    bool is_private; /* an output that only its own invocation reads */
    bool is_made_flat;
} Piece;

/* It has the same type on each side that has any of its pieces. */
typedef struct Holder {
    uint32_t pieces[LOCATION_COMPONENTS], piece_count;
    uint32_t lanes; /* the cells of those */
    uint32_t location, component;
    bool is_bits; /* its pieces differ in type, and travel as unsigned integers */
} Holder;

typedef struct Plan {
    const Boundary *boundary;
    PortSet *sides[DIRECTION_COUNT];
    Fate *fates[DIRECTION_COUNT];
    VEC(Piece) pieces;
    VEC(Holder) holders;
    bool needs_sample_id; /* to stand in for an input that forced sample shading */
    bool is_unsettled;
} Plan;

/* The pieces stay in their locations. With `keep_arrays`, an array or matrix that is all in use is
 * a unit. */
Plan *boundary_plan(const Boundary *boundary, bool keep_arrays);

/* The plan that keeps arrays, made once for as long as neither stage changes. */
const Plan *boundary_plan_in_place(const Boundary *boundary);

/* Makes the stages follow the plan (rewrite.c). A port in which nothing goes or moves stays as it
 * is, unless `replaces_all` and it is not pinned. */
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

static inline const Port *piece_port(const Plan *plan, const Piece *piece, Direction direction)
{
    return &plan->sides[direction]->ports.data[piece_cell(plan, piece, direction)->port];
}

/* Whether it has a location, and may get another. Such a piece is among the outputs. */
static inline bool piece_is_free(const Piece *piece)
{
    return !piece->is_pinned && !piece->is_private;
}

static inline bool plan_has_free_units(const Plan *plan)
{
    vec_foreach(const Piece, piece, &plan->pieces)
        if (piece_is_free(piece) && piece->is_unit)
            return true;
    return false;
}

/* Leaves a run with its first `count` lanes, and returns a new one with the rest. */
uint32_t plan_cut_piece(Plan *plan, uint32_t index, uint32_t count);

/* Makes flat what is steady, as far as that takes no more locations, and returns whether there was
 * any. The plan must then be packed (flatten.c). */
bool plan_flatten(Plan *plan, const bool *is_steady);

/* Holders (holders.c) */

/* The flags that its holder is decorated with on one side. */
uint32_t piece_flags(const Plan *plan, const Piece *piece, Direction direction);

/* Whether two free runs agree in rate, interpolation, precision and all else but their type. */
bool pieces_may_share(const Plan *plan, const Piece *a, const Piece *b);

/* An empty one. The pointer serves until the next is added. */
Holder *holder_add(Plan *plan, uint32_t location, uint32_t component);
void holder_append(Plan *plan, Holder *holder, uint32_t index);

/* Gives a piece one of its own, where its cells are now. */
void holder_add_in_place(Plan *plan, uint32_t index);

/* Gives each piece a holder in its present location. What is left of a vector is a shorter one. */
void holders_close_gaps(Plan *plan);

#endif
