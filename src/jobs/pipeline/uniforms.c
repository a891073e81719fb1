/* The stages may declare a block differently, so loads go by byte offset. */
#include "jobs/pipeline/uniforms.h"

#include "analysis/memory.h"
#include "base/sparse.h"
#include "edit/convert.h"
#include "edit/import.h"
#include "jobs/pipeline/spots.h"
#include "jobs/pipeline/usage.h"

enum {
    POSSIBLE = 1 /* stands for a result when nothing is being built */
};

/* A variable for each binding, and one for the push constants. */
typedef struct Bindings {
    SparseMap bound;
    Id pushed;
} Bindings;

struct UniformMover {
    Stage *from, *to;
    Arena *arena;
    bool may_add_blocks;
    Importer importer;

    bool is_ready; /* the rest is made on first need */
    MemoryFacts from_memory, to_memory;
    Atlas from_atlas, to_atlas;
    Bindings blocks;     /* the first variable that `to` uses at each */
    IndexMap next_block; /* from there to the others */
    ByteRange pushed;    /* the push constants that it reads */
    Bindings promised;   /* the variables of `from` that it may be given */

    Builder *builder; /* NULL while only asking */
};

/* Those with strings or ids would need extensions, and say nothing of layout. */
static bool is_plain_decoration(uint32_t kind)
{
    return kind <= DecorationOffset;
}

UniformMover *uniforms_start(const Boundary *boundary, Direction from)
{
    UniformMover *u = arena_array(boundary->arena, UniformMover, 1);
    *u = (UniformMover){boundary->stages[from], boundary->stages[opposite_direction(from)],
                        boundary->arena,
                        .may_add_blocks = boundary->options->flags & SPK_PIPELINE_MOVE_UNIFORMS};
    u->importer = (Importer){u->to->m, u->from->m, is_plain_decoration, {.arena = u->arena}};
    return u;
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

/* The entry for where this variable is bound; NULL if it is not. */
static Id *binding_of(Bindings *bindings, const Module *m, Id variable)
{
    uint32_t set, binding;
    if (ir_storage_of(m, variable) == StorageClassPushConstant)
        return &bindings->pushed;
    bool is_bound = ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationDescriptorSet, &set) &&
                    ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBinding, &binding);
    return is_bound ? sparse_at(&bindings->bound, set, binding) : NULL;
}

static void note_block(UniformMover *u, Id variable)
{
    Id *first = binding_of(&u->blocks, u->to->m, variable);
    if (!first)
        return;
    map_set(&u->next_block, variable, *first);
    *first = variable;
}

static void get_ready(UniformMover *u)
{
    if (u->is_ready)
        return;
    const Module *from = u->from->m, *to = u->to->m;
    u->is_ready = true;
    u->from_memory = memory_facts(from, u->arena);
    u->to_memory = memory_facts(to, u->arena);
    u->from_atlas = atlas_make(from, u->arena);
    u->to_atlas = atlas_make(to, u->arena);
    u->blocks.bound.arena = u->promised.bound.arena = u->next_block.arena = u->arena;
    IdVec used = usage_variables(usage_meter(to), u->to->entry_point);
    while (used.count)
        note_block(u, vec_pop(&used));
    u->pushed = pushed_bytes(&u->to_atlas, u->to->entry_point);
}

static bool is_word(const Module *m, Id type)
{
    return ir_is_scalar_type(m, type) && ir_scalar_width(m, type) == 32;
}

/* Loads a word of one stage from a block of the other, if that declares it with no less
 * precision. Where the whole vector may be read it is, so that its lanes share the load. */
static Id load_word(UniformMover *u, Id variable, const Spot *word)
{
    Module *m = u->to->m;
    Spot spot = spot_of_pointer(&u->to_atlas, variable);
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
    note_block(u, copy);
    return copy;
}

/* Of the blocks that share a binding only one is added, and it need not declare the others' bytes.
 */
static bool promise_block(UniformMover *u, Id variable)
{
    Id *promised = binding_of(&u->promised, u->from->m, variable);
    if (promised && !*promised)
        *promised = variable;
    return !promised || *promised == variable;
}

static Id load_from_binding(UniformMover *u, Id variable, const Spot *word)
{
    const Id *first = binding_of(&u->blocks, u->from->m, variable);
    bool is_bound = first && *first;
    for (Id block = is_bound ? *first : 0; block; block = map_get(&u->next_block, block)) {
        Id value = is_uniform_block(&u->to_memory, block) ? load_word(u, block, word) : 0;
        if (value)
            return value;
    }
    Id type = ir_pointee_of(u->from->m, variable);
    if (is_bound || !u->may_add_blocks || !part_size(u->from, type) ||
        !is_made_of_words(u->from->m, type) || !promise_block(u, variable))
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
    /* The other stage will load it on every path, and a descriptor that is not read may be unbound.
     */
    if (storage == StorageClassUniform && !stage_always_runs(u->from, origin.value))
        return 0;
    get_ready(u);
    if (!is_uniform_block(&u->from_memory, variable) ||
        (storage == StorageClassPushConstant && !u->may_add_blocks &&
         u->pushed.begin >= u->pushed.end))
        return 0;

    Spot spot = spot_of_pointer(&u->from_atlas, as_load(load)->pointer);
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

bool uniforms_can_load(UniformMover *mover, Origin origin)
{
    mover->builder = NULL;
    return move_load(mover, origin) != 0;
}

Id uniforms_load(UniformMover *mover, Origin origin, Builder *b)
{
    mover->builder = b;
    Id value = move_load(mover, origin);
    if (!value)
        fail(b->m->context, SPK_UNSUPPORTED, "a uniform block is declared in ways that conflict");
    return value;
}
