/* Gives each element of an input or output array, and each column of such a matrix, a variable of
 * its own at the location that it had. An outer array over vertices stays around each of them. */
#include "analysis/interface_use.h"
#include "analysis/layout.h"
#include "analysis/pointer_flow.h"
#include "analysis/types.h"
#include "passes/rewrite/resources.h"

/* Some consecutive leaves, which are the scalars and vectors that get variables. */
typedef struct Piece {
    Id type;
    uint32_t first_leaf;
    bool lacks_vertex; /* `type` is the outer array */
    Id vertex;         /* the index into that, once it is chosen */
} Piece;

/* A chain, load or store, and what it reaches. */
typedef struct Access {
    Id id;
    Piece piece;
    uint32_t indices_taken; /* of a chain: those that chose the piece */
} Access;

typedef struct Splitter {
    Module *m;
    Arena *arena;
    const Uses *uses;
    VEC(Access) accesses; /* the variable itself comes first */
    IdVec leaves;
} Splitter;

static bool is_divisible(const Module *m, Id type)
{
    return type_is_array(m, type) || ir_op(m, type) == OpTypeMatrix;
}

static Id leaf_type(const Module *m, Id type)
{
    while (is_divisible(m, type))
        type = ir_element_type(m, type, 0);
    return type;
}

/* Zero if a length is not a plain constant. */
static uint32_t leaf_count(const Module *m, Id type)
{
    uint32_t count = 1;
    for (; is_divisible(m, type); type = ir_element_type(m, type, 0))
        count *= ir_element_count(m, type);
    return count;
}

static Piece part_of(const Module *m, Piece piece, uint32_t index)
{
    piece.type = ir_element_type(m, piece.type, 0);
    piece.first_leaf += index * leaf_count(m, piece.type);
    return piece;
}

static Piece at_vertex(const Module *m, Piece piece, Id vertex)
{
    return (Piece){ir_element_type(m, piece.type, 0), piece.first_leaf, false, vertex};
}

static bool follow_chain(const Module *m, const Inst *chain, Access *access)
{
    Piece *piece = &access->piece;
    while (access->indices_taken < ir_index_count(chain) && is_divisible(m, piece->type)) {
        Id id = as_chain(chain)->indices[access->indices_taken++];
        uint32_t index;
        if (piece->lacks_vertex)
            *piece = at_vertex(m, *piece, id);
        else if (ir_const_index(m, id, &index) && index < ir_element_count(m, piece->type))
            *piece = part_of(m, *piece, index);
        else
            return false;
    }
    return true;
}

static const char *add_access(Splitter *s, Piece piece, const Use *use)
{
    const Module *m = s->m;
    const Inst *user = ir_inst(m, use->user);
    if (user->op == OpEntryPoint || ir_is_debug_info(m, user))
        return NULL;
    uint32_t fate = pointer_fate(m, use->user, use->index);
    Access access = {use->user, piece, 0};
    if (fate & POINTER_ESCAPES || user->op == OpCopyMemory ||
        !ir_is_editable(m, ir_function_of(m, use->user)))
        return "it is used other than by loads and stores";
    if (fate == POINTER_DERIVED && !follow_chain(m, user, &access))
        return "an index into it is not a constant within its bounds";
    if (fate != POINTER_DERIVED &&
        (!type_allows_arithmetic(m, leaf_type(m, piece.type)) || !ir_element_count(m, piece.type) ||
         ir_element_count(m, piece.type) > INTERFACE_MOST_LOCATIONS))
        return "it is accessed whole, and cannot be built from parts";
    vec_push(s->arena, &s->accesses, access);
    return NULL;
}

/* Returns why the variable cannot be split, or NULL. */
static const char *find_accesses(Splitter *s, uint32_t model, Id variable)
{
    const Module *m = s->m;
    Id outer = ir_pointee_of(m, variable), type = interface_type(m, model, variable);
    if (resource_obstacle(m, variable))
        return resource_obstacle(m, variable);
    if (interface_is_captured(m, variable))
        return "transform feedback captures it";
    if (interface_location_count(m, type) > INTERFACE_MOST_LOCATIONS || !leaf_count(m, type) ||
        ir_op(m, outer) == OpTypeRuntimeArray)
        return "its length is too great, or not a plain constant";
    s->accesses.count = 0;
    vec_push(s->arena, &s->accesses, (Access){variable, {outer, 0, outer != type, 0}, 0});
    for (uint32_t i = 0; i < s->accesses.count; i++) {
        Access from = s->accesses.data[i];
        if (ir_op(m, from.id) == OpLoad || !is_divisible(m, from.piece.type))
            continue;
        uses_foreach(s->uses, from.id, use) {
            const char *obstacle = add_access(s, from.piece, use);
            if (obstacle)
                return obstacle;
        }
    }
    return NULL;
}

static Id leaf_pointer(const Splitter *s, Builder *b, Piece piece)
{
    Id leaf = s->leaves.data[piece.first_leaf];
    return piece.vertex ? build_access_chain(b, leaf, WORDS(piece.vertex)) : leaf;
}

static Piece nth_part(Module *m, Piece piece, uint32_t index)
{
    return piece.lacks_vertex ? at_vertex(m, piece, ir_const_uint(m, index))
                              : part_of(m, piece, index);
}

