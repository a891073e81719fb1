/* What a pipeline cost before, and what it needs now: a table for people and JSON for engines. */
#include "analysis/globals.h"
#include "analysis/resources.h"
#include "analysis/type_json.h"
#include "jobs/pipeline/pipeline.h"

enum {
    FORMAT_VERSION = 1
};

/* Those that an entry point statically uses, which includes what it lists. */
static IdVec variables_of(const Module *m, Id entry_point)
{
    EntryPointView entry = ir_view_entry_point(m, entry_point);
    IdVec roots = {0}, variables = {0};
    vec_push(m->arena, &roots, entry.function);
    words_append(m->arena, &roots, entry.interface, entry.interface_count);
    GlobalUses uses = global_uses_build(m, m->arena);
    global_uses_reach(&uses, roots.data, roots.count, &variables);
    return variables;
}

static bool has_need(const Usages *usages, const Usage *usage, Need need)
{
    for (uint32_t i = usage->first_need; i < usage->first_need + usage->need_count; i++)
        if (usages->needs.data[i].set == need.set && usages->needs.data[i].number == need.number)
            return true;
    return false;
}

static bool add_need(const Module *m, Usages *usages, Usage *usage, Need need)
{
    if (has_need(usages, usage, need))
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
            add_need(m, usages, usage, (Need){NEED_ATTRIBUTE, slot->location});
    }
}

static Usage measure(const Module *m, Id entry_point, const IdVec *variables, Usages *usages)
{
    EntryPointView entry = ir_view_entry_point(m, entry_point);
    Usage usage = {entry.model, hash_bytes(entry.name, strlen(entry.name)),
                   .first_need = usages->needs.count};
    IdVec functions = functions_of_entry_point(m, entry_point, m->arena);
    vec_foreach(const Id, function, &functions)
        usage.instructions += ir_count_instructions(m, *function);
    count_locations(m, entry_point, INPUTS, usages, &usage);
    count_locations(m, entry_point, OUTPUTS, usages, &usage);
    Descriptor descriptor;
    vec_foreach(const Id, variable, variables)
        if (descriptor_view(m, *variable, &descriptor))
            usage.bindings +=
                add_need(m, usages, &usage, (Need){descriptor.set, descriptor.binding});
    return usage;
}

Usages pipeline_measure(const Module *m)
{
    Usages usages = {0};
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        if (!(stage_of(ir_view_entry_point(m, id).model) & STAGES_GRAPHICS))
            continue;
        IdVec variables = variables_of(m, id);
        Usage usage = measure(m, id, &variables, &usages);
        vec_push(m->arena, &usages.entry_points, usage);
    }
    return usages;
}

typedef struct Outcome {
    const Stage *stage;
    IdVec variables;
    const Usages *old_needs;
    Usages new_needs;
    Usage before, after;
} Outcome;

static Outcome find_outcome(const Pipeline *p, const Stage *stage, const Usages *before)
{
    Outcome o = {stage, variables_of(stage->m, stage->entry_point), .old_needs = before};
    o.after = measure(stage->m, stage->entry_point, &o.variables, &o.new_needs);
    for (uint32_t i = 0; i < p->module_count; i++)
        if (p->modules[i] == stage->m)
            o.old_needs = &before[i];
    vec_foreach(const Usage, usage, &o.old_needs->entry_points)
        if (usage->model == o.after.model && usage->name_hash == o.after.name_hash)
            o.before = *usage;
    return o;
}

bool pipeline_declared_attribute(const Pipeline *pipeline, const Usages *before, uint32_t location)
{
    Outcome first = find_outcome(pipeline, pipeline->stages, before);
    return has_need(first.old_needs, &first.before, (Need){NEED_ATTRIBUTE, location});
}

static void put_row(Text *table, const Outcome *o)
{
    text_printf(table, "%-23s %4u -> %-4u %4u -> %-4u %4u -> %-4u %7u -> %u\n",
                stage_name(stage_kind(o->stage->model)), o->before.locations[INPUTS],
                o->after.locations[INPUTS], o->before.locations[OUTPUTS],
                o->after.locations[OUTPUTS], o->before.bindings, o->after.bindings,
                o->before.instructions, o->after.instructions);
}

static void put_counts(Json *json, const char *key, const Usage *usage)
{
    json_begin_line_object(json, key);
    json_unsigned(json, "input_locations", usage->locations[INPUTS]);
    json_unsigned(json, "output_locations", usage->locations[OUTPUTS]);
    json_unsigned(json, "bindings", usage->bindings);
    json_unsigned(json, "instructions", usage->instructions);
    json_end_object(json);
}

