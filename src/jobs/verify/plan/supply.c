#include "jobs/verify/plan/supply.h"

#include "analysis/layout.h"
#include "edit/convert.h"
#include "edit/import.h"
#include "ir/ir.h"
#include "jobs/verify/plan/edit.h"

enum {
    MESH_GROUPS = 2
};

typedef struct Maker {
    Plan *plan;
    Stage *stage;
    Module *m;
    Builder b;
    IdVec interface;
    Importer importer;   /* from the neighbour; its copies include the variables */
    Id word_type, words; /* the table's variable */
    const Table *table;
} Maker;

static Id add_variable(Maker *k, uint32_t storage, Id type)
{
    Id variable = ir_add_global(k->m, storage, type, 0);
    vec_push(k->m->arena, &k->interface, variable);
    return variable;
}

static void declare_table(Maker *k)
{
    Module *m = k->m;
    k->words = module_add_words(m, k->table->binding);
    vec_push(m->arena, &k->interface, k->words);
    if (!k->table->buffer->is_output)
        ir_add_decoration(m, k->words, DecorationNonWritable);
}

/* The decorations that say where a variable or the members of a struct lie in an interface. */
static bool is_placement(uint32_t kind)
{
    return kind == DecorationBlock || kind == DecorationLocation || kind == DecorationComponent ||
           kind == DecorationPatch;
}

static bool is_fragment_placement(uint32_t kind)
{
    return is_placement(kind) || kind == DecorationPerPrimitiveEXT;
}

static Maker start_stage(Plan *plan, StageKind kind, const Stage *neighbour, const Table *table)
{
    Module *m = ir_module_create(plan->context, VERSION(1, 5), 0);
    Maker k = {.plan = plan, .stage = arena_zeroed(plan->arena, Stage, 1), .m = m, .table = table};
    k.importer = (Importer){m,
                            neighbour ? neighbour->m : NULL,
                            kind == KIND_FRAGMENT ? is_fragment_placement : is_placement,
                            {.arena = plan->arena}};
    ir_add_capability(m, CapabilityShader);
    if (kind == KIND_CONTROL || kind == KIND_EVALUATION)
        ir_add_capability(m, CapabilityTessellation);
    if (kind == KIND_TASK || kind == KIND_MESH)
        ir_require(m, CapabilityMeshShadingEXT);
    ir_add(m, SECTION_MEMORY_MODEL, OpMemoryModel, 0,
           WORDS(AddressingModelLogical, MemoryModelGLSL450));
    Id function = ir_add_function(m, ir_type_function(m, ir_type_void(m), NULL, 0), 0);
    *k.stage = (Stage){.kind = kind, .m = m, .function = function, .is_supplied = true};
    k.b = (Builder){.m = m, .block = ir_add_block(m, function, 0), .folding = folding_create(m)};
    k.word_type = ir_type_int(m, 32, false);
    if (table)
        declare_table(&k);
    return k;
}

static Stage *finish_stage(Maker *k)
{
    ir_foreach(k->m, SECTION_GLOBALS, id)
        ir_require_width(k->m, id);
    if (k->stage->kind != KIND_TASK)
        build(&k->b, OpReturn, 0, NULL, 0);
    k->stage->entry_point =
        ir_add_entry_point(k->m, stage_model(k->stage->kind), k->stage->function, "main",
                           k->interface.data, k->interface.count);
    return k->stage;
}

static Id scalar_type(Maker *k, Scalar scalar)
{
    uint32_t width = 8 * scalar_size(scalar);
    return scalar_is_real(scalar) ? ir_type_float(k->m, width)
                                  : ir_type_int(k->m, width, scalar_is_signed_integer(scalar));
}

static Id read_built_in(Maker *k, uint32_t built_in, Id type)
{
    Id variable = add_variable(k, StorageClassInput, type);
    ir_decorate_with(k->m, variable, DecorationBuiltIn, built_in);
    return build_load(&k->b, variable);
}

