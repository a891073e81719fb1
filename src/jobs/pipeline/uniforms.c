/* A uniform value is a few operations on constants and on loads from uniform blocks. It is rebuilt
 * scalar by scalar. The stages may declare a block differently, so loads go by byte offset. */
#include "jobs/pipeline/uniforms.h"

#include "analysis/cfg.h"
#include "analysis/globals.h"
#include "analysis/memory.h"
#include "analysis/speculation.h"
#include "base/bounds.h"
#include "edit/convert.h"
#include "edit/fold/fold.h"
#include "edit/import.h"
#include "jobs/pipeline/spots.h"

enum {
    MOST_OPERATIONS = 3, /* for one scalar: they will run for each fragment */
    POSSIBLE = 1         /* stands for a result when nothing is being built */
};

struct UniformMover {
    Stage *from, *to;
    Arena *arena;
    bool may_add_blocks;

    bool is_ready; /* the rest is made on first need */
    MemoryFacts from_memory, to_memory;
    IdVec blocks;     /* the variables that the later stage uses */
    ByteRange pushed; /* the push constants that the later stage reads */
    Cfg cfg;
    WordVec exits;
    bool computes_alike;
    Importer importer;

    Builder *builder; /* NULL while only asking */
    uint32_t budget;
};

/* Those with strings or ids would need extensions, and say nothing of layout. */
static bool is_plain_decoration(uint32_t kind)
{
    return kind <= DecorationOffset;
}

UniformMover *uniforms_start(const Boundary *boundary)
{
    UniformMover *u = arena_array(boundary->arena, UniformMover, 1);
    *u = (UniformMover){boundary->stages[OUTPUTS], boundary->stages[INPUTS], boundary->arena,
                        .may_add_blocks = boundary->options->flags & SPK_PIPELINE_MOVE_UNIFORMS};
    u->importer = (Importer){u->to->m, u->from->m, is_plain_decoration, {.arena = u->arena}};
    return u;
}

/* The later stage will run the instruction whatever path the earlier one took. */
static bool may_always_run(const UniformMover *u, Id id)
{
    if (speculation_is_safe(&u->from_memory, id))
        return true;
    if (ir_function_of(u->from->m, id) != u->from->function)
        return false;
    vec_foreach(const uint32_t, exit, &u->exits)
        if (!cfg_dominates(&u->cfg, cfg_block_of(&u->cfg, id), *exit))
            return false;
    return true;
}

static bool is_uniform_block(const MemoryFacts *memory, Id variable)
{
    const Module *m = memory->m;
    uint32_t storage = ir_storage_of(m, variable);
    return ir_op(m, variable) == OpVariable &&
           ir_op(m, ir_pointee_of(m, variable)) == OpTypeStruct &&
           (storage == StorageClassUniform || storage == StorageClassPushConstant) &&
           memory_kind(memory, variable) == MEMORY_CONSTANT;
}

static bool may_read(const UniformMover *u, Id variable, const Spot *spot)
{
    ByteRange bytes = spot_bytes(*spot);
    return u->may_add_blocks || ir_storage_of(u->to->m, variable) != StorageClassPushConstant ||
           (bytes.begin >= u->pushed.begin && bytes.end <= u->pushed.end);
}

/* These facts do not say which entry point has a mode or an Invariant output, so none may. */
static bool has_plain_arithmetic(const Module *m)
{
    FloatFreedoms freedoms = float_freedoms(m);
    return !(effects_of_modes(m) & (MODE_SETS_FLOATS | MODE_POISONS)) &&
           (float_freedom_at(&freedoms, 32) & FLOAT_FAST_MATH) == FLOAT_FAST_MATH;
}

static void get_ready(UniformMover *u)
{
    if (u->is_ready)
        return;
    const Module *from = u->from->m, *to = u->to->m;
    u->is_ready = true;
    u->from_memory = memory_facts(from, u->arena);
    u->to_memory = memory_facts(to, u->arena);
    GlobalUses uses = global_uses_build(to, u->arena);
    global_uses_reach(&uses, &u->to->function, 1, &u->blocks);

    u->cfg = cfg_of(from, u->from->function);
    for (BlockIndex b = CFG_ENTRY; b <= u->cfg.count; b++)
        if (cfg_is_reachable(&u->cfg, b) && op_is_return(cfg_terminator(&u->cfg, b)->op))
            vec_push(u->arena, &u->exits, b);

    u->computes_alike = has_plain_arithmetic(from) && has_plain_arithmetic(to);
    u->pushed = pushed_bytes(to, u->to->entry_point, u->arena);
}

