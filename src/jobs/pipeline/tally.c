#include "jobs/pipeline/tally.h"

bool tally_counts(const Plan *plan, uint32_t cell)
{
    const Fate *fate = &plan->fates[INPUTS][cell];
    return fate->is_kept && !fate->is_pinned && !fate->unit.type &&
           cell_is_plain(plan->boundary, &plan->sides[INPUTS]->cells.data[cell]);
}

static uint32_t room_after(uint32_t lanes)
{
    return (LOCATION_COMPONENTS - lanes % LOCATION_COMPONENTS) % LOCATION_COMPONENTS;
}

static void flatten_some(Tally *tally, uint32_t flags, uint32_t count)
{
    tally->steady[flags] = (uint16_t)(tally->steady[flags] - count);
    tally->fixed[SLOT_FLAT] = (uint16_t)(tally->fixed[SLOT_FLAT] + count);
}

void tally_flatten(Tally *tally)
{
    for (uint32_t i = 0; i < TALLY_CLASSES; i++)
        if (tally->steady[i] > room_after(tally->fixed[i]))
            flatten_some(tally, i, tally->steady[i] - room_after(tally->fixed[i]));
    for (uint32_t i = 0; i < TALLY_CLASSES; i++)
        if (tally->steady[i])
            flatten_some(tally, i, MIN(tally->steady[i], room_after(tally->fixed[SLOT_FLAT])));
}

uint32_t tally_locations(const Tally *tally)
{
    Tally flattened = *tally;
    tally_flatten(&flattened);
    uint32_t count = 0;
    for (uint32_t i = 0; i < TALLY_CLASSES; i++)
        count += (flattened.fixed[i] + room_after(flattened.fixed[i])) / LOCATION_COMPONENTS;
    return count;
}
