#include "jobs/pipeline/usage.h"

#include "analysis/globals.h"

IdVec usage_variables(const Module *m, Id entry_point)
{
    EntryPointView entry = ir_view_entry_point(m, entry_point);
    IdVec roots = {0}, variables = {0};
    vec_push(m->arena, &roots, entry.function);
    words_append(m->arena, &roots, entry.interface, entry.interface_count);
    GlobalUses uses = global_uses_build(m, m->arena);
    global_uses_reach(&uses, roots.data, roots.count, &variables);
    return variables;
}

bool usage_has_need(const Usages *usages, const Usage *usage, uint32_t set, uint32_t number)
{
    for (uint32_t i = usage->first_need; i < usage->first_need + usage->need_count; i++)
        if (usages->needs.data[i].set == set && usages->needs.data[i].number == number)
            return true;
    return false;
}

static bool add_need(const Module *m, Usages *usages, Usage *usage, Need need)
{
    if (usage_has_need(usages, usage, need.set, need.number))
        return false;
    vec_push(m->arena, &usages->needs, need);
    usage->need_count++;
    return true;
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

Usage usage_measure(const Module *m, Id entry_point, const IdVec *variables, Usages *usages)
{
    Usage usage = {ir_view_entry_point(m, entry_point).model, hash_name(m, entry_point),
                   .first_need = usages->needs.count};
    IdVec functions = functions_of_entry_point(m, entry_point, m->arena);
    vec_foreach(const Id, function, &functions)
        usage.instructions += ir_count_instructions(m, *function);
    count_locations(m, entry_point, INPUTS, usages, &usage);
    count_locations(m, entry_point, OUTPUTS, usages, &usage);
    vec_foreach(const Id, variable, variables) {
        Descriptor d;
        if (descriptor_view(m, *variable, &d))
            usage.bindings +=
                add_need(m, usages, &usage, (Need){d.set, d.binding, d.kind, d.count});
        usage.has_push_constants |= ir_storage_of(m, *variable) == StorageClassPushConstant;
    }
    return usage;
}

Usages usages_measure(const Module *m)
{
    Usages usages = {0};
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        if (!(stage_of(ir_view_entry_point(m, id).model) & STAGES_GRAPHICS))
            continue;
        IdVec variables = usage_variables(m, id);
        Usage usage = usage_measure(m, id, &variables, &usages);
        vec_push(m->arena, &usages.entry_points, usage);
    }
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