/* The one or two words that stand for a scalar in a record. Returns how many. */
static uint32_t to_words(Maker *k, Id value, Id words[2])
{
    Scalar scalar = scalar_of_type(k->m, ir_type_of(k->m, value));
    uint32_t count = scalar_size(scalar) == 8 ? 2 : 1;
    bool is_signed = scalar_is_signed_integer(scalar);
    if (scalar != SCALAR_NONE)
        value =
            build_convert(&k->b, scalar_type(k, format_of_vector(scalar).scalar), value, is_signed);
    value = build_convert(&k->b, ir_type_vector(k->m, k->word_type, count), value, false);
    for (uint32_t i = 0; i < count; i++)
        words[i] = build_lane(&k->b, value, i);
    return count;
}

/* `start` is in words, and `offset` in bytes from there. */
static Id table_pointer(Maker *k, Id start, uint32_t offset)
{
    Id index = build_binary_with(&k->b, OpIAdd, start, offset / 4), member = ir_const_uint(k->m, 0);
    return build_access_chain(&k->b, k->words, WORDS(member, index));
}

static void copy_to_table(Maker *k, Id pointer, Id start, uint32_t offset)
{
    Id words[2];
    uint32_t count = to_words(k, build_load(&k->b, pointer), words);
    for (uint32_t i = 0; i < count; i++)
        build_store(&k->b, table_pointer(k, start, offset + 4 * i), words[i]);
}

static void copy_from_table(Maker *k, Id pointer, Id start, uint32_t offset)
{
    Id type = ir_pointee_of(k->m, pointer);
    Scalar scalar = scalar_of_type(k->m, type);
    Id value = build_load(&k->b, table_pointer(k, start, offset));
    if (scalar_size(scalar) == 8) {
        Id high = build_load(&k->b, table_pointer(k, start, offset + 4));
        value = build_vector(&k->b, WORDS(value, high));
    }
    if (scalar == SCALAR_NONE) {
        value = build_compare_with(&k->b, OpIEqual, value, 1);
    } else {
        value = build_reinterpret(&k->b, scalar_type(k, format_of_vector(scalar).scalar), value);
        value = build_convert(&k->b, type, value, scalar_is_signed_integer(scalar));
    }
    build_store(&k->b, pointer, value);
}

static Id copy_type(Maker *k, Id type)
{
    Id copy = import_type(&k->importer, type);
    if (!copy)
        fail(k->plan->context, SPK_UNSUPPORTED,
             "cannot pass a pointer or an array of unknown length between stages");
    return copy;
}

/* A variable of ours that matches one of the neighbour's, and a run of its scalars. */
typedef struct Port {
    Id variable;
    uint32_t first, count;
    bool is_arrayed;
} Port;

/* `vertices` is zero if the stage's interface is not arrayed. */
static Port add_built_in(Maker *k, uint32_t storage, const Wire *wire, uint32_t count,
                         uint32_t vertices)
{
    bool is_array = wire->built_in != BuiltInPosition && wire->built_in != BuiltInPointSize;
    Port port = {.count = count, .is_arrayed = vertices && !wire->is_patch};
    Id type = scalar_type(k, SCALAR_F32);
    type = is_array ? ir_type_array(k->m, type, count) : ir_type_vector(k->m, type, count);
    port.variable =
        add_variable(k, storage, port.is_arrayed ? ir_type_array(k->m, type, vertices) : type);
    ir_decorate_with(k->m, port.variable, DecorationBuiltIn, wire->built_in);
    if (wire->is_patch)
        ir_add_decoration(k->m, port.variable, DecorationPatch);
    if (wire->built_in == BuiltInClipDistance)
        ir_add_capability(k->m, CapabilityClipDistance);
    else if (wire->built_in == BuiltInCullDistance)
        ir_add_capability(k->m, CapabilityCullDistance);
    else if (wire->built_in == BuiltInPointSize && k->stage->kind != KIND_VERTEX)
        ir_add_capability(k->m, CapabilityTessellationPointSize);
    return port;
}

