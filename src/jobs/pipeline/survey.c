/* What a stage's code does with its ports: each access, the cells that it really reads, and what it
 * stores in each. One walk does it, since blocks follow their dominators. */
#include "analysis/memory.h"
#include "analysis/resources.h"
#include "edit/lanes.h"
#include "edit/values.h"
#include "jobs/pipeline/stage.h"

enum {
    LONGEST_TRACE = 64
};

/* A pointer into a port, or an aggregate that was loaded from one. */
typedef struct Reach {
    PortSet *side;
    PortAccess path; /* without an id */
    bool is_value;
} Reach;

typedef struct Survey {
    Stage *stage;
    Module *m;
    Arena *scratch;
    IndexMap places; /* from an id into `reaches`, plus one */
    VEC(Reach) reaches;
    IndexMap lanes;
    IdVec phis;
    uint32_t span;
    bool may_edit; /* the function in hand is this stage's alone */
} Survey;

/* Steps to the part that an extract or insert names, and returns how many scalars precede it. */
static uint32_t follow_indices(Stage *stage, const Inst *inst, Id *type)
{
    uint32_t offset = 0;
    ir_foreach_index(inst, index) {
        offset += part_offset(stage, *type, *index);
        *type = ir_element_type(stage->m, *type, *index);
    }
    return offset;
}

static Origin trace_extract(Stage *stage, const Inst *inst, Origin origin)
{
    Id composite = as_extract(inst)->composite, type = ir_type_of(stage->m, composite);
    if (!part_size(stage, type))
        return origin;
    return (Origin){composite, origin.scalar + follow_indices(stage, inst, &type)};
}

static Origin trace_insert(Stage *stage, const Inst *inst, Origin origin)
{
    Id type = inst->type;
    uint32_t scalar = origin.scalar - follow_indices(stage, inst, &type);
    if (scalar < part_size(stage, type))
        return (Origin){as_insert(inst)->part, scalar};
    return (Origin){as_insert(inst)->composite, origin.scalar};
}

/* The scalar at that place in the first `count` args, laid end to end. */
static Origin trace_parts(Stage *stage, const Inst *inst, uint32_t count, uint32_t scalar)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t size = part_size(stage, ir_type_of(stage->m, inst->args[i]));
        if (scalar < size)
            return (Origin){inst->args[i], scalar};
        scalar -= size;
    }
    return (Origin){0};
}

static Origin trace_step(Stage *stage, Origin origin)
{
    Module *m = stage->m;
    const Inst *inst = ir_inst(m, origin.value);
    Id type = inst->type;
    switch (inst->op) {
    case OpCompositeExtract: return trace_extract(stage, inst, origin);
    case OpCompositeInsert: return trace_insert(stage, inst, origin);
    case OpVectorShuffle:
        return trace_parts(stage, inst, 2, as_shuffle(inst)->lanes[origin.scalar]);
    case OpCopyObject:
    case OpCopyLogical:
    case OpConstantComposite:
    case OpCompositeConstruct: return trace_parts(stage, inst, inst->count, origin.scalar);
    case OpConstantNull:
    case OpConstantCompositeReplicateEXT:
        if (ir_is_scalar_type(m, type))
            return origin;
        origin.value =
            ir_const_element(m, origin.value, part_descend(stage, &type, &origin.scalar));
        return origin;
    default: return origin;
    }
}

Origin origin_trace(Stage *stage, Origin origin)
{
    for (uint32_t steps = 0; steps < LONGEST_TRACE; steps++) {
        if (origin.scalar >= part_size(stage, ir_type_of(stage->m, origin.value)))
            return (Origin){0};
        Origin next = trace_step(stage, origin);
        if (next.value == origin.value)
            break;
        origin = next;
    }
    return origin;
}

Builder stage_builder(Stage *stage, Id before)
{
    if (!stage->folding)
        stage->folding = folding_create(stage->m);
    Builder b = builder_before(stage->m, before);
    b.folding = stage->folding;
    return b;
}

/* The builder leaves what reads memory as it is, so the result is ours to edit. */
Id access_repeat_read(Builder *b, const PortAccess *access, Id pointer, uint32_t flags)
{
    Module *m = b->m;
    const Inst *inst = ir_inst(m, access->id);
    Id value;
    if (inst->op == OpExtInst && !(flags & SLOT_FLAT)) {
        value = build(b, OpExtInst, ir_pointee_of(m, pointer), inst->args, inst->count);
        ir_inst(m, value)->args[access_pointer_arg(inst)] = pointer;
    } else {
        value = build_load(b, pointer);
    }
    if (ir_has_decoration(m, access->id, DecorationRelaxedPrecision))
        ir_add_decoration(m, value, DecorationRelaxedPrecision);
    return value;
}

static void add_reach(Survey *s, Id id, Reach reach)
{
    vec_push(s->scratch, &s->reaches, reach);
    map_set(&s->places, id, s->reaches.count);
}

static Port *port_of(const Reach *reach)
{
    return &reach->side->ports.data[reach->path.port];
}

