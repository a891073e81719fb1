/* Planning a draw: what goes into the first given stage, and how what leaves the last is seen. */
#include "analysis/layout.h"
#include "edit/builder.h"
#include "ir/ir.h"
#include "jobs/verify/plan/edit.h"
#include "jobs/verify/plan/supply.h"

enum {
    FAN_VERTICES = 12, /* also a whole number of every other kind of primitive */
    PATCHES = 3,
    LAYERS = 4,
    POINT_SIZE = 7
};

/* Four triangles that fill a square, the last wound the other way. */
static const uint8_t fan[FAN_VERTICES][2] = {
    {ROLE_LOW, ROLE_LOW},   {ROLE_HIGH, ROLE_LOW},  {ROLE_MIDDLE, ROLE_MIDDLE},
    {ROLE_HIGH, ROLE_LOW},  {ROLE_HIGH, ROLE_HIGH}, {ROLE_MIDDLE, ROLE_MIDDLE},
    {ROLE_HIGH, ROLE_HIGH}, {ROLE_LOW, ROLE_HIGH},  {ROLE_MIDDLE, ROLE_MIDDLE},
    {ROLE_LOW, ROLE_LOW},   {ROLE_LOW, ROLE_HIGH},  {ROLE_MIDDLE, ROLE_MIDDLE}};

static Stage *given(const Plan *plan, StageKind kind)
{
    Stage *stage = plan_stage(plan, SIDE_A, kind);
    return stage && !stage->is_supplied ? stage : NULL;
}

/* `storage` says whether as an input or an output. */
static bool either_uses(const Plan *plan, StageKind kind, StorageClass storage, uint32_t built_in)
{
    for (uint32_t side = 0; side < SIDE_COUNT && given(plan, kind); side++) {
        const Stage *stage = plan_stage(plan, side, kind);
        const SlotVec *slots = storage == StorageClassInput ? &stage->inputs : &stage->outputs;
        if (stage_find_built_in(stage, slots, built_in))
            return true;
    }
    return false;
}

static uint32_t slot_hints(const Stage *stage, const InterfaceSlot *slot)
{
    return slot ? flow_marks(&stage->hints, slot->variable, slot->member) : 0;
}

/* Which input is the position is not known, so each could be. */
static Role vertex_role(const Plan *plan, Scalar scalar, uint32_t hints, uint32_t vertex,
                        uint32_t component)
{
    static const uint8_t corners[] = {0, 1, 4, 7};
    if (!scalar_is_real(scalar))
        return integer_role(hints, ROLE_DATA);
    if (component >= 2)
        return component == 3 ? ROLE_FOURTH : ROLE_VARYING;
    bool is_quad = plan->workload.patch_size >= 4;
    return (Role)fan[is_quad ? corners[vertex % 4] : vertex % FAN_VERTICES][component];
}

static uint32_t output_vertices(const Stage *stage)
{
    return MIN(stage_mode_value(stage, ExecutionModeOutputVertices), MOST_PATCH_VERTICES);
}

/* HLSL declares how many vertices a stage takes; GLSL always says the most there can be. */
static uint32_t patch_size(const Stage *stage)
{
    uint32_t model = stage_model(stage->kind), declared = output_vertices(stage);
    vec_foreach(const InterfaceSlot, slot, &stage->inputs) {
        uint32_t length = type_default_length(stage->m, ir_pointee_of(stage->m, slot->variable));
        if (interface_is_arrayed(stage->m, model, slot->variable) && length &&
            length < MOST_PATCH_VERTICES)
            return length;
    }
    if (!declared)
        return stage_has_mode(stage, ExecutionModeTriangles) ? 10 : 16; /* enough for a cubic */
    return MAX(declared, 3);
}

static VkPrimitiveTopology choose_topology(const Plan *plan)
{
    const Stage *geometry = given(plan, KIND_GEOMETRY);
    if (plan->workload.patch_size)
        return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    if (geometry ? stage_has_mode(geometry, ExecutionModeInputPoints)
                 : either_uses(plan, KIND_FRAGMENT, StorageClassInput, BuiltInPointCoord))
        return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    if (!geometry || stage_has_mode(geometry, ExecutionModeTriangles))
        return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    if (stage_has_mode(geometry, ExecutionModeInputLines))
        return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    return stage_has_mode(geometry, ExecutionModeInputLinesAdjacency)
               ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY
               : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
}

