/* Replacing reads of inputs by what is known of them: a constant, a uniform value, or another input
 * that is always equal. Declarations are left alone; the cells are unread afterwards, so pruning
 * takes them. A path on which nothing is stored leaves an output undefined, and does not count. */
#include "base/floats.h"
#include "edit/convert.h"
#include "edit/values.h"
#include "jobs/pipeline/uniforms.h"

typedef enum KnownKind {
    KNOWN_NOTHING,
    KNOWN_CONSTANT,
    KNOWN_UNIFORM,
    KNOWN_TWIN
} KnownKind;

typedef struct Known {
    KnownKind kind;
    uint64_t bits;
    Origin origin;
    uint32_t twin;
} Known;

typedef struct Propagator {
    const Boundary *boundary;
    Stage *stage;
    Module *m;
    PortSet *inputs;
    Known *known;
    UniformMover *mover;
    HashTable histories; /* of input cells, plus one */

    Builder builder;
    const PortAccess *access;
} Propagator;

/* What the application supplies */

static uint64_t bits_of_default(const Module *m, Id type, uint32_t location, double value)
{
    uint32_t width = ir_scalar_width(m, type);
    if (ir_op(m, type) == OpTypeFloat)
        return float_from_double(value, width);
    double half = (double)(UINT64_C(1) << (MIN(MAX(width, 1), 64) - 1));
    bool is_signed = OPERAND_OR_ZERO(m, type, IntType, is_signed);
    double least = is_signed ? -half : 0;
    if (value >= least && value < least + 2 * half) {
        uint64_t magnitude = (uint64_t)(value < 0 ? -value : value);
        if ((double)magnitude == (value < 0 ? -value : value))
            return value < 0 ? 0 - magnitude : magnitude;
    }
    fail(m->context, SPK_INVALID_ARGUMENT,
         "the default for location %u has a number that its %u-bit %s integers cannot hold",
         location, width, is_signed ? "signed" : "unsigned");
}

static Known know_attribute(const Propagator *p, const Cell *cell)
{
    const spk_pipeline_options *options = p->boundary->options;
    const Cell *first = cell - cell->lane;
    if (pipeline_supplies_attribute(options, first->location))
        return (Known){0};
    uint32_t lane =
        first->component / (ir_scalar_width(p->m, cell->type) > 32 ? 2 : 1) + cell->lane;
    double value = lane == 3;
    for (size_t i = 0; i < options->vertex_default_count; i++)
        if (options->vertex_defaults[i].location == first->location && lane < 4)
            value = options->vertex_defaults[i].value[lane];
    return (Known){KNOWN_CONSTANT,
                   .bits = bits_of_default(p->m, cell->type, first->location, value)};
}

/* What the stage before stores */

static const Cell *output_of(const Propagator *p, const Cell *input)
{
    return &boundary_side(p->boundary, OUTPUTS)->cells.data[input->partner];
}

static const CellStore *store_at(const Propagator *p, uint32_t place)
{
    return place ? &boundary_side(p->boundary, OUTPUTS)->stores.data[place - 1] : NULL;
}

static bool same_origin(const Module *m, Origin a, Origin b)
{
    uint64_t x, y;
    if (ir_const_bits(m, a.value, &x) && ir_const_bits(m, b.value, &y))
        return x == y;
    return a.value && a.value == b.value && a.scalar == b.scalar;
}

/* Whether every store writes the same. `sole` is zero if none writes anything. */
static bool find_sole_origin(const Propagator *p, const Cell *output, Origin *sole)
{
    const Module *m = p->boundary->stages[OUTPUTS]->m;
    *sole = (Origin){0};
    for (const CellStore *s = store_at(p, output->last_store); s; s = store_at(p, s->previous)) {
        if (ir_op(m, s->origin.value) == OpUndef)
            continue;
        if (!s->origin.value || (sole->value && !same_origin(m, *sole, s->origin)))
            return false;
        *sole = s->origin;
    }
    return true;
}