static bool spans_vertices(const Reach *reach)
{
    return port_of(reach)->is_arrayed && !reach->path.vertex;
}

static void step_into(Survey *s, PortAccess *path, uint32_t index)
{
    path->first += part_offset(s->stage, path->type, index);
    path->type = ir_element_type(s->m, path->type, index);
}

static void follow_chain(Survey *s, Reach reach, Id id, const Inst *chain)
{
    PortAccess *path = &reach.path;
    uint32_t next = 1;
    if (next < chain->count && spans_vertices(&reach))
        path->vertex = chain->args[next++];

    IdVec indices = {0};
    words_append(s->m->arena, &indices, path->indices, path->index_count);
    words_append(s->m->arena, &indices, chain->args + next, chain->count - next);
    path->indices = indices.data;
    path->index_count = indices.count;
    for (uint32_t index; access_is_indexed(path); path->constant_count++) {
        if (!ir_const_index(s->m, path->indices[path->constant_count], &index) ||
            index >= ir_element_count(s->m, path->type))
            break;
        step_into(s, path, index);
    }
    add_reach(s, id, reach);
}

static void mark_read(Survey *s, const Reach *reach, uint32_t lanes)
{
    uint32_t count = part_size(s->stage, reach->path.type);
    for (uint32_t i = 0; i < count; i++)
        reach->side->cells.data[reach->path.first + i].is_read |= lanes >> MIN(i, 31) & 1;
}

/* `id` holds what `reach` leads to. An aggregate is followed on to its uses. */
static void note_value(Survey *s, Reach reach, Id id)
{
    uint32_t lanes = lanes_read(&s->lanes, id), op = ir_op(s->m, ir_type_of(s->m, id));
    if (access_is_indexed(&reach.path)) {
        mark_read(s, &reach, lanes ? UINT32_MAX : 0);
    } else if (op == OpTypeStruct || op == OpTypeArray || op == OpTypeMatrix) {
        reach.is_value = true;
        add_reach(s, id, reach);
    } else {
        mark_read(s, &reach, lanes);
    }
}

static void follow_extract(Survey *s, Reach reach, Id id, const Inst *extract)
{
    uint32_t next = 1;
    if (next < extract->count && spans_vertices(&reach)) {
        reach.path.vertex = id; /* all that matters is that there is one */
        next++;
    }
    for (; next < extract->count; next++)
        step_into(s, &reach.path, extract->args[next]);
    note_value(s, reach, id);
}

static void note_store(Survey *s, const Reach *reach, Id value)
{
    PortSet *side = reach->side;
    bool is_known = !access_is_indexed(&reach->path) && !spans_vertices(reach);
    for (uint32_t i = 0; i < part_size(s->stage, reach->path.type); i++) {
        Cell *cell = &side->cells.data[reach->path.first + i];
        CellStore store = {reach->path.id, {0}, reach->path.vertex, s->span, cell->last_store};
        if (is_known && !cell_is_built_in(cell))
            store.origin = origin_trace(s->stage, (Origin){value, i});
        const CellStore *last = cell->last_store ? &side->stores.data[cell->last_store - 1] : NULL;
        if (is_known && last && last->origin.value && last->span == store.span &&
            last->vertex == store.vertex)
            store.previous = last->previous;
        vec_push(s->m->arena, &side->stores, store);
        cell->last_store = side->stores.count;
    }
}

static bool is_plain_access(const Survey *s, const Inst *inst, const Reach *reach)
{
    const Module *m = s->m;
    uint32_t glsl = ir_glsl_op(m, inst);
    if (glsl)
        return glsl >= GlslInterpolateAtCentroid && glsl <= GlslInterpolateAtOffset;
    if ((inst->op != OpLoad && inst->op != OpStore) || !access_is_plain(inst))
        return false;
    Id pointee = ir_pointee_of(m, as_access(inst)->pointer);
    return (inst->op == OpLoad ? inst->type : ir_type_of(m, as_store(inst)->value)) == pointee &&
           (!spans_vertices(reach) || part_size(s->stage, pointee));
}

static void note_access(Survey *s, Reach reach, Id id, const Inst *inst)
{
    reach.path.id = id;
    reach.path.span = s->span;
    vec_push(s->m->arena, &reach.side->accesses, reach.path);
    if (access_is_indexed(&reach.path))
        for (uint32_t i = 0; i < part_size(s->stage, reach.path.type); i++)
            reach.side->cells.data[reach.path.first + i].is_indexed = true;
    if (inst->op == OpStore)
        note_store(s, &reach, as_store(inst)->value);
    else
        note_value(s, reach, id);
}

static void note_use(Survey *s, Reach reach, Id id, uint32_t arg)
{
    const Inst *inst = ir_inst(s->m, id);
    bool is_first = s->may_edit && arg == access_pointer_arg(inst);
    if (reach.is_value && inst->op == OpCompositeExtract)
        follow_extract(s, reach, id, inst);
    else if (reach.is_value)
        mark_read(s, &reach, UINT32_MAX);
    else if (is_first && (op_is_access_chain(inst->op) || inst->op == OpCopyObject))
        follow_chain(s, reach, id, inst);
    else if (is_first && is_plain_access(s, inst, &reach))
        note_access(s, reach, id, inst);
    else
        port_of(&reach)->is_opaque = true;
}