/* The length of the shortest array that is the shader's own, which an index may not pass. */
static uint32_t shortest_own_array(const Module *m)
{
    uint32_t shortest = UINT32_MAX;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, ir_pointee_type(m, id)) != OpTypeArray)
            continue;
        const PointerType *pointer = ir_as_pointer_type(m, id);
        uint32_t length = type_default_length(m, pointer->pointee);
        if (length >= 3 &&
            (pointer->storage == StorageClassFunction || pointer->storage == StorageClassPrivate))
            shortest = MIN(shortest, length);
    }
    return shortest;
}

static void plan_draw(Plan *plan)
{
    Workload *workload = &plan->workload;
    const Stage *vertex = given(plan, KIND_VERTEX), *control = given(plan, KIND_CONTROL);
    if (control || given(plan, KIND_EVALUATION))
        workload->patch_size = patch_size(control ? control : given(plan, KIND_EVALUATION));
    workload->topology = choose_topology(plan);
    workload->vertex_count = workload->patch_size ? PATCHES * workload->patch_size : FAN_VERTICES;
    if (vertex && workload->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST &&
        slot_hints(vertex, stage_find_built_in(vertex, &vertex->inputs, BuiltInVertexIndex)) &
            HINT_STEERS)
        workload->vertex_count = MIN(FAN_VERTICES, shortest_own_array(vertex->m) / 3 * 3);
    /* A second instance would record its patches over the first's. */
    bool records_patches = control && !given(plan, KIND_EVALUATION);
    workload->instance_count =
        either_uses(plan, KIND_VERTEX, StorageClassInput, BuiltInInstanceIndex) && !records_patches
            ? 2
            : 1;
}

static Resource *attribute_values(Plan *plan, uint32_t location, Scalar scalar)
{
    vec_foreach(const Attribute, attribute, &plan->workload.attributes)
        if (attribute->location == location)
            return attribute->values;
    Format format = format_of_vector(scalar);
    Resource *values = plan_add_resource(
        plan,
        (Resource){.size = format_size(format) * plan->workload.vertex_count, .format = format},
        (Meaning){.label = "a vertex attribute", .key = hash_words(3, WORDS(location))});
    vec_push(plan->arena, &plan->workload.attributes, (Attribute){location, values});
    return values;
}

static void plan_attributes(Plan *plan, const Stage *stage)
{
    bool is_half_done = false; /* a long vector of doubles is one attribute in two locations */
    vec_foreach(const InterfaceSlot, slot, &stage->inputs) {
        if (slot->built_in != INTERFACE_NONE)
            continue;
        bool is_second_half = is_half_done;
        is_half_done = !is_half_done && interface_location_count(stage->m, slot->type) > 1;
        if (is_second_half)
            continue;
        const Resource *values =
            attribute_values(plan, slot->location, scalar_of_type(stage->m, slot->type));
        Scalar scalar = values->format.scalar;
        for (uint32_t i = 0; i < 4 * plan->workload.vertex_count; i++)
            plan_claim(plan, values, (uint64_t)i * scalar_size(scalar), scalar,
                       vertex_role(plan, scalar, slot_hints(stage, slot), i / 4, i % 4));
    }
}

static void add_built_in(Plan *plan, Record *record, uint32_t built_in, uint32_t count,
                         bool is_patch)
{
    for (uint32_t i = 0; i < count; i++)
        record_add_wire(plan, record, (Wire){built_in, INTERFACE_NONE, i, is_patch, SCALAR_F32, 0});
}

/* The fan over the whole picture, in perspective and at varying depth. */
static float screen_position(const Plan *plan, uint32_t vertex, uint32_t component)
{
    float w = 1 + (float)(vertex % 5) / 8, z = (float)(1 + vertex * 5 % 7) / 8;
    if (component >= 2)
        return component == 2 ? z * w : w;
    Role role = (Role)fan[vertex % FAN_VERTICES][component];
    float edge = plan->workload.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ? 0.6f : 1;
    return w * (role == ROLE_MIDDLE ? 0.13f - 0.34f * (float)component
                : role == ROLE_HIGH ? edge
                                    : -edge);
}

static void claim_feed(Plan *plan, const Table *table, const Wire *wire, uint32_t hints,
                       StageKind consumer)
{
    for (uint32_t vertex = 0; vertex < plan->workload.vertex_count; vertex++) {
        uint32_t offset = vertex * table->record->size + wire->offset;
        Role role = vertex_role(plan, wire->scalar, hints, vertex, wire->position);
        bool is_position = wire->built_in == BuiltInPosition;
        if (consumer == KIND_FRAGMENT && (is_position || wire->built_in == BuiltInPointSize)) {
            role = ROLE_FIXED;
            scalar_store(SCALAR_F32, plan_fixed(plan, table->buffer, offset),
                         is_position ? screen_position(plan, vertex, wire->position) : POINT_SIZE);
        } else if (wire->built_in != INTERFACE_NONE && !is_position) {
            role = ROLE_STEERING; /* positive, as levels and distances must be to show anything */
        }
        plan_claim(plan, table->buffer, offset, wire->scalar, role);
    }
}

