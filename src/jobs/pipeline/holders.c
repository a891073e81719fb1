/* Which pieces can be lanes of one variable, and the variables of a plan that packs nothing. */
#include "analysis/layout.h"
#include "jobs/pipeline/plan.h"

uint32_t piece_flags(const Plan *plan, const Piece *piece, Direction direction)
{
    const Cell *cell = piece_cell(plan, piece, direction);
    if (piece->is_private)
        return cell->flags & CELL_RELAXED;
    if (piece->is_pinned)
        return cell->flags;

    uint32_t flags = cell->flags & ~(uint32_t)SLOT_INTERPOLATION;
    if (piece->is_made_flat)
        flags |= SLOT_FLAT;
    else if (boundary_is_rasterized(plan->boundary) && piece->first[INPUTS] != NO_CELL)
        flags |= piece_cell(plan, piece, INPUTS)->flags & SLOT_INTERPOLATION;
    if (direction == OUTPUTS)
        return flags & ~(uint32_t)SLOT_PER_VERTEX;
    /* The input takes the output's signedness, and with it a relaxed integer has another range. */
    Stage *const *stages = plan->boundary->stages;
    bool is_cast = !part_types_agree(stages[INPUTS]->m, cell->type, stages[OUTPUTS]->m,
                                     piece_cell(plan, piece, OUTPUTS)->type);
    return is_cast ? flags & ~(uint32_t)CELL_RELAXED : flags;
}

/* The constant that sizes the outer array; zero if there is none. */
static Id outer_length(const Plan *plan, const Piece *piece, Direction direction)
{
    const Module *m = plan->boundary->stages[direction]->m;
    const Port *port = piece_port(plan, piece, direction);
    return port->is_arrayed ? type_length_constant(m, ir_pointee_of(m, port->variable)) : 0;
}

bool pieces_may_share(const Plan *plan, const Piece *a, const Piece *b)
{
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++)
        if (a->first[side] != NO_CELL && b->first[side] != NO_CELL &&
            (piece_flags(plan, a, side) != piece_flags(plan, b, side) ||
             outer_length(plan, a, side) != outer_length(plan, b, side)))
            return false;
    return true;
}

Holder *holder_add(Plan *plan, uint32_t location, uint32_t component)
{
    vec_push(plan->boundary->arena, &plan->holders,
             (Holder){.location = location, .component = component});
    return &vec_last(&plan->holders);
}

void holder_append(Plan *plan, Holder *holder, uint32_t index)
{
    Piece *piece = &plan->pieces.data[index];
    assert(holder->piece_count < COUNT_OF(holder->pieces));
    piece->holder = (uint32_t)(holder - plan->holders.data);
    piece->lane = holder->lanes;
    holder->pieces[holder->piece_count++] = index;
    holder->lanes += piece->count;
}

void holder_add_in_place(Plan *plan, uint32_t index)
{
    const Piece *piece = &plan->pieces.data[index];
    const Cell *cell = piece_cell(plan, piece, piece_source(piece));
    holder_append(plan, holder_add(plan, cell->location, cell->component), index);
}

/* The first cell of the output vector that a piece is in, or of its half in that location. */
static const Cell *vector_start(const Plan *plan, const Piece *piece)
{
    const Cell *cell = piece_cell(plan, piece, OUTPUTS);
    while (cell->lane && cell[-1].location == cell->location)
        cell--;
    return cell;
}

static bool may_join(const Plan *plan, const Holder *holder, const Piece *piece)
{
    for (uint32_t i = 0; i < holder->piece_count; i++)
        if (!pieces_may_share(plan, &plan->pieces.data[holder->pieces[i]], piece))
            return false;
    return true;
}

void holders_close_gaps(Plan *plan)
{
    const Cell *last_start = NULL;
    uint32_t last_holder = 0;
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        const Piece *piece = &plan->pieces.data[i];
        if (!piece_is_free(piece) || piece->is_unit) {
            holder_add_in_place(plan, i);
            continue;
        }
        const Cell *start = vector_start(plan, piece);
        if (start != last_start)
            holder_append(plan, holder_add(plan, start->location, start->component), i);
        else if (may_join(plan, &plan->holders.data[last_holder], piece))
            holder_append(plan, &plan->holders.data[last_holder], i);
        else
            holder_add_in_place(plan, i);
        last_start = start;
        last_holder = piece->holder;
    }
}