/* An item for each vector in each location, since that is how a pipeline's state is given. */
static void put_slots(Reflector *r, const char *key, const Stage *stage, uint32_t storage)
{
    SlotVec slots = {0};
    interface_slots(r->m, stage->entry_point, storage, r->arena, &slots);
    json_begin_array(&r->json, key);
    vec_foreach(const InterfaceSlot, slot, &slots) {
        if (slot->built_in != INTERFACE_NONE)
            continue;
        json_begin_line_object(&r->json, NULL);
        if (slot->member == IR_NO_MEMBER)
            reflect_name(r, slot->variable, IR_NO_MEMBER);
        else
            reflect_name(r, interface_type(r->m, stage->model, slot->variable), slot->member);
        json_unsigned(&r->json, "location", slot->location);
        json_unsigned(&r->json, "component", slot->component);
        json_unsigned(&r->json, "components", slot->component_count);
        reflect_type(r, ir_scalar_type(r->m, slot->type));
        reflect_slot_flags(r, slot);
        json_end_object(&r->json);
    }
    json_end_array(&r->json);
}

static void put_resources(Reflector *r, const IdVec *variables)
{
    Json *json = &r->json;
    Descriptor descriptor;
    Id push_constants = 0;
    json_begin_array(json, "bindings");
    vec_foreach(const Id, variable, variables) {
        if (ir_storage_of(r->m, *variable) == StorageClassPushConstant)
            push_constants = *variable;
        if (!descriptor_view(r->m, *variable, &descriptor))
            continue;
        json_begin_line_object(json, NULL);
        reflect_name(r, *variable, IR_NO_MEMBER);
        json_unsigned(json, "set", descriptor.set);
        json_unsigned(json, "binding", descriptor.binding);
        json_string(json, "kind", descriptor_kind_name(descriptor.kind));
        json_optional(json, "count", descriptor.count, descriptor.count);
        json_end_object(json);
    }
    json_end_array(json);
    if (push_constants) {
        json_begin_line_object(json, "push_constants");
        reflect_block_range(r, push_constants);
        json_end_object(json);
    } else {
        json_string(json, "push_constants", NULL);
    }
}

static void put_removed(Json *json, const char *key, const Outcome *o, bool attributes)
{
    json_begin_line_array(json, key);
    for (uint32_t i = 0; i < o->before.need_count; i++) {
        Need need = o->old_needs->needs.data[o->before.first_need + i];
        if ((need.set == NEED_ATTRIBUTE) != attributes || has_need(&o->new_needs, &o->after, need))
            continue;
        if (attributes) {
            json_unsigned(json, NULL, need.number);
            continue;
        }
        json_begin_object(json, NULL);
        json_unsigned(json, "set", need.set);
        json_unsigned(json, "binding", need.number);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_stage(Json *json, const Outcome *o)
{
    const Stage *stage = o->stage;
    const Module *m = stage->m;
    Reflector r = {m, m->arena, *json, {0}, {.arena = m->arena}};
    json_begin_object(&r.json, NULL);
    json_string(&r.json, "stage", grammar_enumerant_name(OPERAND_EXECUTION_MODEL, stage->model));
    json_string(&r.json, "module", m->name);
    json_string(&r.json, "entry_point", ir_view_entry_point(m, stage->entry_point).name);
    put_counts(&r.json, "before", &o->before);
    put_counts(&r.json, "after", &o->after);
    put_slots(&r, "inputs", stage, StorageClassInput);
    put_slots(&r, "outputs", stage, StorageClassOutput);
    put_resources(&r, &o->variables);
    if (stage->model == ExecutionModelVertex)
        put_removed(&r.json, "removed_attributes", o, true);
    put_removed(&r.json, "removed_bindings", o, false);
    json_end_object(&r.json);
    *json = r.json;
}

void pipeline_report(Pipeline *pipeline, const Usages *before, Text *table, Text *json)
{
    Json writer = {.text = json};
    if (table)
        text_printf(table, "%-26s %-12s %-11s %-13s %s\n", "stage", "inputs", "outputs", "bindings",
                    "instructions");
    if (json) {
        json_begin_object(&writer, NULL);
        json_unsigned(&writer, "version", FORMAT_VERSION);
        json_begin_array(&writer, "stages");
    }
    for (uint32_t i = 0; i < pipeline->stage_count; i++) {
        Outcome outcome = find_outcome(pipeline, &pipeline->stages[i], before);
        if (table)
            put_row(table, &outcome);
        if (json)
            put_stage(&writer, &outcome);
    }
    if (json) {
        json_end_array(&writer);
        json_end_object(&writer);
    }
}