static bool are_twins(const Propagator *p, const Cell *a, const Cell *b)
{
    const Module *m = p->boundary->stages[OUTPUTS]->m;
    uint32_t matters = CELL_RATE | CELL_RELAXED | SLOT_INVARIANT;
    if (a->type != b->type || (output_of(p, a)->flags ^ output_of(p, b)->flags) & matters ||
        (a->flags ^ b->flags) &
            (matters | (boundary_is_rasterized(p->boundary) ? SLOT_INTERPOLATION : 0)))
        return false;
    const CellStore *x = store_at(p, output_of(p, a)->last_store);
    const CellStore *y = store_at(p, output_of(p, b)->last_store);
    for (; x && y; x = store_at(p, x->previous), y = store_at(p, y->previous))
        if (x->span != y->span || x->vertex != y->vertex || !same_origin(m, x->origin, y->origin))
            return false;
    return !x && !y;
}

/* The first cell seen that always equals this one, which may be itself. */
static uint32_t find_twin(Propagator *p, uint32_t index)
{
    const Cell *cell = &p->inputs->cells.data[index];
    const CellStore *last = store_at(p, output_of(p, cell)->last_store);
    if (!last || !last->origin.value)
        return index;
    uint32_t hash = hash_words(last->span, WORDS(last->origin.value, last->origin.scalar));
    HashSlot *slot = hash_first(&p->histories, hash);
    for (; slot->value; slot = hash_next(&p->histories, slot, hash))
        if (are_twins(p, cell, &p->inputs->cells.data[slot->value - 1]))
            return slot->value - 1;
    hash_fill(&p->histories, slot, hash, index + 1);
    return index;
}

static Known know_value(Propagator *p, const Cell *cell)
{
    const Cell *output = output_of(p, cell);
    Known known = {.kind = KNOWN_CONSTANT};
    if (!find_sole_origin(p, output, &known.origin))
        return (Known){0};
    if (!known.origin.value)
        return known;

    bool exact = p->boundary->options->flags & SPK_PIPELINE_EXACT;
    if (exact && boundary_is_rasterized(p->boundary) &&
        !(cell->flags & (SLOT_FLAT | SLOT_PER_VERTEX | SLOT_PER_PRIMITIVE)))
        return (Known){0};
    if (ir_const_bits(p->boundary->stages[OUTPUTS]->m, known.origin.value, &known.bits))
        return known;
    bool moves = !cell->is_indexed && uniforms_can_move(p->mover, known.origin, exact);
    known.kind = moves ? KNOWN_UNIFORM : KNOWN_NOTHING;
    return known;
}

/* What feeds an Invariant output must be computed the same in every pipeline. */
static bool has_invariant_output(const Stage *stage)
{
    vec_foreach(const Cell, cell, &stage->sides[OUTPUTS].cells)
        if (cell->flags & SLOT_INVARIANT)
            return true;
    return false;
}

static Known know_input(Propagator *p, uint32_t index)
{
    const Cell *cell = &p->inputs->cells.data[index];
    const Port *port = &boundary_side(p->boundary, OUTPUTS)->ports.data[output_of(p, cell)->port];
    if (port->is_opaque || !type_allows_arithmetic(p->m, cell->type))
        return (Known){0};
    Known known = know_value(p, cell);
    if (known.kind)
        return known;
    uint32_t twin = find_twin(p, index);
    return twin == index || cell->is_indexed ? (Known){0} : (Known){KNOWN_TWIN, .twin = twin};
}

/* An array with a variable index is worth copying only if all of it is constant. */
static void forget_parts_of_indexed_arrays(Propagator *p)
{
    for (bool forgot = true; forgot;) {
        forgot = false;
        vec_foreach(const PortAccess, access, &p->inputs->accesses) {
            uint32_t count = access_is_indexed(access) ? part_size(p->stage, access->type) : 0;
            uint32_t constants = 0;
            for (uint32_t i = 0; i < count; i++)
                constants += p->known[access->first + i].kind == KNOWN_CONSTANT;
            if (constants && (constants < count || ir_op(p->m, access->id) != OpLoad)) {
                memset(p->known + access->first, 0, count * sizeof *p->known);
                forgot = true;
            }
        }
    }
}