/* Vulkan matches variables by their types, so ours is a copy of the whole one that a slot is in. */
static Port add_port(Maker *k, const Stage *neighbour, const InterfaceSlot *slot, uint32_t vertices)
{
    const Module *m = neighbour->m;
    bool is_input = ir_storage_of(m, slot->variable) == StorageClassOutput;
    uint32_t storage = is_input ? StorageClassInput : StorageClassOutput;
    if (slot->built_in != INTERFACE_NONE)
        return add_built_in(k, storage, record_find(k->table->record, m, slot, 0),
                            slot_scalar_count(m, slot), vertices);
    Port port = {.variable = map_get(&k->importer.copies, slot->variable),
                 .count = slot_scalar_count(m, slot),
                 .is_arrayed = vertices && !(slot->flags & SLOT_PATCH)};
    vec_foreach(const InterfaceSlot, other, is_input ? &neighbour->outputs : &neighbour->inputs) {
        if (other->variable == slot->variable && other < slot)
            port.first += slot_scalar_count(m, other);
        if (other->variable == slot->variable && ir_scalar_width(m, other->type) == 16)
            ir_add_capability(k->m, CapabilityStorageInputOutput16);
        if (other->variable == slot->variable && other->flags & SLOT_PER_PRIMITIVE && is_input)
            ir_require(k->m, CapabilityMeshShadingEXT);
    }
    if (!port.variable) {
        Id type = copy_type(k, interface_type(m, stage_model(neighbour->kind), slot->variable));
        port.variable =
            add_variable(k, storage, port.is_arrayed ? ir_type_array(k->m, type, vertices) : type);
        import_annotations(&k->importer, slot->variable, port.variable);
        map_set(&k->importer.copies, slot->variable, port.variable);
    }
    return port;
}

static uint32_t count_scalars(const Module *m, Id type)
{
    uint32_t count = ir_element_count(m, type), sum = 0;
    if (ir_op(m, type) != OpTypeStruct)
        return count ? count * count_scalars(m, ir_element_type(m, type, 0)) : 1;
    for (uint32_t i = 0; i < count; i++)
        sum += count_scalars(m, ir_element_type(m, type, i));
    return sum;
}

static Id port_pointer(Maker *k, const Port *port, Id vertex, uint32_t index)
{
    IdVec path = {0};
    Id type = ir_pointee_of(k->m, port->variable);
    if (port->is_arrayed) {
        vec_push(k->m->arena, &path, vertex);
        type = ir_element_type(k->m, type, 0);
    }
    for (index += port->first; !ir_is_scalar_type(k->m, type);) {
        uint32_t part = 0;
        for (uint32_t size;
             index >= (size = count_scalars(k->m, ir_element_type(k->m, type, part))); part++)
            index -= size;
        vec_push(k->m->arena, &path, ir_const_uint(k->m, part));
        type = ir_element_type(k->m, type, part);
    }
    return build_access_chain(&k->b, port->variable, path.data, path.count);
}

static Id read_index(Maker *k, uint32_t built_in)
{
    return read_built_in(k, built_in, k->word_type);
}

static Id record_start(Maker *k, Id record)
{
    return build_binary_with(&k->b, OpIMul, record, k->table->record->size / 4);
}

static Id first_record_of_patch(Maker *k)
{
    return build_binary_with(&k->b, OpIMul, read_index(k, BuiltInPrimitiveId),
                             k->table->patch_size);
}

typedef struct Feeder {
    Maker k;
    Id vertex, vertex_start, patch_start;
    uint32_t vertices;
} Feeder;

