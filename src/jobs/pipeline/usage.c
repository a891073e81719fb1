#include "jobs/pipeline/usage.h"

#include "analysis/calls.h"
#include "analysis/constants.h"
#include "analysis/globals.h"
#include "base/sparse.h"

/* What serves for all the entry points of a module. */
struct UsageMeter {
    const Module *m;
    GlobalUses uses;
    CallGraph graph;
    BitSet seen;
    IdVec functions;
    IndexMap sizes; /* of functions, once they are counted */
};

UsageMeter *usage_meter(const Module *m)
{
    UsageMeter meter = {m, global_uses_build(m, m->arena), calls_build(m, m->arena),
                        bitset_make(m->arena, m->id_count), .sizes = {.arena = m->arena}};
    return arena_copy(m->arena, &meter, sizeof meter);
}

IdVec usage_variables(UsageMeter *meter, Id entry_point)
{
    const Module *m = meter->m;
    EntryPointView entry = ir_view_entry_point(m, entry_point);
    IdVec roots = {0}, variables = {0};
    vec_push(m->arena, &roots, entry.function);
    words_append(m->arena, &roots, entry.interface, entry.interface_count);
    global_uses_reach(&meter->uses, roots.data, roots.count, &variables);
    return variables;
}

static uint32_t count_instructions(UsageMeter *meter, Id root)
{
    const Module *m = meter->m;
    uint32_t count = 0;
    calls_reach(m, &meter->graph, root, &meter->seen, &meter->functions, m->arena);
    while (meter->functions.count) {
        Id function = vec_pop(&meter->functions);
        bitset_remove(&meter->seen, function);
        if (!map_get(&meter->sizes, function))
            map_set(&meter->sizes, function, ir_count_instructions(m, function));
        count += map_get(&meter->sizes, function);
    }
    return count;
}

bool usage_has_need(const Usages *usages, const Usage *usage, uint32_t set, uint32_t number)
{
    for (uint32_t i = usage->first_need; i < usage->first_need + usage->need_count; i++)
        if (usages->needs.data[i].set == set && usages->needs.data[i].number == number)
            return true;
    return false;
}

static void add_need(const Module *m, Usages *usages, Usage *usage, Need need)
{
    vec_push(m->arena, &usages->needs, need);
    usage->need_count++;
}

static void count_locations(const Module *m, Id entry_point, Direction direction, Usages *usages,
                            Usage *usage)
{
    SlotVec slots = {0};
    interface_slots(m, entry_point, direction == INPUTS ? StorageClassInput : StorageClassOutput,
                    m->arena, &slots);
    BitSet seen = bitset_make(m->arena, 0);
    vec_foreach(const InterfaceSlot, slot, &slots) {
        if (slot->location >= INTERFACE_MOST_LOCATIONS ||
            !bitset_add(&seen, 2 * slot->location + (slot->index || slot->flags & SLOT_PATCH)))
            continue;
        usage->locations[direction]++;
        if (direction == INPUTS && usage->model == ExecutionModelVertex)
            add_need(m, usages, usage, (Need){NEED_ATTRIBUTE, .number = slot->location});
    }
}

static uint32_t hash_name(const Module *m, Id entry_point)
{
    const char *name = ir_view_entry_point(m, entry_point).name;
    return hash_bytes(name, strlen(name));
}

Usage usage_measure(UsageMeter *meter, Id entry_point, const IdVec *variables, Usages *usages)
{
    const Module *m = meter->m;
    SparseMap bindings = {.arena = m->arena};
    Usage usage = {ir_view_entry_point(m, entry_point).model, hash_name(m, entry_point),
                   .first_need = usages->needs.count};
    usage.instructions = count_instructions(meter, ir_view_entry_point(m, entry_point).function);
    count_locations(m, entry_point, INPUTS, usages, &usage);
    count_locations(m, entry_point, OUTPUTS, usages, &usage);
    vec_foreach(const Id, variable, variables) {
        Descriptor d;
        if (descriptor_view(m, *variable, &d) && sparse_add(&bindings, d.set, d.binding)) {
            add_need(m, usages, &usage, (Need){d.set, d.binding, d.kind, d.count});
            usage.bindings++;
        }
        usage.has_push_constants |= ir_storage_of(m, *variable) == StorageClassPushConstant;
    }
    return usage;
}

Usages usages_measure(const Module *m, IdVec entry_points)
{
    Usages usages = {0};
    UsageMeter *meter = usage_meter(m);
    constants_keep_values(m, true);
    vec_foreach(const Id, id, &entry_points) {
        IdVec variables = usage_variables(meter, *id);
        Usage usage = usage_measure(meter, *id, &variables, &usages);
        vec_push(m->arena, &usages.entry_points, usage);
    }
    constants_keep_values(m, false);
    return usages;
}

Usage usages_find(const Usages *usages, const Stage *stage)
{
    uint32_t name_hash = hash_name(stage->m, stage->entry_point);
    vec_foreach(const Usage, usage, &usages->entry_points)
        if (usage->model == stage->model && usage->name_hash == name_hash)
            return *usage;
    return (Usage){0};
}