static Table plan_feed(Plan *plan, StageKind consumer)
{
    Record *record = arena_zeroed(plan->arena, Record, 1);
    add_built_in(plan, record, BuiltInPosition, 4, false);
    if (plan->workload.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST)
        add_built_in(plan, record, BuiltInPointSize, 1, false);
    if (consumer == KIND_EVALUATION) {
        add_built_in(plan, record, BuiltInTessLevelOuter, 4, true);
        add_built_in(plan, record, BuiltInTessLevelInner, 2, true);
    }
    IndexMap hints = map_make(plan->arena, 0); /* by offset */
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        const Stage *stage = plan_stage(plan, side, consumer);
        vec_foreach(const InterfaceSlot, slot, &stage->inputs) {
            if (slot->built_in != INTERFACE_NONE &&
                (!slot_is_passed_on(slot) || !stage_uses_slot(stage, slot)))
                continue;
            record_add_slot(plan, record, stage->m, slot);
            for (uint32_t i = 0; i < slot_scalar_count(stage->m, slot); i++) {
                uint32_t offset = record_find(record, stage->m, slot, i)->offset;
                map_set(&hints, offset, map_get(&hints, offset) | slot_hints(stage, slot));
            }
        }
    }
    Resource *buffer =
        plan_add_resource(plan, (Resource){.size = record->size * plan->workload.vertex_count},
                          (Meaning){.label = "the vertices", .key = 4});
    Table table = {
        record, buffer,
        plan_bind_buffer(plan, buffer, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         stage_bit(consumer == KIND_EVALUATION ? KIND_CONTROL : KIND_VERTEX)),
        plan->workload.patch_size};
    vec_foreach(const Wire, wire, &record->wires)
        claim_feed(plan, &table, wire, map_get(&hints, wire->offset), consumer);
    return table;
}

/* Without a mesh shader, what is the same for a whole primitive is flat. */
static void flatten_per_primitive(const Stage *fragment)
{
    Module *m = fragment->m;
    DecorationView view;
    ir_foreach(m, SECTION_DECORATIONS, id) {
        if (ir_view_decoration(m, id, &view) && view.kind == DecorationPerPrimitiveEXT) {
            ir_decorate(m, ir_as_annotation(m, id)->target, view.member, DecorationFlat, NULL, 0);
            ir_erase(m, id);
        }
    }
}

static void supply_vertices(Plan *plan, StageKind first)
{
    Table table = plan_feed(plan, first);
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        Stage **stages = plan->sides[side].side->stages;
        if (first == KIND_FRAGMENT)
            flatten_per_primitive(stages[first]);
        if (first == KIND_EVALUATION) {
            stages[KIND_VERTEX] = supply_feeder(plan, KIND_VERTEX, NULL, NULL);
            stages[KIND_CONTROL] = supply_feeder(plan, KIND_CONTROL, stages[first], &table);
        } else {
            stages[KIND_VERTEX] = supply_feeder(plan, KIND_VERTEX, stages[first], &table);
        }
    }
}

/* Task shaders commonly fill only a part of their payload, and the rest would differ. */
static void clear_payload(const Stage *task)
{
    Module *m = task->m;
    Id payload = stage_payload(task);
    if (!payload)
        return;
    Builder b = builder_before(m, ir_block_body(m, ir_entry_block(m, task->function)));
    build_store(&b, payload, ir_const_null(m, ir_pointee_of(m, payload)));
    build_workgroup_barrier(&b);
}

static void supply_other_half(Plan *plan, StageKind present)
{
    bool records = present == KIND_TASK;
    Resource *buffer = plan_add_resource(
        plan, (Resource){.size = LARGEST_PAYLOAD, .is_output = records},
        (Meaning){.label = "the counts of mesh workgroups and the task payload", .key = 5});
    Table table = {.buffer = buffer,
                   .binding = plan_bind_buffer(plan, buffer, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                               stage_bit(records ? KIND_MESH : KIND_TASK))};
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        Stage **stages = plan->sides[side].side->stages;
        if (records)
            clear_payload(stages[present]);
        stages[records ? KIND_MESH : KIND_TASK] =
            supply_payload_stage(plan, stages[present], &table);
    }
    for (uint32_t i = 0; i < 3; i++)
        plan->workload.groups[i] = 1;
}

