/* The other stages of a pipeline, for a pass to read. Each of their modules gets a host of its own,
 * which belongs to that of the pass and shares its fate. */
#include "driver/plugin/host.h"

static Host *host_for(Host *owner, Module *m)
{
    if (m == owner->m)
        return owner;
    for (Host *other = owner->next_neighbour; other; other = other->next_neighbour)
        if (other->m == m)
            return other;
    Host *added = arena_array(m->arena, Host, 1);
    host_start(added, m, owner);
    added->next_neighbour = owner->next_neighbour;
    owner->next_neighbour = added;
    return added;
}

spk_pass *host_neighbour(Host *h, Id entry_point, uint32_t side, Id *their_entry_point)
{
    const PackedStages *stages = &h->services->stages;
    if (side != SPK_PREVIOUS_STAGE && side != SPK_NEXT_STAGE)
        host_fail(h, 0, "%u is not a side", side);
    if (entry_point)
        host_expect_op(h, entry_point, OpEntryPoint);
    for (uint32_t i = 0; i < stages->count; i++) {
        uint32_t other = side == SPK_NEXT_STAGE ? i + 1 : i - 1;
        if (stages->data[i].m != h->m || stages->data[i].entry_point != entry_point ||
            other >= stages->count)
            continue;
        if (their_entry_point)
            *their_entry_point = stages->data[other].entry_point;
        return &host_for(h->owner, stages->data[other].m)->table;
    }
    return NULL;
}