/* The built-ins that fixed functions need are in the record whether or not a shader reads them. */
static void feed_built_in(Feeder *f, uint32_t built_in)
{
    const Record *record = f->k.table->record;
    uint32_t count = 0;
    const Wire *first = NULL;
    vec_foreach(const Wire, wire, &record->wires)
        if (wire->built_in == built_in && !count++)
            first = wire;
    if (!first)
        return;
    Port port = add_built_in(&f->k, StorageClassOutput, first, count, f->vertices);
    vec_foreach(const Wire, wire, &record->wires)
        if (wire->built_in == built_in)
            copy_from_table(&f->k, port_pointer(&f->k, &port, f->vertex, wire->position),
                            wire->is_patch ? f->patch_start : f->vertex_start, wire->offset);
}

static void feed_slot(Feeder *f, const Stage *consumer, const InterfaceSlot *slot)
{
    const Module *m = consumer->m;
    const Record *record = f->k.table->record;
    Port port = add_port(&f->k, consumer, slot, f->vertices);
    for (uint32_t i = 0; i < port.count; i++) {
        const Wire *wire = record_find(record, m, slot, i);
        copy_from_table(&f->k, port_pointer(&f->k, &port, f->vertex, i),
                        wire->is_patch ? f->patch_start : f->vertex_start, wire->offset);
    }
}

Stage *supply_feeder(Plan *plan, StageKind kind, const Stage *consumer, const Table *table)
{
    static const uint32_t built_ins[] = {BuiltInPosition,       BuiltInPointSize,
                                         BuiltInClipDistance,   BuiltInCullDistance,
                                         BuiltInTessLevelOuter, BuiltInTessLevelInner};
    Feeder f = {.k = start_stage(plan, kind, consumer, table)};
    Maker *k = &f.k;
    if (!consumer)
        return finish_stage(k);
    if (kind == KIND_CONTROL) {
        f.vertices = table->patch_size;
        ir_add_mode(k->m, k->stage->function, ExecutionModeOutputVertices, f.vertices);
        if (!stage_has_mode(consumer, ExecutionModeSpacingEqual) &&
            !stage_has_mode(consumer, ExecutionModeSpacingFractionalEven) &&
            !stage_has_mode(consumer, ExecutionModeSpacingFractionalOdd))
            ir_add_mode(k->m, k->stage->function, ExecutionModeSpacingEqual);
        if (!stage_has_mode(consumer, ExecutionModeVertexOrderCw))
            ir_add_mode(k->m, k->stage->function, ExecutionModeVertexOrderCcw);
        Id first = first_record_of_patch(k);
        f.vertex = read_index(k, BuiltInInvocationId);
        f.patch_start = record_start(k, first);
        f.vertex_start = record_start(k, build_binary(&k->b, OpIAdd, first, f.vertex));
    } else {
        f.vertex_start = record_start(k, read_index(k, BuiltInVertexIndex));
    }
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        feed_built_in(&f, built_ins[i]);
    vec_foreach(const InterfaceSlot, slot, &consumer->inputs)
        if (slot->built_in == INTERFACE_NONE)
            feed_slot(&f, consumer, slot);
    return finish_stage(k);
}

static void record_slot(Maker *k, const Stage *control, const InterfaceSlot *slot, Id start)
{
    const Module *m = control->m;
    const Record *record = k->table->record;
    Port port = add_port(k, control, slot, MOST_PATCH_VERTICES);
    for (uint32_t vertex = 0; vertex < (port.is_arrayed ? k->table->patch_size : 1); vertex++)
        for (uint32_t i = 0; i < port.count; i++)
            copy_to_table(k, port_pointer(k, &port, ir_const_uint(k->m, vertex), i), start,
                          vertex * record->size + record_find(record, m, slot, i)->offset);
}

