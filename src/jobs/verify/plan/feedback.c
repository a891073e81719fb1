/* Transform feedback, which shows every vertex that a stage makes, in view or not, and takes no
 * change to the stage's code. */
#include "analysis/layout.h"
#include "ir/ir.h"
#include "jobs/verify/plan/supply.h"

enum {
    LARGEST_STRIDE = 512, /* that every device takes */
    AMPLIFIED_VERTICES = 192,
    DECLARED_BYTES = 1 << 14
};

/* A decoration of the slot's member, or else of its variable. */
static bool slot_decoration(const Stage *stage, const InterfaceSlot *slot, uint32_t kind,
                            uint32_t *value)
{
    const Module *m = stage->m;
    Id type = innermost_element(m, ir_pointee_of(m, slot->variable));
    return (slot->member != IR_NO_MEMBER &&
            ir_decoration_value(m, type, slot->member, kind, value)) ||
           ir_decoration_value(m, slot->variable, IR_NO_MEMBER, kind, value);
}

static bool is_block(const Module *m, Id variable)
{
    return ir_has_decoration(m, innermost_element(m, ir_pointee_of(m, variable)), DecorationBlock);
}

/* Whether a slot belongs to the same captured thing as the one before: a variable, or a member of
 * a block. */
static bool continues(const Stage *stage, const InterfaceSlot *slot)
{
    return slot != stage->outputs.data && slot[-1].variable == slot->variable &&
           (slot[-1].member == slot->member || !is_block(stage->m, slot->variable));
}

static bool is_captured(const Stage *stage, const InterfaceSlot *slot)
{
    bool is_whole = slot->built_in == INTERFACE_NONE && !is_block(stage->m, slot->variable);
    return stage_uses_slot(stage, slot) ||
           (is_whole && flow_marks(&stage->access, slot->variable, IR_NO_MEMBER));
}

static bool can_capture(const Stage *stage)
{
    const Module *m = stage->m;
    uint32_t bytes = 0;
    vec_foreach(const InterfaceSlot, slot, &stage->outputs) {
        if (!is_captured(stage, slot))
            continue;
        uint32_t size = scalar_size(scalar_of_type(m, slot->type)), stream = 0;
        slot_decoration(stage, slot, DecorationStream, &stream);
        bool in_struct = slot->member != IR_NO_MEMBER;
        if (size < 4 || (size == 8 && in_struct) || stream >= MAX_STREAMS ||
            (is_block(m, slot->variable) && type_is_array(m, ir_pointee_of(m, slot->variable))))
            return false;
        bytes += size * slot_scalar_count(m, slot) + (size - 4);
    }
    return bytes && bytes <= LARGEST_STRIDE;
}

static void remove_declared(const Stage *stage, const InterfaceSlot *slot)
{
    static const uint32_t kinds[] = {DecorationOffset, DecorationXfbBuffer, DecorationXfbStride};
    Module *m = stage->m;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        ir_remove_decoration(m, slot->variable, IR_NO_MEMBER, kinds[i]);
        if (is_block(m, slot->variable))
            ir_remove_decoration(m, ir_pointee_of(m, slot->variable), slot->member, kinds[i]);
    }
}

static void lay_out_slot(Plan *plan, PlanSide *side, const Stage *stage, const InterfaceSlot *slot,
                         const Record *record)
{
    Module *m = stage->m;
    uint32_t stream = 0, size = scalar_size(scalar_of_type(m, slot->type));
    slot_decoration(stage, slot, DecorationStream, &stream);
    uint32_t *offset = &side->strides[stream];
    *offset += *offset % size;
    if (!continues(stage, slot) && is_block(m, slot->variable))
        ir_decorate(m, ir_pointee_of(m, slot->variable), slot->member, DecorationOffset, offset, 1);
    else if (!continues(stage, slot))
        ir_decorate(m, slot->variable, IR_NO_MEMBER, DecorationOffset, offset, 1);
    for (uint32_t i = 0; i < slot_scalar_count(m, slot); i++, *offset += size) {
        const Wire *wire = record_find(record, m, slot, i);
        if (wire)
            vec_push(plan->arena, &side->captures, (Capture){stream, *offset, wire->offset, size});
    }
}