static void gather(Propagator *p)
{
    const Boundary *boundary = p->boundary;
    uint32_t count = p->inputs->cells.count;
    if (boundary->stages[OUTPUTS] && !has_invariant_output(p->stage)) {
        p->mover = uniforms_start(boundary);
        p->histories = hash_make(boundary->arena, count);
        for (uint32_t i = 0; i < count; i++) {
            const Cell *cell = &p->inputs->cells.data[i];
            if (cell->is_read && cell->partner != NO_CELL && !cell_is_built_in(cell) &&
                !p->inputs->ports.data[cell->port].is_opaque)
                p->known[i] = know_input(p, i);
        }
        forget_parts_of_indexed_arrays(p);
    }

    /* These have to go, whatever it costs. */
    uint32_t open_from =
        boundary->stages[OUTPUTS] ? ports_open_end(boundary_side(boundary, OUTPUTS)) : UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const Cell *cell = &p->inputs->cells.data[i];
        if (cell->partner != NO_CELL || cell_is_built_in(cell))
            continue;
        p->known[i] =
            boundary->stages[OUTPUTS] ? (Known){.kind = KNOWN_CONSTANT} : know_attribute(p, cell);
        const Port *port = &p->inputs->ports.data[cell->port];
        if (cell->is_read && cell->location >= open_from)
            ir_fail(p->m, SPK_UNSUPPORTED, port->variable,
                    "whether anything supplies location %u depends on a specialization constant "
                    "that sizes an output; give it with --spec",
                    cell->location);
        if (p->known[i].kind && port->is_opaque)
            ir_fail(p->m, SPK_UNSUPPORTED, port->variable,
                    "nothing supplies location %u, and this variable cannot be made a constant: it "
                    "is sized by a specialization constant, or not only loaded",
                    cell->location);
    }
}

/* Rewriting the reads */

static uint32_t count_known(const Propagator *p, uint32_t first, uint32_t count, bool only_read)
{
    uint32_t found = 0;
    for (uint32_t i = first; i < first + count; i++)
        found += p->known[i].kind && (!only_read || p->inputs->cells.data[i].is_read);
    return found;
}

static Id read_twin(Propagator *p, uint32_t twin, Id vertex)
{
    const Cell *cell = &p->inputs->cells.data[twin];
    const Port *port = &p->inputs->ports.data[cell->port];
    IdVec path = {0};
    if (vertex)
        vec_push(p->m->arena, &path, vertex);
    Id type = port->type;
    for (uint32_t scalar = twin - port->first; type != cell->whole;) {
        Id index = ir_const_int(p->m, (int32_t)part_descend(p->stage, &type, &scalar));
        vec_push(p->m->arena, &path, index);
    }
    Id pointer = build_access_chain(&p->builder, port->variable, path.data, path.count);
    Id value = access_repeat_read(&p->builder, p->access, pointer, cell->flags);
    return type == cell->type ? value : build_extract(&p->builder, value, cell->lane);
}

/* A 16-bit type that a module may only load, store and convert has no constants. */
static Id convert_constants(Propagator *p, Id type, uint32_t first)
{
    Module *m = p->m;
    const Inst *scalar = ir_inst(m, ir_scalar_type(m, type));
    bool is_float = scalar->op == OpTypeFloat,
         is_signed = !is_float && as_int_type(scalar)->is_signed;
    Id wide = is_float ? ir_type_float(m, 32) : ir_type_int(m, 32, is_signed);
    uint32_t count = ir_lane_count(m, type);
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = p->known[first + i].bits;
        parts[i] = ir_const_scalar(
            m, wide, is_float ? float_from_double(float_to_double(bits, 16), 32) : bits);
    }
    Id value =
        count == 1 ? *parts : ir_const_composite(m, ir_type_vector(m, wide, count), parts, count);
    return build_convert(&p->builder, type, value, is_signed);
}

static Id known_scalar(Propagator *p, Id type, const Known *known, Id vertex)
{
    if (known->kind == KNOWN_CONSTANT)
        return ir_const_scalar(p->m, type, known->bits);
    if (known->kind == KNOWN_TWIN)
        return read_twin(p, known->twin, vertex);
    Id value = uniforms_move(p->mover, known->origin, &p->builder);
    if (!value)
        fail(p->m->context, SPK_UNSUPPORTED, "a uniform block is declared in ways that conflict");
    return build_reinterpret(&p->builder, type, value);
}