/* These two recurse no deeper than LIMIT_TYPE_NESTING. */
static Id load_piece(Splitter *s, Builder *b, Piece piece)
{
    if (!is_divisible(s->m, piece.type))
        return build_load(b, leaf_pointer(s, b, piece));
    uint32_t count = ir_element_count(s->m, piece.type);
    Id *parts = arena_array(s->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = load_piece(s, b, nth_part(s->m, piece, i));
    return build(b, OpCompositeConstruct, piece.type, parts, count);
}

static void store_piece(Splitter *s, Builder *b, Piece piece, Id value)
{
    if (!is_divisible(s->m, piece.type)) {
        build_store(b, leaf_pointer(s, b, piece), value);
        return;
    }
    for (uint32_t i = 0; i < ir_element_count(s->m, piece.type); i++) {
        Id part = build_extract(b, value, i);
        store_piece(s, b, nth_part(s->m, piece, i), part);
    }
}

static void rebase_chain(Splitter *s, const Access *access)
{
    const Inst *chain = ir_inst(s->m, access->id);
    IdVec args = {0};
    vec_push(s->arena, &args, s->leaves.data[access->piece.first_leaf]);
    if (access->piece.vertex)
        vec_push(s->arena, &args, access->piece.vertex);
    for (uint32_t i = access->indices_taken; i < ir_index_count(chain); i++)
        vec_push(s->arena, &args, as_chain(chain)->indices[i]);
    if (args.count == 1)
        ir_replace(s->m, access->id, args.data[0]);
    else
        ir_rewrite(s->m, access->id, OpAccessChain, args.data, args.count);
}

static void rewrite_access(Splitter *s, const Access *access)
{
    Module *m = s->m;
    Builder b = builder_before(m, access->id);
    if (ir_op(m, access->id) == OpLoad) {
        ir_replace(m, access->id, load_piece(s, &b, access->piece));
    } else if (is_divisible(m, access->piece.type)) {
        if (ir_op(m, access->id) == OpStore)
            store_piece(s, &b, access->piece, ir_resolve(m, ir_as_store(m, access->id)->value));
        ir_erase(m, access->id);
    } else {
        rebase_chain(s, access);
    }
}

static void add_leaves(Splitter *s, uint32_t model, Id variable, uint32_t location)
{
    Module *m = s->m;
    Id outer = ir_pointee_of(m, variable), type = interface_type(m, model, variable);
    Id leaf = leaf_type(m, type);
    uint32_t stride = interface_location_count(m, leaf);
    if (outer != type)
        leaf = ir_intern(m, OpTypeArray, 0, WORDS(leaf, ir_as_array_type(m, outer)->length));
    s->leaves.count = 0;
    for (uint32_t i = 0; i < leaf_count(m, type); i++) {
        Id part = resource_add_variable(m, variable, leaf, arena_printf(s->arena, "_%u", i));
        ir_remove_decoration(m, part, IR_NO_MEMBER, DecorationLocation);
        ir_decorate(m, part, IR_NO_MEMBER, DecorationLocation, WORDS(location + i * stride));
        vec_push(s->arena, &s->leaves, part);
    }
}

/* The unused leaves too, since the other stage may declare them. */
static void list_leaves(Splitter *s, Id variable)
{
    ir_foreach(s->m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(s->m, id);
        IdVec list = {0};
        for (uint32_t i = 0; i < entry.interface_count; i++)
            if (entry.interface[i] == variable)
                words_append(s->arena, &list, s->leaves.data, s->leaves.count);
            else
                vec_push(s->arena, &list, entry.interface[i]);
        ir_set_interface(s->m, id, list.data, list.count);
    }
}

/* DXC's signature packing makes these, which Vulkan does not allow. */
static bool is_packed_matrix(const Module *m, Id variable)
{
    return ir_has_decoration(m, variable, DecorationComponent) &&
           ir_op(m, innermost_element(m, ir_pointee_of(m, variable))) == OpTypeMatrix;
}

const ValueType split_interface_value = {"legal", CHOICE_FIELD({"legal", true}),
                                         .is_optional = true};

Changes pass_split_interface(Pass *pass)
{
    Module *m = pass->m;
    bool only_illegal = pass->value->parts[0].number;
    Uses uses = {0};
    Splitter s = {m, pass->scratch, .uses = &uses};
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        uint32_t storage = ir_storage_of(m, id), location;
        if (ir_op(m, id) != OpVariable ||
            (storage != StorageClassInput && storage != StorageClassOutput) ||
            !ir_decoration_value(m, id, IR_NO_MEMBER, DecorationLocation, &location) ||
            (only_illegal && !is_packed_matrix(m, id)))
            continue;
        if (!uses.starts)
            uses = uses_build(m, pass->scratch);
        uint32_t model = interface_model(m, &uses, id);
        Id type = interface_type(m, model, id);
        if (model == INTERFACE_NONE || !is_divisible(m, type) ||
            ir_op(m, leaf_type(m, type)) == OpTypeStruct)
            continue;
        const char *obstacle = find_accesses(&s, model, id);
        if (obstacle) {
            ir_report(m, SPK_WARNING, id, "this variable is not split, since %s", obstacle);
            continue;
        }
        add_leaves(&s, model, id, location);
        list_leaves(&s, id);
        vec_foreach(const Access, access, &s.accesses)
            rewrite_access(&s, access);
        /* The next variable's accesses may name what was replaced here. */
        ir_resolve_code(m);
        changed = true;
    }
    return changed ? resources_settle(pass) : 0;
}