/* Each stream goes to the buffer of its own number. */
static void declare_captures(Plan *plan, PlanSide *side, const Stage *stage, const Record *record)
{
    Module *m = stage->m;
    vec_foreach(const InterfaceSlot, slot, &stage->outputs)
        remove_declared(stage, slot);
    vec_foreach(const InterfaceSlot, slot, &stage->outputs)
        if (is_captured(stage, slot))
            lay_out_slot(plan, side, stage, slot, record);
    vec_foreach(const InterfaceSlot, slot, &stage->outputs) {
        uint32_t stream = 0;
        if (!is_captured(stage, slot))
            continue;
        slot_decoration(stage, slot, DecorationStream, &stream);
        side->strides[stream] += side->strides[stream] % 8;
        ir_decorate_with(m, slot->variable, DecorationXfbBuffer, stream);
        ir_decorate_with(m, slot->variable, DecorationXfbStride, side->strides[stream]);
    }
    ir_add_capability(m, CapabilityTransformFeedback);
    if (!stage_has_mode(stage, ExecutionModeXfb))
        ir_add_mode(m, stage->function, ExecutionModeXfb);
}

static uint32_t captured_count(const Plan *plan)
{
    return plan->captured->size / plan_meaning(plan, plan->captured)->record->size;
}

bool plan_capture_vertices(Plan *plan, StageKind last)
{
    const Stage *stages[] = {plan_stage(plan, SIDE_A, last), plan_stage(plan, SIDE_B, last)};
    if (last == KIND_MESH || !physical_has(plan->physical, "transformFeedback") ||
        !can_capture(stages[SIDE_A]) || !can_capture(stages[SIDE_B]))
        return false;
    Record *record = arena_zeroed(plan->arena, Record, 1);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        vec_foreach(const InterfaceSlot, slot, &stages[side]->outputs)
            if (is_captured(stages[side], slot))
                record_add_slot(plan, record, stages[side]->m, slot);

    Workload *workload = &plan->workload;
    uint32_t count = last == KIND_VERTEX ? workload->vertex_count * workload->instance_count
                                         : AMPLIFIED_VERTICES;
    plan->captured = plan_add_records(plan, record, count, "vertex");
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        declare_captures(plan, &plan->sides[side], stages[side], record);
    for (uint32_t i = 0; i < MAX_STREAMS; i++) {
        uint32_t stride = MAX(plan->sides[SIDE_A].strides[i], plan->sides[SIDE_B].strides[i]);
        /* The spare room lets a primitive that starts within `count` end, whatever the stride. */
        Resource buffer = {.size = MAX(stride * (count + 2), 4)};
        if (stride || i == 0)
            workload->streams[i] = plan_add_resource(plan, buffer, (Meaning){.label = "a stream"});
    }
    return true;
}

void plan_gather_captures(const Plan *plan, uint32_t side, uint8_t *memory)
{
    if (!plan->captured)
        return;
    size_t record_size = plan_meaning(plan, plan->captured)->record->size;
    vec_foreach(const Capture, capture, &plan->sides[side].captures) {
        const uint8_t *source = memory + plan->workload.streams[capture->stream]->offset;
        size_t stride = plan->sides[side].strides[capture->stream];
        for (uint32_t i = 0; i < captured_count(plan); i++)
            memcpy(memory + plan->captured->offset + i * record_size + capture->target,
                   source + i * stride + capture->source, capture->size);
    }
}

static Resource *declared_buffer(Plan *plan, uint32_t index)
{
    Resource **buffer = &plan->workload.streams[index];
    if (!*buffer)
        *buffer = plan_add_resource(
            plan, (Resource){.size = DECLARED_BYTES, .is_output = true},
            (Meaning){.label = arena_printf(plan->arena, "transform feedback buffer %u", index)});
    return *buffer;
}

static void claim_declared(Plan *plan, const Stage *stage)
{
    uint64_t offset = 0;
    vec_foreach(const InterfaceSlot, slot, &stage->outputs) {
        uint32_t start, index = 0, stride = 0;
        Scalar scalar = scalar_of_type(stage->m, slot->type);
        slot_decoration(stage, slot, DecorationXfbBuffer, &index);
        slot_decoration(stage, slot, DecorationXfbStride, &stride);
        if (!slot_decoration(stage, slot, DecorationOffset, &start) || index >= MAX_STREAMS ||
            !stride)
            continue;
        if (!continues(stage, slot))
            offset = start;
        const Resource *buffer = declared_buffer(plan, index);
        for (uint32_t i = 0; i < slot_scalar_count(stage->m, slot); i++) {
            for (uint64_t at = offset; at < buffer->size; at += stride)
                plan_claim(plan, buffer, at, scalar, ROLE_BLANK);
            offset += scalar_size(scalar);
        }
    }
}

void plan_declared_feedback(Plan *plan, StageKind last)
{
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        if (stage_has_mode(plan_stage(plan, side, last), ExecutionModeXfb)) {
            declared_buffer(plan, 0);
            claim_declared(plan, plan_stage(plan, side, last));
        }
    }
}
