/* Use lists that follow a plugin's edits, each in constant time.
 *
 * A value's list is singly linked and grows at the front. A use that goes leaves a dead node, which
 * the next walk to pass it unlinks. Nodes are never reused, so a walk in progress stays on course
 * whatever is edited. The last node always stays, so that two lists can be joined. */
#include "driver/plugin/host.h"

static Id *operand_of(Inst *inst, uint32_t operand)
{
    return operand == SPK_RESULT_TYPE ? &inst->type : &inst->args[operand];
}

static uint32_t *slot_of(const LiveUses *uses, Id user, uint32_t operand)
{
    uint32_t first = uses->lists.data[user].first_slot;
    return &uses->slots.data[operand == SPK_RESULT_TYPE ? first : first + 1 + operand];
}

static bool is_listed(const LiveUses *uses, Id user)
{
    return user < uses->lists.count && uses->lists.data[user].first_slot;
}

static void link_use(Host *h, Id user, uint32_t operand)
{
    LiveUses *uses = &h->uses;
    UseList *list = &uses->lists.data[ir_resolve(h->m, *operand_of(ir_inst(h->m, user), operand))];
    vec_push(h->m->arena, &uses->nodes, (UseNode){user, operand, list->first});
    *slot_of(uses, user, operand) = list->first = uses->nodes.count - 1;
    if (!list->last)
        list->last = list->first;
    list->count++;
}

static void unlink_use(Host *h, Id user, uint32_t operand)
{
    uint32_t *slot = slot_of(&h->uses, user, operand);
    if (!*slot)
        return;
    h->uses.nodes.data[*slot].user = 0;
    h->uses.lists.data[ir_resolve(h->m, *operand_of(ir_inst(h->m, user), operand))].count--;
    *slot = 0;
}

static void note_debug_needs(Host *h, const Inst *inst)
{
    bitset_add(&h->uses.debug_needed, inst->type);
    ir_foreach_id(inst, ref)
        bitset_add(&h->uses.debug_needed, *ref);
}

static void list_user(Host *h, Id user)
{
    const Module *m = h->m;
    const Inst *inst = ir_inst(m, user);
    LiveUses *uses = &h->uses;
    if (!host_is_live(m, user) || annotates_erased(m, inst))
        return;
    if (ir_is_debug_info(m, inst)) {
        note_debug_needs(h, inst);
        return;
    }
    vec_reserve(m->arena, &uses->slots, inst->count + 1u);
    memset(uses->slots.data + uses->slots.count, 0, (inst->count + 1u) * sizeof(uint32_t));
    uses->lists.data[user].first_slot = uses->slots.count;
    uses->slots.count += inst->count + 1u;
    for (uint32_t i = inst->count; i-- > is_annotation(inst);)
        if (ir_arg_is_id(inst, i))
            link_use(h, user, i);
    if (inst->type)
        link_use(h, user, SPK_RESULT_TYPE);
}

static void start_lists(Host *h)
{
    Module *m = h->m;
    LiveUses *uses = &h->uses;
    uses->nodes.count = uses->slots.count = 0;
    vec_push(m->arena, &uses->nodes, (UseNode){0});
    vec_push(m->arena, &uses->slots, 0);
    uses->debug_needed = bitset_make(m->arena, m->id_count);
    vec_foreach(const Location, location, &m->locations) {
        const Id marks[] = {location->line, location->debug_line, location->scope};
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            note_debug_needs(h, ir_inst(m, marks[i]));
    }
}

/* Lists the instructions that were made since the last call; at first that is all of them. */
static void catch_up(Host *h)
{
    LiveUses *uses = &h->uses;
    uint32_t known = uses->lists.count, count = h->m->id_count;
    if (known == count)
        return;
    if (!known)
        start_lists(h);
    vec_reserve(h->m->arena, &uses->lists, count - known);
    memset(uses->lists.data + known, 0, (count - known) * sizeof *uses->lists.data);
    uses->lists.count = count;
    for (Id id = count; id-- > known;)
        list_user(h, id);
}

/* Edits keep the lists only once something has asked for them. */
static bool are_kept(Host *h)
{
    if (h->uses.lists.count)
        catch_up(h);
    return h->uses.lists.count;
}

void live_uses_drop_user(Host *h, Id user)
{
    if (!are_kept(h) || !is_listed(&h->uses, user))
        return;
    unlink_use(h, user, SPK_RESULT_TYPE);
    for (uint32_t i = 0; i < ir_inst(h->m, user)->count; i++)
        unlink_use(h, user, i);
    h->uses.lists.data[user].first_slot = 0;
}

void live_uses_add_user(Host *h, Id user)
{
    if (are_kept(h) && !is_listed(&h->uses, user))
        list_user(h, user);
}

void live_uses_assign(Host *h, Id user, uint32_t operand, Id value)
{
    bool listed = are_kept(h) && is_listed(&h->uses, user);
    if (listed)
        unlink_use(h, user, operand);
    *operand_of(ir_inst(h->m, user), operand) = value;
    if (listed)
        link_use(h, user, operand);
}

void live_uses_hand_over(Host *h, Id from, Id to)
{
    if (!are_kept(h) || !h->uses.lists.data[from].first)
        return;
    UseList *source = &h->uses.lists.data[from], *target = &h->uses.lists.data[to];
    h->uses.nodes.data[source->last].next = target->first;
    target->first = source->first;
    if (!target->last)
        target->last = source->last;
    target->count += source->count;
}

bool live_uses_debug_needs(Host *h, Id id)
{
    catch_up(h);
    return bitset_has(&h->uses.debug_needed, id);
}

void live_uses_reset(Host *h)
{
    h->uses.lists.count = 0;
}

uint32_t host_use_count(Host *h, Id id)
{
    if (!id)
        return 0;
    host_expect(h, id);
    catch_up(h);
    return h->uses.lists.data[id].count;
}

bool host_next_use(Host *h, Id id, spk_use *use)
{
    host_expect_pointer(h, use, "use");
    if (!id)
        return false;
    host_expect(h, id);
    catch_up(h);
    UseNode *nodes = h->uses.nodes.data;
    if (use->cursor >= h->uses.nodes.count)
        host_fail(h, 0, "the spk_use is stale, or was not zeroed");
    uint32_t *link = use->cursor ? &nodes[use->cursor].next : &h->uses.lists.data[id].first;
    while (!nodes[*link].user && nodes[*link].next)
        *link = nodes[*link].next;
    const UseNode *node = &nodes[*link];
    if (!node->user)
        return false;
    if (ir_resolve(h->m, *operand_of(ir_inst(h->m, node->user), node->operand)) != id)
        host_fail(h, 0, "the spk_use is stale, or belongs to another value");
    *use = (spk_use){node->user, node->operand, *link};
    return true;
}