static bool is_word(const Module *m, Id type)
{
    return ir_is_scalar_type(m, type) && ir_scalar_width(m, type) == 32;
}

/* Loads a word of the earlier stage from a block of the later one, if that declares it with no less
 * precision. Where the whole vector may be read it is, so that its lanes share the load. */
static Id load_word(const UniformMover *u, Id variable, const Spot *word)
{
    Module *m = u->to->m;
    Spot spot = spot_of_pointer(m, variable, u->arena);
    IdVec path = {0};
    bool is_lane = false;
    while (!ir_is_scalar_type(m, spot.type)) {
        uint64_t index = spot_index_toward(&spot, word->offset);
        if (index >= ir_element_count(m, spot.type))
            return 0;
        is_lane = ir_op(m, spot.type) == OpTypeVector && may_read(u, variable, &spot);
        vec_push(u->arena, &path, (uint32_t)index);
        spot_step(&spot, (uint32_t)index);
    }
    bool is_as_precise = !spot.is_relaxed ||
                         (word->is_relaxed && part_types_agree(m, spot.type, word->m, word->type));
    if (spot.offset != word->offset || !is_word(m, spot.type) || !is_as_precise ||
        !may_read(u, variable, &spot))
        return 0;
    if (!u->builder)
        return POSSIBLE;

    uint32_t lane = is_lane ? vec_pop(&path) : 0;
    vec_foreach(Id, index, &path)
        *index = ir_const_int(m, (int32_t)*index);
    Id value =
        build_load(u->builder, build_access_chain(u->builder, variable, path.data, path.count));
    return is_lane ? build_extract(u->builder, value, lane) : value;
}

/* part_size has bounded the work. */
static bool is_made_of_words(const Module *m, Id type)
{
    uint32_t count = ir_element_count(m, type);
    for (uint32_t i = 0; i < (ir_op(m, type) == OpTypeStruct ? count : MIN(count, 1)); i++)
        if (!is_made_of_words(m, ir_element_type(m, type, i)))
            return false;
    return count || is_word(m, type);
}

static Id add_block(UniformMover *u, Id variable)
{
    Module *from = u->from->m, *to = u->to->m;
    Id copy = variable;
    if (from != to) {
        Id type = import_type(&u->importer, ir_pointee_of(from, variable));
        copy = ir_add_global(to, ir_storage_of(from, variable), type, 0);
        import_annotations(&u->importer, variable, copy);
        u->to_memory = memory_facts(to, u->arena);
    }
    ports_list(u->to, copy);
    vec_push(u->arena, &u->blocks, copy);
    return copy;
}

static bool same_decoration(const UniformMover *u, Id ours, Id theirs, uint32_t kind)
{
    uint32_t a = 0, b = 0;
    return ir_decoration_value(u->from->m, ours, IR_NO_MEMBER, kind, &a) &&
           ir_decoration_value(u->to->m, theirs, IR_NO_MEMBER, kind, &b) && a == b;
}

static bool same_binding(const UniformMover *u, Id ours, Id theirs)
{
    if (ir_storage_of(u->from->m, ours) == StorageClassPushConstant)
        return ir_storage_of(u->to->m, theirs) == StorageClassPushConstant;
    return same_decoration(u, ours, theirs, DecorationDescriptorSet) &&
           same_decoration(u, ours, theirs, DecorationBinding);
}

static Id load_from_binding(UniformMover *u, Id variable, const Spot *word)
{
    bool is_bound = false;
    vec_foreach(const Id, block, &u->blocks) {
        if (!same_binding(u, variable, *block))
            continue;
        is_bound = true;
        Id value = is_uniform_block(&u->to_memory, *block) ? load_word(u, *block, word) : 0;
        if (value)
            return value;
    }
    Id type = ir_pointee_of(u->from->m, variable);
    if (is_bound || !u->may_add_blocks || !part_size(u->from, type) ||
        !is_made_of_words(u->from->m, type))
        return 0;
    return u->builder ? load_word(u, add_block(u, variable), word) : POSSIBLE;
}