static void record_patches(Plan *plan)
{
    Record *record = arena_zeroed(plan->arena, Record, 1);
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        const Stage *control = plan_stage(plan, side, KIND_CONTROL);
        vec_foreach(const InterfaceSlot, slot, &control->outputs)
            if (slot_is_passed_on(slot) && stage_uses_slot(control, slot))
                record_add_slot(plan, record, control->m, slot);
    }
    uint32_t vertices = MAX(output_vertices(given(plan, KIND_CONTROL)), 1);
    Resource *buffer = plan_add_records(plan, record, PATCHES * vertices, "control point");
    Table table = {record, buffer,
                   plan_bind_buffer(plan, buffer, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                    stage_bit(KIND_EVALUATION)),
                   vertices};
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        Stage **stages = plan->sides[side].side->stages;
        stages[KIND_EVALUATION] = supply_patch_recorder(plan, stages[KIND_CONTROL], &table);
    }
}

static void start_rasterizing(Plan *plan, StageKind last)
{
    Workload *workload = &plan->workload;
    workload->rasterizes = true;
    plan->invocations = MAX(plan->invocations, workload->extent * workload->extent);
    if (either_uses(plan, last, StorageClassOutput, BuiltInLayer))
        workload->layers = LAYERS;
    if (either_uses(plan, last, StorageClassOutput, BuiltInViewportIndex))
        workload->viewports = MIN(plan->physical->properties.limits.maxViewports, MAX_VIEWPORTS);
}

static Resource *add_color(Plan *plan, uint32_t location, Format format, const Record *record)
{
    Meaning meaning = {.label = record ? "the picture"
                                       : arena_printf(plan->arena, "colour output %u", location),
                       .picture = arena_printf(plan->arena, "color%u", location),
                       .record = record};
    Resource image = plan_attachment(plan, format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    return plan->workload.colors[location] = plan_add_resource(plan, image, meaning);
}

static void paint_outputs(Plan *plan, StageKind last)
{
    start_rasterizing(plan, last);
    Record *record = arena_zeroed(plan->arena, Record, 1);
    add_built_in(plan, record, BuiltInFragCoord, 4, false);
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        const Stage *stage = plan_stage(plan, side, last);
        vec_foreach(const InterfaceSlot, slot, &stage->outputs)
            if (slot->built_in == INTERFACE_NONE && stage_uses_slot(stage, slot))
                record_add_slot(plan, record, stage->m, slot);
    }
    for (uint32_t i = 0; i < MAX_ATTACHMENTS && 16 * i < record->size; i++) {
        const Resource *image = add_color(plan, i, format_of_vector(SCALAR_U32), record);
        for (uint32_t offset = 0; offset < image->size; offset += 4) {
            const Wire *wire = record_wire_at(record, painted_offset(plan, image, offset));
            plan_claim(plan, image, offset,
                       scalar_size(wire->scalar) == 4 ? wire->scalar : SCALAR_U32, ROLE_BLANK);
        }
        plan->sides[SIDE_A].write_masks[i] = plan->sides[SIDE_B].write_masks[i] = 0xF;
    }
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        Stage **stages = plan->sides[side].side->stages;
        stages[KIND_FRAGMENT] = supply_painter(plan, stages[last], record);
    }
}

uint32_t painted_offset(const Plan *plan, const Resource *image, uint32_t offset)
{
    uint32_t location = 0, column = offset / 16 % plan->workload.extent;
    while (plan->workload.colors[location] != image)
        location++;
    uint32_t page = column % painted_pages(plan_meaning(plan, image)->record);
    return page * PAINTED_PAGE_SIZE + 16 * location + offset % 16;
}

/* The second source of blending is shown as the next colour output, which it rules out. */
static void plan_color(Plan *plan, uint32_t side, const InterfaceSlot *slot)
{
    Module *m = plan_stage(plan, side, KIND_FRAGMENT)->m;
    uint32_t location = slot->location + (slot->index != 0);
    if (location >= MAX_ATTACHMENTS)
        fail(plan->context, SPK_UNSUPPORTED, "cannot show a colour output at location %u",
             location);
    if (slot->index) {
        ir_remove_decoration(m, slot->variable, IR_NO_MEMBER, DecorationIndex);
        ir_remove_decoration(m, slot->variable, IR_NO_MEMBER, DecorationLocation);
        ir_decorate_with(m, slot->variable, DecorationLocation, location);
    }
    if (!plan->workload.colors[location]) {
        Format format = format_of_vector(scalar_of_type(m, slot->type));
        plan_claim_rest(plan, add_color(plan, location, format, NULL), format.scalar, ROLE_BLANK);
    }
    if (stage_uses_slot(plan_stage(plan, side, KIND_FRAGMENT), slot))
        plan->sides[side].write_masks[location] |= slot_component_mask(slot);
}

