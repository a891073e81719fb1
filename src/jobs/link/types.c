/* Comparing types that come from different inputs. Pointers can make a type recursive, so a pair
 * that is being compared counts as alike until some pair of its parts proves otherwise. */
#include "ir/order.h"
#include "jobs/link/linker.h"

enum {
    IMAGE_DEPTH = 2, /* the arg of OpTypeImage */
    DEPTH_NOT_STATED = 2,
    INT_SIGNEDNESS = 1,
    ARRAY_LENGTH = 1
};

typedef struct Pair {
    Id a, b;
} Pair;

typedef struct Matcher {
    Linker *l;
    Arena *scratch;
    Likeness likeness;
    KeyTable met, layouts;
    VEC(Pair) pairs;
} Matcher;

static void add_pair(Matcher *matcher, Id a, Id b)
{
    if (a == b)
        return;
    keys_put(&matcher->met, WORDS(a, b));
    if (!(*keys_find(&matcher->met))++)
        vec_push(matcher->scratch, &matcher->pairs, (Pair){a, b});
}

/* The first id that was seen with the same layout decorations. */
static Id layout_class(Matcher *matcher, Id type)
{
    link_put_annotations(matcher->l, &matcher->layouts, type, KEY_LAYOUT);
    Id *first = keys_find(&matcher->layouts);
    if (!*first)
        *first = type;
    return *first;
}

static bool may_differ(const Matcher *matcher, const Inst *a, const Inst *b, uint32_t arg)
{
    /* HLSL never states whether an image holds depth, and GLSL always does. Vulkan ignores it. */
    if (a->op == OpTypeImage && arg == IMAGE_DEPTH)
        return a->args[arg] == DEPTH_NOT_STATED || b->args[arg] == DEPTH_NOT_STATED;
    return matcher->likeness == ALIKE_AS_BUILT_INS &&
           ((a->op == OpTypeInt && arg == INT_SIGNEDNESS) ||
            (a->op == OpTypeArray && arg == ARRAY_LENGTH));
}

static bool same_value(const Module *m, Id a, Id b)
{
    uint64_t x, y;
    return ir_const_bits(m, a, &x) && ir_const_bits(m, b, &y) && x == y;
}

static bool match_pair(Matcher *matcher, Pair pair)
{
    const Module *m = matcher->l->m;
    const Inst *a = ir_inst(m, pair.a), *b = ir_inst(m, pair.b);
    if (a->op != b->op || a->count != b->count || op_is_continuation(ir_op(m, a->next)) ||
        op_is_continuation(ir_op(m, b->next)))
        return false;
    if (matcher->likeness == ALIKE_BUT_FOR_LAYOUT) {
        if (!ir_is_aggregate_type(m, pair.a) || !ir_element_count(m, pair.a))
            return false;
    } else if (layout_class(matcher, pair.a) != layout_class(matcher, pair.b)) {
        return false;
    }
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->args[i] == b->args[i] || may_differ(matcher, a, b, i))
            continue;
        if (!ir_arg_is_id(a, i))
            return false;
        if (op_is_type(ir_op(m, a->args[i])))
            add_pair(matcher, a->args[i], b->args[i]);
        else if (!same_value(m, a->args[i], b->args[i]))
            return false;
    }
    return true;
}

static bool match(Linker *l, Id a, Id b, Likeness likeness, bool unify)
{
    if (a == b || ir_op(l->m, a) != ir_op(l->m, b))
        return a == b;
    Arena *scratch = &l->m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Matcher matcher = {l, scratch, likeness, keys_make(scratch), keys_make(scratch), {0}};
    bool alike = true;
    add_pair(&matcher, a, b);
    for (uint32_t i = 0; alike && i < matcher.pairs.count; i++)
        alike = match_pair(&matcher, matcher.pairs.data[i]);
    for (uint32_t i = 0; alike && unify && i < matcher.pairs.count; i++) {
        /* The earlier one is defined before the users of both. */
        Id x = link_survivor(l, matcher.pairs.data[i].a);
        Id y = link_survivor(l, matcher.pairs.data[i].b);
        link_plan_merge(l, MIN(x, y), MAX(x, y));
    }
    arena_release(scratch, mark);
    return alike;
}

bool link_types_match(Linker *l, Id a, Id b, Likeness likeness)
{
    return match(l, a, b, likeness, false);
}

bool link_unify_types(Linker *l, Id a, Id b)
{
    return match(l, a, b, ALIKE_BUT_FOR_NAMES, true);
}

IndexMap link_hash_types(const Module *m, Arena *arena)
{
    IndexMap hashes = {.arena = arena};
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        uint64_t length;
        /* A pointer may be named before it is defined, so it counts as zero everywhere. */
        if (!op_is_type(inst->op) || ir_is_pointer_type(m, id))
            continue;
        uint32_t hash = hash_mix(link_hash_layout(m, id), inst->op);
        for (uint32_t i = 0; i < inst->count; i++) {
            if (!ir_arg_is_id(inst, i))
                hash =
                    hash_mix(hash, inst->op == OpTypeImage && i == IMAGE_DEPTH ? 0 : inst->args[i]);
            else if (ir_const_bits(m, inst->args[i], &length))
                hash = hash_mix(hash, (uint32_t)length);
            else
                hash = hash_mix(hash, map_get(&hashes, inst->args[i]));
        }
        map_set(&hashes, id, hash);
    }
    return hashes;
}