/* `value`, which holds the cells from `first` on, with the known ones replaced. */
static Id patch(Propagator *p, Id value, uint32_t first, Id vertex)
{
    Module *m = p->m;
    Id type = ir_type_of(m, value);
    uint32_t size = part_size(p->stage, type), count = ir_element_count(m, type);
    if (!count_known(p, first, size, true))
        return value;
    bool is_leaf = !count || ir_op(m, type) == OpTypeVector;
    if (is_leaf && !type_allows_arithmetic(m, type))
        return count_known(p, first, size, false) == size ? convert_constants(p, type, first)
                                                          : value;
    if (!count)
        return known_scalar(p, type, &p->known[first], vertex);

    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = patch(p, build_extract(&p->builder, value, i), first, vertex);
        first += part_size(p->stage, ir_element_type(m, type, i));
    }
    return build(&p->builder, OpCompositeConstruct, type, parts, count);
}

static Id patch_each_vertex(Propagator *p, Id value)
{
    Id type = ir_type_of(p->m, value);
    uint32_t count = ir_element_count(p->m, type);
    Id *parts = arena_array(p->m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Id vertex = ir_const_int(p->m, (int32_t)i);
        parts[i] = patch(p, build_extract(&p->builder, value, i), p->access->first, vertex);
    }
    return build(&p->builder, OpCompositeConstruct, type, parts, count);
}

/* Indexes a patched copy of the array. */
static Id patch_indexed(Propagator *p)
{
    const PortAccess *access = p->access;
    Builder *b = &p->builder;
    Id pointer = p->inputs->ports.data[access->port].variable;
    if (access->vertex)
        pointer = build_access_chain(b, pointer, &access->vertex, 1);
    pointer = build_access_chain(b, pointer, access->indices, access->constant_count);
    Id value = patch(p, build_load(b, pointer), access->first, access->vertex);
    Id copy = value_add_variable(p->m, ir_function_of(p->m, access->id), access->type);
    build_store(b, copy, value);
    return build_load(b, build_access_chain(b, copy, access->indices + access->constant_count,
                                            access->index_count - access->constant_count));
}

static void patch_access(Propagator *p, const PortAccess *access)
{
    Module *m = p->m;
    p->access = access;
    p->builder = access_builder(p->stage, access);
    if (access_is_indexed(access)) {
        value_replace(m, access->id, patch_indexed(p));
        return;
    }
    const Inst *inst = ir_inst(m, access->id);
    Id value = access_repeat_read(&p->builder, access, inst->args[access_pointer_arg(inst)], 0);
    bool spans_vertices = p->inputs->ports.data[access->port].is_arrayed && !access->vertex;
    value_replace(m, access->id,
                  spans_vertices ? patch_each_vertex(p, value)
                                 : patch(p, value, access->first, access->vertex));
}

Cleanups boundary_propagate(const Boundary *boundary)
{
    Stage *stage = boundary->stages[INPUTS];
    PortSet *inputs = boundary_side(boundary, INPUTS);
    Propagator p = {boundary, stage, stage->m, inputs,
                    .known = arena_zeroed(boundary->arena, Known, inputs->cells.count)};
    gather(&p);

    Cleanup cleanup = CLEANUP_NONE;
    vec_foreach(const PortAccess, access, &inputs->accesses) {
        uint32_t size = part_size(stage, access->type);
        if (!count_known(&p, access->first, size, true))
            continue;
        patch_access(&p, access);
        cleanup = MAX(cleanup, CLEANUP_VALUES);
        for (uint32_t i = access->first; i < access->first + size; i++)
            if (access_is_indexed(access) || (p.known[i].kind == KNOWN_CONSTANT &&
                                              ir_op(p.m, inputs->cells.data[i].type) == OpTypeInt))
                cleanup = CLEANUP_ALL;
    }
    if (cleanup)
        ir_resolve_code(stage->m);
    return (Cleanups){.of[INPUTS] = cleanup};
}
