/* Pointers can make a type recursive, so a pair that is being compared counts as alike until some
 * pair of its parts proves otherwise. */
#include "analysis/alike.h"

#include "ir/ir.h"
#include "ir/order.h"

enum {
    DEPTH_NOT_STATED = 2
};

static void add_pair(TypeMatcher *matcher, Id a, Id b)
{
    if (a == b && matcher->a_module == matcher->b_module)
        return;
    if (!matcher->pairs.count)
        matcher->places = hash_make(matcher->arena, 0);
    uint32_t hash = hash_words(0, WORDS(a, b));
    HashSlot *slot = hash_first(&matcher->places, hash);
    for (; slot->value; slot = hash_next(&matcher->places, slot, hash)) {
        assert(matcher->pairs.data);
        const TypePair *met = &matcher->pairs.data[slot->value - 1];
        if (met->a == a && met->b == b)
            return;
    }
    vec_push(matcher->arena, &matcher->pairs, (TypePair){a, b});
    hash_fill(&matcher->places, slot, hash, matcher->pairs.count);
}

/* Whether this can be alike to a type other than itself. */
static bool may_have_twin(const TypeMatcher *matcher, Id type)
{
    const Module *m = matcher->a_module;
    if (matcher->likeness == ALIKE_LOGICALLY)
        return ir_is_aggregate_type(m, type) || ir_op(m, type) == OpTypeRuntimeArray;
    if (matcher->likeness != ALIKE_BUT_FOR_LAYOUT)
        return true;
    if (ir_is_aggregate_type(m, type))
        return ir_element_count(m, type) != 0;
    return m != matcher->b_module && ir_is_scalar_type(m, ir_scalar_type(m, type));
}

static bool may_differ(Likeness likeness, const Inst *a, const Inst *b, uint32_t arg)
{
    const uint32_t *word = &a->args[arg];
    /* HLSL never states whether an image holds depth, and GLSL always does. Vulkan ignores it. */
    if (a->op == OpTypeImage && word == &as_image_type(a)->depth)
        return *word == DEPTH_NOT_STATED || b->args[arg] == DEPTH_NOT_STATED;
    return likeness == ALIKE_AS_BUILT_INS &&
           ((a->op == OpTypeInt && word == &as_int_type(a)->is_signed) ||
            (a->op == OpTypeArray && word == &as_array_type(a)->length));
}

static bool same_value(const Module *a_module, Id a, const Module *b_module, Id b)
{
    uint64_t x, y;
    return (a == b && a_module == b_module) ||
           (ir_const_bits(a_module, a, &x) && ir_const_bits(b_module, b, &y) && x == y);
}

static bool match_pair(TypeMatcher *matcher, TypePair pair)
{
    const Module *m = matcher->a_module, *other = matcher->b_module;
    const Inst *a = ir_inst(m, pair.a), *b = ir_inst(other, pair.b);
    bool goes_on =
        op_is_continuation(ir_op(m, a->next)) || op_is_continuation(ir_op(other, b->next));
    if (a->op != b->op || a->count != b->count || !may_have_twin(matcher, pair.a) ||
        (goes_on && matcher->likeness != ALIKE_LOGICALLY))
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        bool is_id = ir_arg_is_id(a, i);
        if (is_id && op_is_type(ir_op(m, a->args[i])))
            add_pair(matcher, a->args[i], b->args[i]);
        else if (!may_differ(matcher->likeness, a, b, i) &&
                 !(is_id ? same_value(m, a->args[i], other, b->args[i]) : a->args[i] == b->args[i]))
            return false;
    }
    return true;
}

bool types_match(TypeMatcher *matcher, Id a, Id b)
{
    uint32_t next = matcher->pairs.count;
    for (add_pair(matcher, a, b); next < matcher->pairs.count; next++) {
        if (!match_pair(matcher, matcher->pairs.data[next])) {
            matcher->pairs.count = 0;
            return false;
        }
    }
    return true;
}

bool types_alike(const Module *a_module, Id a, const Module *b_module, Id b, Likeness likeness)
{
    Arena *scratch = &a_module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    bool alike = types_match(&(TypeMatcher){a_module, b_module, likeness, .arena = scratch}, a, b);
    arena_release(scratch, mark);
    return alike;
}
