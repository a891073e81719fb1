/* Replacing reads of inputs by what is known of them: a constant, another input that is always
 * equal, or what derive.c finds. Declarations are left alone; the cells are unread afterwards, so
 * pruning takes them. A path on which nothing is stored leaves an output undefined, and does not
 * count. */
#include "base/floats.h"
#include "edit/convert.h"
#include "edit/values.h"
#include "jobs/pipeline/known.h"

typedef struct Propagator {
    const Boundary *boundary;
    Stage *stage;
    Module *m;
    PortSet *inputs;
    Known *known;
    HashTable histories; /* of input cells, plus one */

    Builder builder;
    const PortAccess *access;
    Id vertex; /* that the access is patched for */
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

static bool are_twins(const Propagator *p, const Cell *a, const Cell *b)
{
    const Module *m = p->boundary->stages[OUTPUTS]->m;
    uint32_t matters = CELL_RATE | CELL_RELAXED | SLOT_INVARIANT;
    if (a->type != b->type || (output_of(p, a)->flags ^ output_of(p, b)->flags) & matters ||
        (a->flags ^ b->flags) &
            (matters | (boundary_is_rasterized(p->boundary) ? SLOT_INTERPOLATION : 0)))
        return false;
    const PortSet *outputs = boundary_side(p->boundary, OUTPUTS);
    if (!outputs_are_stored_together(outputs, output_of(p, a), output_of(p, b)))
        return false;
    const CellStore *other = store_at(outputs, output_of(p, b)->last_store);
    cell_foreach_store(outputs, output_of(p, a), store)
    {
        if (!origins_are_equal(m, store->origin, other->origin))
            return false;
        other = store_at(outputs, other->previous);
    }
    return true;
}

/* The first cell seen that always equals this one, which may be itself. */
static uint32_t find_twin(Propagator *p, uint32_t index)
{
    const Cell *cell = &p->inputs->cells.data[index];
    const CellStore *last =
        store_at(boundary_side(p->boundary, OUTPUTS), output_of(p, cell)->last_store);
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

static Known know_constant(const Propagator *p, const Cell *cell)
{
    const Stage *producer = p->boundary->stages[OUTPUTS];
    Known known = {.kind = KNOWN_CONSTANT};
    Origin sole;
    if (!output_sole_origin(producer, output_of(p, cell), &sole))
        return (Known){0};
    if (!sole.value)
        return known;
    if (p->boundary->options->flags & SPK_PIPELINE_EXACT && cell_is_interpolated(p->boundary, cell))
        return (Known){0};
    return ir_const_bits(producer->m, sole.value, &known.bits) ? known : (Known){0};
}

static Known know_input(Propagator *p, uint32_t index)
{
    const Cell *cell = &p->inputs->cells.data[index];
    if (!cell->is_read || !cell_is_understood(p->boundary, cell) ||
        !type_allows_arithmetic(p->m, cell->type))
        return (Known){0};
    Known known = know_constant(p, cell);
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
    if (boundary->stages[OUTPUTS] && !stage_has_invariant_output(p->stage)) {
        p->histories = hash_make(boundary->arena, count);
        for (uint32_t i = 0; i < count; i++)
            p->known[i] = know_input(p, i);
        forget_parts_of_indexed_arrays(p);
        if (!boundary->has_hoisted)
            boundary_derive(boundary, p->known);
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

static Id read_other_input(void *user, uint32_t index)
{
    Propagator *p = user;
    const Cell *cell = &p->inputs->cells.data[index];
    Id pointer = cell_vector_address(&p->builder, p->stage, p->inputs, cell, p->vertex);
    Id value = access_repeat_read(&p->builder, p->access, pointer, cell->flags);
    return build_lane(&p->builder, value, cell->lane);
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
    Builder *b = &p->builder;
    p->vertex = vertex;
    if (known->kind == KNOWN_TERM) {
        TermBuilder builder = {known->terms, b, read_other_input, .user = p};
        return build_reinterpret(b, type, terms_build(&builder, known->term));
    }
    Id value = read_other_input(p, known->twin);
    if (known->kind == KNOWN_SCALED && known->scale != 1)
        value = build_binary(b, OpFMul, value, ir_const_float(p->m, known->scale));
    if (known->kind == KNOWN_SCALED && known->offset != 0)
        value = build_binary(b, OpFAdd, value, ir_const_float(p->m, known->offset));
    return value;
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
    p->builder = stage_builder(p->stage, access->id);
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

static Cleanup cleanup_for(const Propagator *p, uint32_t cell)
{
    const Known *known = &p->known[cell];
    if (known->kind == KNOWN_CONSTANT && ir_op(p->m, p->inputs->cells.data[cell].type) == OpTypeInt)
        return CLEANUP_ALL;
    bool computes = known->kind == KNOWN_SCALED ||
                    (known->kind == KNOWN_TERM && term_at(known->terms, known->term)->depth);
    return computes ? CLEANUP_SCALARS : CLEANUP_VALUES;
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
        for (uint32_t i = access->first; i < access->first + size; i++)
            cleanup = MAX(cleanup, access_is_indexed(access) ? CLEANUP_ALL : cleanup_for(&p, i));
    }
    if (cleanup)
        ir_resolve_code(stage->m);
    return (Cleanups){.of[INPUTS] = cleanup};
}
