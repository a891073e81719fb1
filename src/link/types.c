/* Comparing types that come from different inputs. Pointers can make a type recursive, so a pair
 * that is being compared counts as alike until some pair of its parts proves otherwise. */
#include "ir/order.h"
#include "link/linker.h"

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
        vec_push(matcher->l->arena, &matcher->pairs, (Pair){a, b});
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
    Matcher matcher = {l, likeness, keys_make(l->arena), keys_make(l->arena), {0}};
    add_pair(&matcher, a, b);
    for (uint32_t i = 0; i < matcher.pairs.count; i++)
        if (!match_pair(&matcher, matcher.pairs.data[i]))
            return false;
    for (uint32_t i = 0; unify && i < matcher.pairs.count; i++) {
        /* The earlier one is defined before the users of both. */
        Id x = link_survivor(l, matcher.pairs.data[i].a);
        Id y = link_survivor(l, matcher.pairs.data[i].b);
        link_plan_merge(l, MIN(x, y), MAX(x, y));
    }
    return true;
}

bool link_types_match(Linker *l, Id a, Id b, Likeness likeness)
{
    return match(l, a, b, likeness, false);
}

bool link_unify_types(Linker *l, Id a, Id b)
{
    return match(l, a, b, ALIKE_BUT_FOR_NAMES, true);
}