Stage *supply_patch_recorder(Plan *plan, const Stage *control, const Table *table)
{
    Maker k = start_stage(plan, KIND_EVALUATION, control, table);
    /* Isolines need the fewest levels to have been set. */
    uint32_t domain = stage_has_mode(control, ExecutionModeTriangles) ? ExecutionModeTriangles
                      : stage_has_mode(control, ExecutionModeQuads)   ? ExecutionModeQuads
                                                                      : ExecutionModeIsolines;
    ir_add_mode(k.m, k.stage->function, domain);
    if (!stage_has_mode(control, ExecutionModeSpacingFractionalEven) &&
        !stage_has_mode(control, ExecutionModeSpacingFractionalOdd))
        ir_add_mode(k.m, k.stage->function, ExecutionModeSpacingEqual);
    if (!stage_has_mode(control, ExecutionModeVertexOrderCw))
        ir_add_mode(k.m, k.stage->function, ExecutionModeVertexOrderCcw);
    Id start = record_start(&k, first_record_of_patch(&k));
    vec_foreach(const InterfaceSlot, slot, &control->outputs)
        if (slot_is_passed_on(slot) && stage_uses_slot(control, slot))
            record_slot(&k, control, slot, start);
    return finish_stage(&k);
}

static void read_fragment_input(Maker *k, const Stage *producer, const InterfaceSlot *slot,
                                const Record *record, Id *words)
{
    const Module *m = producer->m;
    Port port = add_port(k, producer, slot, 0);
    vec_foreach(const InterfaceSlot, other, &producer->outputs) {
        Scalar scalar = scalar_of_type(m, other->type);
        if (other->variable == slot->variable && (!scalar_is_real(scalar) || scalar == SCALAR_F64))
            ir_add_decoration(k->m, port.variable, DecorationFlat);
    }
    for (uint32_t i = 0; i < port.count; i++)
        to_words(k, build_load(&k->b, port_pointer(k, &port, 0, i)),
                 words + record_find(record, m, slot, i)->offset / 4);
}

static Id choose_page(Maker *k, Id page, const Id *words, uint32_t pages)
{
    Id value = words[0];
    for (uint32_t i = 1; i < pages; i++) {
        Id is_turn = build_compare_with(&k->b, OpIEqual, page, i);
        value = build_select(&k->b, is_turn, words[i * PAINTED_PAGE_SIZE / 4], value);
    }
    return value;
}

Stage *supply_painter(Plan *plan, const Stage *producer, const Record *record)
{
    Maker k = start_stage(plan, KIND_FRAGMENT, producer, NULL);
    ir_add_mode(k.m, k.stage->function, ExecutionModeOriginUpperLeft);
    uint32_t pages = painted_pages(record), word_count = pages * PAINTED_PAGE_SIZE / 4;
    Id *words = arena_array(plan->arena, Id, word_count);
    for (uint32_t i = 0; i < word_count; i++)
        words[i] = ir_const_uint(k.m, BLANK_BYTE * 0x01010101u);

    Id position =
        read_built_in(&k, BuiltInFragCoord, ir_type_vector(k.m, scalar_type(&k, SCALAR_F32), 4));
    for (uint32_t i = 0; i < 4; i++)
        to_words(&k, build_extract(&k.b, position, i), words + i);
    vec_foreach(const InterfaceSlot, slot, &producer->outputs)
        if (slot->built_in == INTERFACE_NONE && stage_uses_slot(producer, slot))
            read_fragment_input(&k, producer, slot, record, words);

    Id x = build_extract(&k.b, position, 0);
    Id page =
        build_binary_with(&k.b, OpUMod, build(&k.b, OpConvertFToU, k.word_type, WORDS(x)), pages);
    Id texel_type = ir_type_vector(k.m, k.word_type, 4);
    for (uint32_t location = 0; location < MAX_ATTACHMENTS && 16 * location < record->size;
         location++) {
        Id channels[4];
        for (uint32_t i = 0; i < 4; i++)
            channels[i] = choose_page(&k, page, &words[4 * location + i], pages);
        Id output = add_variable(&k, StorageClassOutput, texel_type);
        ir_decorate_with(k.m, output, DecorationLocation, location);
        build_store(&k.b, output, build_vector(&k.b, channels, 4));
    }
    return finish_stage(&k);
}