static void note_operands(Survey *s, Id id, const Inst *inst)
{
    ir_foreach_id(inst, ref) {
        uint32_t place = map_get(&s->places, *ref);
        if (place && !ir_is_debug_info(s->m, inst))
            note_use(s, s->reaches.data[place - 1], id, (uint32_t)(ref - inst->args));
    }
}

static void split_copy(Survey *s, Id id, const Inst *copy)
{
    bool touches_port =
        map_get(&s->places, as_copy(copy)->target) || map_get(&s->places, as_copy(copy)->source);
    Id load = touches_port && s->may_edit ? value_split_copy(s->m, id) : 0;
    if (load) {
        map_set(&s->lanes, load, ALL_LANES);
        note_operands(s, load, ir_inst(s->m, load));
    }
}

static void survey_function(Survey *s, Id function)
{
    Module *m = s->m;
    lanes_find_read(m, function, &s->lanes, s->scratch);
    ir_foreach(m, function, block) {
        s->span++;
        ir_foreach(m, block, id) {
            const Inst *inst = ir_inst(m, id);
            if (inst->op == OpCopyMemory)
                split_copy(s, id, inst);
            if (inst->op == OpPhi)
                vec_push(s->scratch, &s->phis, id);
            else
                note_operands(s, id, inst);
            if (inst->op != OpStore && ir_effect(m, inst) == EFFECT_ANY &&
                !ir_is_debug_info(m, inst))
                s->span++;
        }
    }
    while (s->phis.count) {
        Id phi = vec_pop(&s->phis);
        note_operands(s, phi, ir_inst(m, phi));
    }
}

/* After inlining there is seldom a call graph worth building. */
IdVec stage_functions(const Stage *stage, Id entry_point, Arena *arena)
{
    const Module *m = stage->m;
    bool has_one = ir_first(m, SECTION_FUNCTIONS) == ir_last(m, SECTION_FUNCTIONS);
    return functions_of_entry_point(m, has_one ? 0 : entry_point, arena);
}

static BitSet functions_of_other_entry_points(const Survey *s)
{
    BitSet set = bitset_make(s->scratch, 0);
    ir_foreach(s->m, SECTION_ENTRY_POINTS, id) {
        if (id == s->stage->entry_point)
            continue;
        IdVec functions = stage_functions(s->stage, id, s->scratch);
        vec_foreach(const Id, function, &functions)
            bitset_add(&set, *function);
    }
    return set;
}

static void turn_initializer_into_store(Survey *s, Port *port, const Cell *cell)
{
    Inst *variable = ir_inst(s->m, port->variable);
    if (port->is_opaque || variable->count < 2)
        return;
    if (port->is_shared || outputs_are_shared(s->stage) || cell_is_built_in(cell) || !s->may_edit) {
        port->is_opaque = true;
        return;
    }
    Id entry = ir_entry_block(s->m, s->stage->function);
    Builder b = builder_before(s->m, ir_block_body(s->m, entry));
    build_store(&b, port->variable, as_variable(variable)->initializer);
    ir_truncate_args(variable, 1);
}

static void seed_side(Survey *s, PortSet *side)
{
    for (uint32_t i = 0; i < side->ports.count; i++) {
        Port *port = &side->ports.data[i];
        turn_initializer_into_store(s, port, &side->cells.data[port->first]);
        PortAccess root = {.port = i, .first = port->first, .type = port->type};
        if (!port->is_opaque)
            add_reach(s, port->variable, (Reach){side, root, false});
    }
}

void ports_survey(Stage *stage)
{
    if (stage->is_surveyed)
        return;
    ports_declare(stage, INPUTS);
    ports_declare(stage, OUTPUTS);
    Module *m = stage->m;
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Survey s = {stage, m, scratch, .places = ir_map(m, scratch), .lanes = ir_map(m, scratch)};
    BitSet foreign = functions_of_other_entry_points(&s);

    s.may_edit = stage->owns_function =
        ir_is_editable(m, stage->function) && !bitset_has(&foreign, stage->function);
    seed_side(&s, &stage->sides[INPUTS]);
    seed_side(&s, &stage->sides[OUTPUTS]);
    IdVec functions = stage_functions(stage, stage->entry_point, scratch);
    for (uint32_t i = 0; s.reaches.count && i < functions.count; i++) {
        s.may_edit = !bitset_has(&foreign, functions.data[i]);
        survey_function(&s, functions.data[i]);
    }
    for (PortSet *side = stage->sides; side != stage->sides + DIRECTION_COUNT; side++)
        vec_foreach(Cell, cell, &side->cells)
            cell->is_read |= side->ports.data[cell->port].is_opaque;
    arena_release(scratch, mark);
    stage->is_surveyed = true;
}
