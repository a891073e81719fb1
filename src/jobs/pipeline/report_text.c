/* The report as a table for people and as JSON, both written from the public structures alone. */
#include "analysis/describe_json.h"
#include "jobs/pipeline/pipeline.h"

enum {
    FORMAT_VERSION = 1
};

void pipeline_write_table(const spk_pipeline_report *report, Text *table)
{
    text_printf(table, "%-26s %-12s %-11s %-13s %s\n", "stage", "inputs", "outputs", "bindings",
                "instructions");
    for (size_t i = 0; i < report->stage_count; i++) {
        const spk_stage_report *stage = report->stages[i];
        const spk_stage_totals *before = stage->before, *after = stage->after;
        text_printf(table, "%-23s %4u -> %-4u %4u -> %-4u %4u -> %-4u %7u -> %u\n",
                    stage_name(stage_kind(stage->model)), before->input_locations,
                    after->input_locations, before->output_locations, after->output_locations,
                    before->bindings, after->bindings, before->instructions, after->instructions);
    }
}

static void put_model(Json *json, const char *key, uint32_t model)
{
    json_string(json, key, grammar_enumerant_name(OPERAND_EXECUTION_MODEL, model));
}

static void put_totals(Json *json, const char *key, const spk_stage_totals *totals)
{
    json_begin_line_object(json, key);
    json_unsigned(json, "input_locations", totals->input_locations);
    json_unsigned(json, "output_locations", totals->output_locations);
    json_unsigned(json, "bindings", totals->bindings);
    json_unsigned(json, "instructions", totals->instructions);
    json_end_object(json);
}

static void put_slots(Json *json, const char *key, const spk_slot *const *slots, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        const spk_slot *slot = slots[i];
        json_begin_line_object(json, NULL);
        json_string(json, "name", slot->name);
        json_unsigned(json, "location", slot->location);
        json_unsigned(json, "component", slot->component);
        json_unsigned(json, "components", slot->components);
        describe_type_in_json(json, slot->type);
        describe_varying_in_json(json, slot->index, slot->flags);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_binding_fields(Json *json, const spk_binding *binding)
{
    json_string(json, "name", binding->name);
    json_unsigned(json, "set", binding->set);
    json_unsigned(json, "binding", binding->binding);
    describe_descriptors_in_json(json, binding->kind, binding->count);
}

static void put_range_fields(Json *json, const spk_push_range *range)
{
    json_unsigned(json, "offset", range->offset);
    json_unsigned(json, "size", range->size);
}

static void put_resources(Json *json, const spk_stage_report *stage)
{
    json_begin_array(json, "bindings");
    for (size_t i = 0; i < stage->binding_count; i++) {
        json_begin_line_object(json, NULL);
        put_binding_fields(json, stage->bindings[i]);
        json_end_object(json);
    }
    json_end_array(json);
    if (!stage->push_constants) {
        json_string(json, "push_constants", NULL);
        return;
    }
    json_begin_line_object(json, "push_constants");
    put_range_fields(json, stage->push_constants);
    json_end_object(json);
}

static void put_places(Json *json, const char *key, const spk_binding *const *bindings,
                       size_t count)
{
    json_begin_line_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_begin_object(json, NULL);
        json_unsigned(json, "set", bindings[i]->set);
        json_unsigned(json, "binding", bindings[i]->binding);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_stage(Json *json, const spk_stage_report *stage)
{
    json_begin_object(json, NULL);
    put_model(json, "stage", stage->model);
    json_string(json, "module", stage->input_name);
    json_string(json, "entry_point", stage->entry_point);
    put_totals(json, "before", stage->before);
    put_totals(json, "after", stage->after);
    put_slots(json, "inputs", stage->inputs, stage->input_count);
    put_slots(json, "outputs", stage->outputs, stage->output_count);
    put_resources(json, stage);
    if (stage->model == ExecutionModelVertex) {
        json_begin_line_array(json, "removed_attributes");
        for (size_t i = 0; i < stage->removed_attribute_count; i++)
            json_unsigned(json, NULL, stage->removed_attributes[i]);
        json_end_array(json);
    }
    put_places(json, "removed_bindings", stage->removed_bindings, stage->removed_binding_count);
    put_places(json, "gained_bindings", stage->gained_bindings, stage->gained_binding_count);
    json_bool(json, "gained_push_constants", stage->gained_push_constants);
    json_end_object(json);
}

static void put_stage_mask(Json *json, uint32_t mask)
{
    json_unsigned(json, "stage_mask", mask);
    json_begin_array(json, "stages");
    for (StageKind kind = KIND_VERTEX; kind <= KIND_FRAGMENT; kind++)
        if (mask & stage_vulkan_bit(kind))
            put_model(json, NULL, stage_model(kind));
    json_end_array(json);
}

static void put_set_layout(Json *json, const spk_set_layout *layout)
{
    json_begin_object(json, NULL);
    json_unsigned(json, "set", layout->set);
    json_begin_array(json, "bindings");
    for (size_t i = 0; i < layout->binding_count; i++) {
        json_begin_line_object(json, NULL);
        put_binding_fields(json, layout->bindings[i]);
        put_stage_mask(json, layout->bindings[i]->stages);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void pipeline_write_json(const spk_pipeline_report *report, Text *text)
{
    Json *json = &(Json){.text = text};
    json_begin_object(json, NULL);
    json_unsigned(json, "version", FORMAT_VERSION);
    json_begin_array(json, "stages");
    for (size_t i = 0; i < report->stage_count; i++)
        put_stage(json, report->stages[i]);
    json_end_array(json);
    json_begin_array(json, "set_layouts");
    for (size_t i = 0; i < report->set_layout_count; i++)
        put_set_layout(json, report->set_layouts[i]);
    json_end_array(json);
    json_begin_array(json, "push_ranges");
    for (size_t i = 0; i < report->push_range_count; i++) {
        json_begin_line_object(json, NULL);
        put_range_fields(json, report->push_ranges[i]);
        put_stage_mask(json, report->push_ranges[i]->stages);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}