static bool hands_on_payload(const Module *m)
{
    ir_foreach_function(m, function) {
        ir_foreach(m, function, block) {
            const Inst *end = ir_inst(m, ir_terminator(m, block));
            if (end->op == OpEmitMeshTasksEXT && end->count > 3) /* it follows the three counts */
                return true;
        }
    }
    return false;
}

Id stage_payload(const Stage *stage)
{
    if (stage->kind == KIND_TASK && !hands_on_payload(stage->m))
        return 0;
    EntryPointView entry = ir_view_entry_point(stage->m, stage->entry_point);
    for (uint32_t i = 0; i < entry.interface_count; i++)
        if (ir_storage_of(stage->m, entry.interface[i]) == StorageClassTaskPayloadWorkgroupEXT)
            return entry.interface[i];
    return 0;
}

typedef struct PayloadWalk {
    uint32_t offset, steps;
} PayloadWalk;

static void pass_payload(Maker *k, Id pointer, PayloadWalk *walk)
{
    Id type = ir_pointee_of(k->m, pointer);
    if (++walk->steps > LARGEST_PAYLOAD / 8)
        fail(k->plan->context, SPK_UNSUPPORTED, "what one stage hands to the next is too large");
    for (uint32_t i = 0; i < ir_element_count(k->m, type); i++) {
        Id index = ir_const_uint(k->m, i);
        pass_payload(k, build_access_chain(&k->b, pointer, WORDS(index)), walk);
    }
    if (!ir_is_scalar_type(k->m, type))
        return;
    Scalar scalar = format_of_vector(scalar_of_type(k->m, type)).scalar;
    Id start = ir_const_uint(k->m, 0);
    Role role = ROLE_BLANK;
    if (k->stage->kind == KIND_TASK) {
        role = scalar_is_real(scalar) ? ROLE_DATA : ROLE_STEERING;
        copy_from_table(k, pointer, start, walk->offset);
    } else {
        copy_to_table(k, pointer, start, walk->offset);
    }
    plan_claim(k->plan, k->table->buffer, walk->offset, scalar, role);
    walk->offset += scalar_size(scalar);
}

/* The table starts with the number of mesh workgroups along each axis. */
Stage *supply_payload_stage(Plan *plan, const Stage *neighbour, const Table *table)
{
    Maker k =
        start_stage(plan, neighbour->kind == KIND_MESH ? KIND_TASK : KIND_MESH, neighbour, table);
    ir_add_mode(k.m, k.stage->function, ExecutionModeLocalSize, 1, 1, 1);
    PayloadWalk walk = {0};
    if (k.stage->kind == KIND_MESH) {
        ir_add_mode(k.m, k.stage->function, ExecutionModeOutputVertices, 3);
        ir_add_mode(k.m, k.stage->function, ExecutionModeOutputPrimitivesEXT, 1);
        ir_add_mode(k.m, k.stage->function, ExecutionModeOutputTrianglesEXT);
        Id groups = add_variable(&k, StorageClassInput, ir_type_vector(k.m, k.word_type, 3));
        ir_decorate_with(k.m, groups, DecorationBuiltIn, BuiltInNumWorkgroups);
        pass_payload(&k, groups, &walk);
        Id none = ir_const_uint(k.m, 0);
        build(&k.b, OpSetMeshOutputsEXT, 0, WORDS(none, none));
    }
    Id theirs = stage_payload(neighbour), payload = 0;
    if (theirs) {
        Id type = copy_type(&k, ir_pointee_of(neighbour->m, theirs));
        payload = add_variable(&k, StorageClassTaskPayloadWorkgroupEXT, type);
        pass_payload(&k, payload, &walk);
    }
    if (k.stage->kind == KIND_TASK) {
        Id count = ir_const_uint(k.m, MESH_GROUPS), one = ir_const_uint(k.m, 1);
        const Id args[] = {count, one, one, payload};
        build(&k.b, OpEmitMeshTasksEXT, 0, args, payload ? 4 : 3);
    }
    return finish_stage(&k);
}
