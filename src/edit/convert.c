#include "edit/convert.h"

#include "analysis/alike.h"
#include "analysis/type_names.h"
#include "ir/ir.h"

enum {
    MOST_COPIED_PARTS = 1 << 16 /* a few types can describe a value of any size */
};

/* Recurses no deeper than LIMIT_TYPE_NESTING. */
static Id reinterpret(Builder *b, Id type, Id value, uint32_t *budget)
{
    Module *m = b->m;
    Id from = ir_type_of(m, value);
    if (from == type)
        return value;
    if (!ir_is_aggregate_type(m, type))
        return build(b, OpBitcast, type, WORDS(value));
    if (m->version >= VERSION(1, 4) && types_alike(m, from, m, type, ALIKE_LOGICALLY))
        return build(b, OpCopyLogical, type, WORDS(value));

    uint32_t count = ir_element_count(m, type);
    if (!count || count != ir_element_count(m, from))
        ir_fail(m, SPK_INVALID_INPUT, b->before,
                "a variable is declared both as %s and as %s, and is copied whole",
                type_text(m, type, STYLE_GLSL), type_text(m, from, STYLE_GLSL));
    if (count > *budget)
        ir_fail(m, SPK_LIMIT_EXCEEDED, b->before,
                "a value of more than %d parts would have to be converted part by part",
                MOST_COPIED_PARTS);
    *budget -= count;
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = reinterpret(b, ir_element_type(m, type, i), build_extract(b, value, i), budget);
    return build(b, OpCompositeConstruct, type, parts, count);
}

Id build_reinterpret(Builder *b, Id type, Id value)
{
    return reinterpret(b, type, value, &(uint32_t){MOST_COPIED_PARTS});
}

Id build_convert(Builder *b, Id type, Id value, bool is_signed)
{
    Module *m = b->m;
    Id from = ir_type_of(m, value);
    uint32_t width = ir_scalar_width(m, type), lanes = ir_lane_count(m, type);
    if (width * lanes == ir_scalar_width(m, from) * ir_lane_count(m, from))
        return build_reinterpret(b, type, value);
    if (!ir_scalar_width(m, from)) {
        Id one = ir_const_splat(m, type, is_signed ? UINT64_MAX : 1);
        Id zero = ir_const_splat(m, type, 0);
        return build(b, OpSelect, type, WORDS(value, one, zero));
    }
    if (!width)
        return build(b, OpINotEqual, type, WORDS(value, ir_const_splat(m, from, 0)));
    if (ir_op(m, ir_scalar_type(m, type)) == OpTypeFloat)
        return build(b, OpFConvert, type, WORDS(value));
    if (is_signed)
        return build(b, OpSConvert, type, WORDS(value));
    Id unsigned_type = ir_type_vector(m, ir_type_int(m, width, false), lanes);
    return build_reinterpret(b, type, build(b, OpUConvert, unsigned_type, WORDS(value)));
}
