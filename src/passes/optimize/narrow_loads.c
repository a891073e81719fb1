/* Loads only the parts of a struct or array that are used:
 *
 *     Light l = lights[i]; use(l.color);      becomes      use(lights[i].color);
 *
 * The parts are loaded where the whole was, so nothing can have changed memory in between. A phi or
 * select of such values is narrowed in the same way, which then narrows the loads behind it. */
#include "analysis/cost.h"
#include "analysis/layout.h"
#include "analysis/memory.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    DEEPEST_PART = 16,
    MOST_ROUNDS = 4,
    LARGEST_PHI = 16,  /* in entries */
    FREE_REGISTERS = 1 /* one more load has to save more than so many */
};

/* A part of an aggregate that is named somewhere. Each comes after the one that holds it. */
typedef struct Piece {
    Id whole, type;
    uint32_t parent, index, depth; /* parents count from 1 */
    uint32_t traits;               /* that all its uses have */
    uint32_t alignment;
    bool is_used_whole, is_split;
    uint64_t cost_if_split;
    uint32_t carrier; /* the piece that is loaded and holds this one; zero if there is none */
    Id value;         /* of a carrier */
} Piece;

/* An aggregate, or an extract or a copy that leads from it. */
typedef struct View {
    Id id;
    uint32_t piece;
    bool is_used, is_described, is_narrowed;
} View;

typedef struct Narrower {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    uint64_t cost_of_piece;
    IndexMap view_of; /* from an id to its place in `views`, plus one */
    Folding *folding;

    /* For the function in hand. */
    VEC(Piece) pieces;
    VEC(View) views;
    HashTable children;
} Narrower;

static Piece *piece_at(const Narrower *n, uint32_t number)
{
    return &n->pieces.data[number - 1];
}

static bool is_aggregate_load(const Module *m, const Inst *inst)
{
    return inst->op == OpLoad && ir_is_aggregate_type(m, inst->type);
}

static bool loads_aggregate(const Module *m, Id function)
{
    ir_foreach_in_function(m, function, id)
        if (is_aggregate_load(m, ir_inst(m, id)))
            return true;
    return false;
}

static bool may_narrow(const Narrower *n, Id id, const Inst *inst)
{
    const Module *m = n->m;
    if (value_traits(m, id) & TRAIT_OTHER || !type_allows_phi(m, inst->type))
        return false;
    if (inst->op != OpLoad)
        return n->cost_of_piece == FREE_REGISTERS && inst->count <= 2 * LARGEST_PHI;
    Id pointer = as_load(inst)->pointer;
    return access_is_plain(inst) && ir_pointee_of(m, pointer) == inst->type &&
           !(effects_on(m, pointer) & DECORATION_FORBIDS_EDITS) &&
           memory_kind(&n->memory, pointer_root(m, pointer)) != MEMORY_VOLATILE;
}

static void add_view(Narrower *n, Id id, uint32_t piece)
{
    vec_push(n->scratch, &n->views, (View){.id = id, .piece = piece});
    map_set(&n->view_of, id, n->views.count);
}

/* Zero if it cannot have a pointer of its own. */
static uint32_t child_piece(Narrower *n, uint32_t parent, uint32_t index)
{
    const Module *m = n->m;
    Piece outer = *piece_at(n, parent);
    uint32_t hash = hash_mix(hash_mix(0, parent), index), op = ir_op(m, outer.type);
    HashSlot *slot = hash_first(&n->children, hash);
    while (slot->value &&
           (piece_at(n, slot->value)->parent != parent || piece_at(n, slot->value)->index != index))
        slot = hash_next(&n->children, slot, hash);
    if (slot->value)
        return slot->value;

    uint32_t alignment =
        outer.alignment ? layout_alignment_after(m, outer.type, index, outer.alignment) : 0;
    if (outer.depth == DEEPEST_PART || (outer.alignment && !alignment) ||
        !(ir_is_aggregate_type(m, outer.type) || op == OpTypeMatrix || op == OpTypeVector))
        return 0;
    vec_push(n->scratch, &n->pieces,
             (Piece){outer.whole, ir_element_type(m, outer.type, index), parent, index,
                     outer.depth + 1, TRAIT_RELAXED, .alignment = alignment});
    hash_fill(&n->children, slot, hash, n->pieces.count);
    return n->pieces.count;
}

static void find_view(Narrower *n, Id id, const Inst *inst)
{
    const Module *m = n->m;
    if (inst->op == OpCompositeExtract || inst->op == OpCopyLogical || inst->op == OpCopyObject) {
        uint32_t view = map_get(&n->view_of, as_unary(inst)->value);
        uint32_t piece = view ? n->views.data[view - 1].piece : 0;
        for (uint32_t i = 1; piece && i < inst->count; i++)
            piece = child_piece(n, piece, inst->args[i]);
        if (piece && !(value_traits(m, id) & ~(uint32_t)TRAIT_RELAXED))
            add_view(n, id, piece);
    } else if ((inst->op == OpLoad || inst->op == OpPhi || inst->op == OpSelect) &&
               ir_is_aggregate_type(m, inst->type) && may_narrow(n, id, inst)) {
        uint32_t alignment = inst->op == OpLoad ? load_alignment(inst) : 0;
        vec_push(n->scratch, &n->pieces, (Piece){id, inst->type, .alignment = alignment});
        add_view(n, id, n->pieces.count);
    }
}