static void plan_depth(Plan *plan)
{
    bool has_stencil =
        either_uses(plan, KIND_FRAGMENT, StorageClassOutput, BuiltInFragStencilRefEXT);
    Format format = {has_stencil ? VK_FORMAT_D32_SFLOAT_S8_UINT : VK_FORMAT_D32_SFLOAT, SCALAR_F32,
                     1};
    Resource image = plan_attachment(plan, format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    image.aspect = VK_IMAGE_ASPECT_DEPTH_BIT;
    Resource *depth =
        plan_add_resource(plan, image, (Meaning){.label = "depth", .picture = "depth"});
    plan->workload.depth = depth;
    plan_claim_rest(plan, depth, SCALAR_F32, ROLE_BLANK);
    for (uint32_t offset = 0; offset < depth->size; offset += 4)
        scalar_store(SCALAR_F32, plan_fixed(plan, depth, offset), 0.987654); /* must be in [0, 1] */
    if (!has_stencil)
        return;
    image.format.scalar = SCALAR_U8;
    image.aspect = VK_IMAGE_ASPECT_STENCIL_BIT;
    plan->workload.stencil =
        plan_add_resource(plan, image, (Meaning){.label = "stencil", .picture = "stencil"});
    plan_claim_rest(plan, plan->workload.stencil, SCALAR_U8, ROLE_BLANK);
}

static void plan_fragment_outputs(Plan *plan, const Stage *before)
{
    start_rasterizing(plan, before ? before->kind : KIND_VERTEX);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        vec_foreach(const InterfaceSlot, slot, &plan_stage(plan, side, KIND_FRAGMENT)->outputs)
            if (slot->built_in == INTERFACE_NONE)
                plan_color(plan, side, slot);
    /* Depth shows what was drawn, but on its own only counts if a given shader had a say in it. */
    if (before || given(plan, KIND_FRAGMENT)->discards ||
        either_uses(plan, KIND_FRAGMENT, StorageClassOutput, BuiltInFragDepth) ||
        either_uses(plan, KIND_FRAGMENT, StorageClassOutput, BuiltInSampleMask) ||
        either_uses(plan, KIND_FRAGMENT, StorageClassOutput, BuiltInFragStencilRefEXT))
        plan_depth(plan);
    if (before)
        plan_declared_feedback(plan, before->kind);
}

void plan_graphics(Plan *plan)
{
    Workload *workload = &plan->workload;
    const Side *a = plan->sides[SIDE_A].side;
    StageKind first = KIND_VERTEX;
    while (!a->stages[first])
        first++;
    const Stage *before_fragment = side_stage_before(a, KIND_FRAGMENT);
    StageKind last = side_stage_before(a, KIND_COMPUTE)->kind;
    workload->extent = plan->settings->render_size;
    workload->layers = workload->viewports = 1;
    workload->clamps_depth = physical_has(plan->physical, "depthClamp");
    workload->launch = first == KIND_TASK || first == KIND_MESH ? LAUNCH_MESHES : LAUNCH_VERTICES;

    if (workload->launch == LAUNCH_VERTICES)
        plan_draw(plan);
    for (uint32_t side = 0; side < SIDE_COUNT && first == KIND_VERTEX; side++)
        plan_attributes(plan, plan_stage(plan, side, KIND_VERTEX));
    if (first != KIND_VERTEX && workload->launch == LAUNCH_VERTICES)
        supply_vertices(plan, first);
    if (first == KIND_MESH &&
        (stage_payload(a->stages[first]) || stage_payload(plan_stage(plan, SIDE_B, first))))
        supply_other_half(plan, KIND_MESH);

    if (last == KIND_FRAGMENT)
        plan_fragment_outputs(plan, before_fragment);
    else if (last == KIND_CONTROL)
        record_patches(plan);
    else if (last == KIND_TASK)
        supply_other_half(plan, KIND_TASK);
    else if (!plan_capture_vertices(plan, last) || plan->settings->wants_pictures)
        paint_outputs(plan, last);
}
