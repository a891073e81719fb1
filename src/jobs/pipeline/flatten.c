/* What is equal on all vertices need not be interpolated. It then arrives exactly, and costs less
 * to read. But a flat lane cannot share a location with the others, so some may have to stay. */
#include "jobs/pipeline/tally.h"

static bool is_passed_freely(const Piece *piece)
{
    return piece_is_free(piece) && piece->first[INPUTS] != NO_CELL;
}

/* How many of a piece's cells, from the first on, are alike in this. */
static uint32_t count_alike(const Piece *piece, const bool *is_steady)
{
    const bool *cells = is_steady + piece->first[INPUTS];
    uint32_t count = 1;
    while (count < piece->count && cells[count] == cells[0])
        count++;
    return count;
}

bool plan_flatten(Plan *plan, const bool *is_steady)
{
    const Boundary *boundary = plan->boundary;
    const PortSet *inputs = plan->sides[INPUTS];
    Tally before = {{0}, {0}};
    for (uint32_t i = 0; i < inputs->cells.count; i++)
        if (tally_counts(plan, i))
            ++*tally_lanes(&before, cell_class(boundary, &inputs->cells.data[i]), is_steady[i]);
    Tally after = before;
    tally_flatten(&after);

    bool made_any = false;
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        Piece piece = plan->pieces.data[i];
        if (!is_passed_freely(&piece))
            continue;
        uint32_t flags = cell_class(boundary, piece_cell(plan, &piece, INPUTS));
        uint32_t count = count_alike(&piece, is_steady);
        uint32_t due = (uint32_t)before.steady[flags] - after.steady[flags];
        bool becomes_flat =
            is_steady[piece.first[INPUTS]] && (piece.is_unit ? count == piece.count : due > 0);
        if (becomes_flat && !piece.is_unit) {
            count = MIN(count, due);
            before.steady[flags] = (uint16_t)(before.steady[flags] - count);
        }
        if (!piece.is_unit && due && count < piece.count)
            plan_cut_piece(plan, i, count);
        plan->pieces.data[i].is_made_flat = becomes_flat;
        made_any |= becomes_flat;
    }
    return made_any;
}