static void find_uses(Narrower *n, Id id, const Inst *inst)
{
    uint32_t own = map_get(&n->view_of, id);
    if (own && piece_at(n, n->views.data[own - 1].piece)->whole != id)
        return;
    ir_foreach_id(inst, ref) {
        uint32_t place = map_get(&n->view_of, *ref);
        if (!place)
            continue;
        View *view = &n->views.data[place - 1];
        if (ir_is_debug_info(n->m, inst)) {
            view->is_described = true;
        } else {
            view->is_used = piece_at(n, view->piece)->is_used_whole = true;
            piece_at(n, view->piece)->traits &= value_traits(n->m, *ref);
        }
    }
}

/* Whether loading a piece takes more new types and constants than it saves instructions. It saves
 * one where its chain joins that of the whole. */
static bool adds_to_size(const Narrower *n, const Piece *piece)
{
    Module *m = n->m;
    Id pointer = ir_as_load(m, piece->whole)->pointer;
    Id index_type = ir_find_interned(m, OpTypeInt, 0, WORDS(32, true));
    uint32_t added = !index_type + !ir_find_interned(m, OpTypePointer, 0,
                                                     WORDS(ir_storage_of(m, pointer), piece->type));
    for (; piece->parent; piece = piece_at(n, piece->parent))
        added += !ir_find_interned(m, OpConstant, index_type, WORDS(piece->index));
    return added > (op_is_access_chain(ir_op(m, pointer)) ? 1u : 0u);
}

/* From the leaves up, each piece takes the cheaper of one load and those of its parts. */
static void choose_splits(Narrower *n)
{
    for (uint32_t i = n->pieces.count; i > 0; i--) {
        Piece *piece = piece_at(n, i);
        if (!piece->is_used_whole && !piece->cost_if_split)
            continue;
        uint64_t cost = cost_of_components(n->m, piece->type) + n->cost_of_piece;
        bool splits_vector =
            ir_op(n->m, piece->type) == OpTypeVector && piece->cost_if_split > 2 + n->cost_of_piece;
        piece->is_split = !piece->is_used_whole && !splits_vector && piece->cost_if_split < cost;
        if (piece->parent) {
            if (n->cost_of_piece != FREE_REGISTERS && !piece->is_split && adds_to_size(n, piece))
                cost += n->cost_of_piece;
            piece_at(n, piece->parent)->cost_if_split +=
                piece->is_split ? piece->cost_if_split : cost;
            piece_at(n, piece->parent)->traits &= piece->traits;
        }
    }
}

/* Fills in the indices that lead to a piece from one that holds it, or from the whole for zero. */
static uint32_t path_to(const Narrower *n, uint32_t number, uint32_t from, uint32_t *indices)
{
    uint32_t count = piece_at(n, number)->depth - (from ? piece_at(n, from)->depth : 0);
    for (uint32_t i = count; i > 0; number = piece_at(n, number)->parent)
        indices[--i] = piece_at(n, number)->index;
    return count;
}

static Id load_piece(Narrower *n, const Piece *piece, uint32_t *indices, uint32_t count)
{
    Module *m = n->m;
    const Inst *whole = ir_inst(m, piece->whole);
    Id pointer = as_load(whole)->pointer;
    for (uint32_t i = 0; i < count; i++)
        indices[i] = ir_const_int(m, (int32_t)indices[i]);
    Builder b = builder_before(m, piece->whole);
    if (pointer_is_non_uniform(m, pointer) || value_traits(m, piece->whole) & TRAIT_NON_UNIFORM)
        b.traits = TRAIT_NON_UNIFORM;
    Id args[] = {build_access_chain(&b, pointer, indices, count),
                 OPERAND_OR_ZERO(m, piece->whole, LoadOperands, access), piece->alignment};
    if (!ir_is_aggregate_type(m, piece->type))
        b.traits |= piece->traits;
    return build(&b, OpLoad, piece->type, args, MIN(whole->count, COUNT_OF(args)));
}

