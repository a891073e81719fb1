/* Removes the stores to outputs that the next stage does not read. The variables stay, so the
 * interfaces still match. */
#include "analysis/interface_use.h"
#include "analysis/layout.h"
#include "analysis/memory.h"
#include "passes/rewrite/resources.h"
#include "spirv/stages.h"

static bool names_a_slot(const Value *item)
{
    const Part *parts = item->parts;
    return parts[0].is_name ? strcmp(parts[0].text, "builtin") == 0 && parts[1].text
                            : !parts[1].text;
}

const ValueType live_inputs_value = {
    "LIST",
    "the live locations and built-ins, as in 0,1,builtin:3",
    .fields = {{FIELD_KEY, .most = UINT32_MAX},
               {FIELD_DECIMAL, ':', .is_optional = true, .most = UINT32_MAX}},
    .check = names_a_slot,
    .separators = ",",
    .empty_list = ""};

static bool is_listed(const Pass *pass, bool is_built_in, uint32_t number)
{
    vec_foreach(const Value, item, &pass->value->items)
        if (item->parts[0].is_name == is_built_in && item->parts[is_built_in].number == number)
            return true;
    return false;
}

/* The list does not say whose it is, but no fragment shader has these inputs. */
static bool may_feed_rasterizer(const Pass *pass, uint32_t model)
{
    return model != ExecutionModelTessellationControl &&
           !is_listed(pass, true, BuiltInInvocationId) &&
           !is_listed(pass, true, BuiltInTessCoord) && !is_listed(pass, true, BuiltInPatchVertices);
}

static bool is_needed_downstream(const Pass *pass, uint32_t model, const InterfaceSlot *slot)
{
    switch (slot->built_in) {
    case INTERFACE_NONE:
        return slot->location == INTERFACE_NONE || is_listed(pass, false, slot->location);
    case BuiltInPosition:
    case BuiltInPointSize:
    case BuiltInClipDistance:
    case BuiltInCullDistance:
        return may_feed_rasterizer(pass, model) || is_listed(pass, true, slot->built_in);
    default: return true;
    }
}

/* Its locations depend on the specialization. Recurses no deeper than LIMIT_TYPE_NESTING. */
static bool has_specialized_length(const Module *m, Id type)
{
    for (; type_is_array(m, type); type = ir_element_type(m, type, 0))
        if (!ir_element_count(m, type))
            return true;
    for (uint32_t i = 0; ir_op(m, type) == OpTypeStruct && i < ir_element_count(m, type); i++)
        if (has_specialized_length(m, ir_element_type(m, type, i)))
            return true;
    return false;
}

static bool remove_stores(Pass *pass, const Uses *uses, uint32_t model, Id variable)
{
    Module *m = pass->m;
    InterfaceUse use = interface_use(m, uses, model, variable, pass->scratch);
    if (!use.is_whole || has_specialized_length(m, interface_type(m, model, variable)))
        return false;
    bool *is_live = use.is_read, changed = false;
    for (uint32_t i = 0; i < use.slots.count; i++)
        is_live[i] |= is_needed_downstream(pass, model, &use.slots.data[i]);
    vec_foreach(const InterfaceWrite, write, &use.writes) {
        if (memchr(is_live + write->slots.first, true, write->slots.end - write->slots.first) ||
            !ir_is_editable(m, ir_function_of(m, write->store)))
            continue;
        ir_erase(m, write->store);
        changed = true;
    }
    return changed;
}

Changes pass_dead_output_stores(Pass *pass)
{
    Module *m = pass->m;
    Stages stages = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        stages |= stage_of(ir_view_entry_point(m, id).model);
    if (stages != STAGE_VERTEX && stages != STAGE_CONTROL && stages != STAGE_EVALUATION &&
        stages != STAGE_GEOMETRY) {
        ir_report(m, SPK_WARNING, ir_memory_model(m),
                  "no output store is removed: the module must be of one stage, which is vertex, "
                  "tessellation or geometry");
        return 0;
    }
    Uses uses = uses_build(m, pass->scratch);
    MemoryFacts memory = memory_facts(m, pass->scratch);
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) != OpVariable || ir_storage_of(m, id) != StorageClassOutput)
            continue;
        uint32_t model = interface_model(m, &uses, id);
        if (model != INTERFACE_NONE && ir_linkage(m, id, NULL) == IR_NO_LINKAGE &&
            !interface_is_captured(m, id) && memory_kind(&memory, id) != MEMORY_VOLATILE)
            changed |= remove_stores(pass, &uses, model, id);
    }
    return changed ? CHANGED_USES : 0;
}