static Id move_load(UniformMover *u, Origin origin)
{
    const Module *m = u->from->m;
    const Inst *load = ir_inst(m, origin.value);
    Id variable = pointer_root(m, as_load(load)->pointer);
    uint32_t storage = ir_storage_of(m, variable);
    if ((storage != StorageClassUniform && storage != StorageClassPushConstant) ||
        !access_is_plain(load) || !pointer_is_in_bounds(m, as_load(load)->pointer))
        return 0;
    get_ready(u);
    if (!is_uniform_block(&u->from_memory, variable) || !may_always_run(u, origin.value))
        return 0;

    Spot spot = spot_of_pointer(m, as_load(load)->pointer, u->arena);
    if (spot.type != load->type)
        return 0;
    while (!ir_is_scalar_type(m, spot.type)) {
        Id type = spot.type;
        spot_step(&spot, part_descend(u->from, &type, &origin.scalar));
    }
    Id value = is_word(m, spot.type) ? load_from_binding(u, variable, &spot) : 0;
    if (!value || !u->builder)
        return value;
    return build_reinterpret(u->builder, import_scalar(u->to->m, m, spot.type), value);
}

static bool is_word_or_bool(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeBool || is_word(m, type);
}

static Id move_scalar(UniformMover *u, Origin origin);

static Id move_operation(UniformMover *u, Origin origin)
{
    Module *m = u->from->m;
    const Inst *inst = ir_inst(m, origin.value);
    const Id *operands;
    uint32_t count = constant_operands(m, inst, &operands);
    Id type = ir_scalar_type(m, inst->type), moved[MOST_COMPUTED_OPERANDS];
    /* Later opcodes need capabilities. */
    if (!u->budget || !count || count > COUNT_OF(moved) || inst->op > OpBitCount ||
        !value_works_by_lane(m, inst) || ir_effect(m, inst) < EFFECT_GUARDED ||
        !is_word_or_bool(m, type) || value_traits(m, origin.value) & ~(uint32_t)TRAIT_RELAXED)
        return 0;
    u->budget--;
    for (uint32_t i = 0; i < count; i++) {
        bool is_vector = ir_op(m, ir_type_of(m, operands[i])) == OpTypeVector;
        moved[i] = move_scalar(u, (Origin){operands[i], is_vector ? origin.scalar : 0});
        if (!moved[i])
            return 0;
    }
    get_ready(u);
    if (!u->computes_alike || !may_always_run(u, origin.value))
        return 0;
    if (!u->builder)
        return POSSIBLE;
    type = import_scalar(u->to->m, m, type);
    if (ir_glsl_op(m, inst))
        return build_glsl(u->builder, (GlslOp)ir_glsl_op(m, inst), type, moved, count);
    return build(u->builder, inst->op == OpVectorTimesScalar ? OpFMul : inst->op, type, moved,
                 count);
}

/* The budget bounds the recursion. */
static Id move_scalar(UniformMover *u, Origin origin)
{
    const Module *m = u->from->m;
    origin = origin_trace(u->from, origin);
    uint64_t bits;
    if (ir_op(m, origin.value) == OpLoad)
        return move_load(u, origin);
    if (!ir_const_bits(m, origin.value, &bits))
        return move_operation(u, origin);
    Id type = ir_type_of(m, origin.value);
    if (!is_word_or_bool(m, type))
        return 0;
    return u->builder ? ir_const_scalar(u->to->m, import_scalar(u->to->m, m, type), bits)
                      : POSSIBLE;
}

bool uniforms_can_move(UniformMover *mover, Origin origin, bool exact)
{
    mover->builder = NULL;
    mover->budget = exact ? 0 : MOST_OPERATIONS;
    return move_scalar(mover, origin) != 0;
}

Id uniforms_move(UniformMover *mover, Origin origin, Builder *b)
{
    mover->builder = b;
    mover->budget = MOST_OPERATIONS;
    return move_scalar(mover, origin);
}