/* `args` has room for the composite before the indices. */
static Id merge_piece(Narrower *n, const Piece *piece, uint32_t *args, uint32_t count)
{
    Module *m = n->m;
    const Inst *whole = ir_inst(m, piece->whole);
    Id merged[2 * LARGEST_PHI];
    memcpy(merged, whole->args, whole->count * sizeof *merged);
    bool is_phi = whole->op == OpPhi;
    for (uint32_t i = !is_phi; i < whole->count; i += 1u + is_phi) {
        Builder b = builder_before(m, is_phi ? ir_block_exit(m, merged[i + 1]) : piece->whole);
        /* Folding must not look through to a value that is about to go. */
        b.folding = ir_function_of(m, merged[i]) ? NULL : n->folding;
        args[0] = merged[i];
        merged[i] = build(&b, OpCompositeExtract, piece->type, args, 1 + count);
    }
    Builder b = builder_before(m, piece->whole);
    b.traits = value_traits(m, piece->whole) & TRAIT_NON_UNIFORM;
    return build(&b, whole->op, piece->type, merged, whole->count);
}

static void make_carriers(Narrower *n)
{
    for (uint32_t i = 1; i <= n->pieces.count; i++) {
        Piece *piece = piece_at(n, i);
        const Piece *parent = piece->parent ? piece_at(n, piece->parent) : NULL;
        piece->carrier = parent ? parent->carrier : 0;
        if (!parent || !parent->is_split) {
            piece->is_split &= !parent;
        } else if (!piece->is_split && (piece->is_used_whole || piece->cost_if_split)) {
            uint32_t args[1 + DEEPEST_PART], count = path_to(n, i, 0, args + 1);
            piece->carrier = i;
            piece->value = ir_op(n->m, piece->whole) == OpLoad
                               ? load_piece(n, piece, args + 1, count)
                               : merge_piece(n, piece, args, count);
        }
    }
}

static void redirect_view(Narrower *n, const View *view)
{
    Module *m = n->m;
    const Piece *piece = piece_at(n, view->piece);
    Id type = ir_type_of(m, view->id);
    if (!view->is_used) {
        if (view->is_described)
            ir_replace(m, view->id, ir_undef(m, type));
        else
            ir_erase(m, view->id);
        return;
    }
    uint32_t args[1 + DEEPEST_PART] = {piece_at(n, piece->carrier)->value};
    uint32_t count = path_to(n, view->piece, piece->carrier, args + 1);
    if (type != piece->type) {
        Builder b = builder_before(m, view->id);
        Id part = count ? build(&b, OpCompositeExtract, piece->type, args, 1 + count) : args[0];
        ir_rewrite(m, view->id, OpCopyLogical, WORDS(part));
    } else if (count) {
        ir_rewrite(m, view->id, OpCompositeExtract, args, 1 + count);
    } else {
        ir_replace(m, view->id, args[0]);
    }
}

/* Returns whether to go round again. */
static bool narrow_once(Narrower *n, Id function, Changes *changes)
{
    Module *m = n->m;
    n->pieces.count = n->views.count = 0;
    n->children = hash_make(n->scratch, DEEPEST_PART);
    ir_foreach_in_function(m, function, id)
        find_view(n, id, ir_inst(m, id));
    if (n->pieces.count) {
        ir_foreach_in_function(m, function, id)
            find_uses(n, id, ir_inst(m, id));
    }
    choose_splits(n);

    /* Which views go is settled before any does. */
    bool any = false, any_merge = false;
    vec_foreach(View, view, &n->views) {
        Id whole = piece_at(n, view->piece)->whole;
        const View *root = &n->views.data[map_get(&n->view_of, whole) - 1];
        view->is_narrowed = piece_at(n, root->piece)->is_split;
        any |= view->is_narrowed;
        any_merge |= view->is_narrowed && ir_op(m, whole) != OpLoad;
    }
    if (any_merge && !n->folding)
        n->folding = folding_create(m);
    make_carriers(n);
    vec_foreach(const View, view, &n->views) {
        map_set(&n->view_of, view->id, 0);
        if (view->is_narrowed)
            redirect_view(n, view);
    }
    if (any) {
        ir_resolve_function(m, function);
        *changes |= CHANGED_VALUES | CHANGED_USES;
    }
    return any_merge;
}

static Changes narrow_in_function(void *state, Id function)
{
    Narrower *n = state;
    Changes changes = 0;
    memset(&n->pieces, 0, sizeof n->pieces);
    memset(&n->views, 0, sizeof n->views);
    for (uint32_t round = 0; round < MOST_ROUNDS && narrow_once(n, function, &changes); round++)
        continue;
    return changes;
}

const ValueType narrow_loads_value = {"size", CHOICE_FIELD({"size", true}), .is_optional = true};

Changes pass_narrow_loads(Pass *pass)
{
    Module *m = pass->m;
    /* A kernel's structs may be packed, and say nothing of their layout. */
    if (!any_function(m, loads_aggregate) || ir_has_capability(m, CapabilityAddresses))
        return 0;
    Narrower n = {.m = m,
                  .scratch = pass->scratch,
                  .memory = memory_facts(m, pass->scratch),
                  .cost_of_piece = pass->value->parts[0].number ? COST_MOST : FREE_REGISTERS,
                  .view_of = ir_pass_map(m)};
    return pass_each_function(pass, narrow_in_function, &n);
}
