#include "spirv/evaluate/ranges.h"

enum {
    UNSIGNED,
    SIGNED
};

static uint64_t sign_bit(uint32_t width)
{
    return low_bits(width) ^ low_bits(width) >> 1;
}

/* The highest bit that is set, and all below it. */
static uint64_t smear_down(uint64_t bits)
{
    for (uint32_t step = 1; step < 64; step *= 2)
        bits |= bits >> step;
    return bits;
}

/* The bits below the lowest that is clear. */
static uint64_t trailing_run(uint64_t bits)
{
    return bits & ~(bits + 1);
}

static void narrow(Interval *interval, uint64_t low, uint64_t high)
{
    *interval = (Interval){MAX(interval->low, low), MIN(interval->high, high)};
}

static void narrow_by_other_view(Range *r, int view)
{
    uint64_t sign = sign_bit(r->width);
    Interval other = r->as[!view];
    if (!((other.low ^ other.high) & sign))
        narrow(&r->as[view], other.low ^ sign, other.high ^ sign);
}

/* One unknown bit leaves two values, of which the bounds may rule one out. */
static void choose_between_two(Range *r)
{
    uint64_t unknown = low_bits(r->width) & ~(r->zeros | r->ones);
    Interval *bounds = &r->as[UNSIGNED];
    if (!unknown || unknown & (unknown - 1))
        return;
    if (bounds->low > r->ones)
        narrow(bounds, r->ones | unknown, UINT64_MAX);
    else if (bounds->high < (r->ones | unknown))
        narrow(bounds, 0, r->ones);
    narrow_by_other_view(r, SIGNED);
}

/* Lets the bits and the two intervals learn from each other. */
static Range tightened(Range r)
{
    uint64_t all = low_bits(r.width), sign = sign_bit(r.width);
    r.zeros &= all;
    r.ones &= all;
    narrow(&r.as[UNSIGNED], r.ones, all & ~r.zeros);
    narrow(&r.as[SIGNED], (r.ones & ~sign) | (r.zeros & sign),
           all & ~((r.zeros & ~sign) | (r.ones & sign)));
    narrow_by_other_view(&r, SIGNED);
    narrow_by_other_view(&r, UNSIGNED);
    choose_between_two(&r);
    uint64_t low = r.as[UNSIGNED].low, shared = all & ~smear_down(low ^ r.as[UNSIGNED].high);
    r.ones |= shared & low;
    r.zeros |= shared & ~low;
    return r;
}

static bool is_empty(const Range *r)
{
    return r->zeros & r->ones || r->as[UNSIGNED].low > r->as[UNSIGNED].high ||
           r->as[SIGNED].low > r->as[SIGNED].high;
}

Range range_unknown(uint32_t width)
{
    return (Range){0, 0, {{0, low_bits(width)}, {0, low_bits(width)}}, width};
}

Range range_exactly(uint32_t width, uint64_t bits)
{
    uint64_t x = bits & low_bits(width), flipped = x ^ sign_bit(width);
    return (Range){low_bits(width) & ~x, x, {{x, x}, {flipped, flipped}}, width};
}

static Range with_bits(uint32_t width, uint64_t zeros, uint64_t ones)
{
    Range r = range_unknown(width);
    r.zeros = zeros;
    r.ones = ones;
    return r;
}

static Range within(uint32_t width, int view, uint64_t low, uint64_t high)
{
    Range r = range_unknown(width);
    r.as[view] = (Interval){low, high};
    return tightened(r);
}

Range range_between(uint32_t width, uint64_t low, uint64_t high)
{
    return within(width, UNSIGNED, low, high);
}

static int64_t least(const Range *r)
{
    return sign_extend(r->as[SIGNED].low ^ sign_bit(r->width), r->width);
}

static int64_t most(const Range *r)
{
    return sign_extend(r->as[SIGNED].high ^ sign_bit(r->width), r->width);
}

/* Does nothing unless both fit the width. */
static void bound_signed(Range *r, int64_t low, int64_t high)
{
    uint64_t all = low_bits(r->width), sign = sign_bit(r->width);
    if (sign_extend((uint64_t)low, r->width) == low &&
        sign_extend((uint64_t)high, r->width) == high)
        narrow(&r->as[SIGNED], ((uint64_t)low ^ sign) & all, ((uint64_t)high ^ sign) & all);
}

static Range between_signed(uint32_t width, int64_t low, int64_t high)
{
    Range r = range_unknown(width);
    bound_signed(&r, low, high);
    return tightened(r);
}

bool range_has(const Range *range, uint64_t bits)
{
    Range one = range_exactly(range->width, bits);
    return range_covers(range, &one);
}

bool range_covers(const Range *outer, const Range *inner)
{
    for (int view = UNSIGNED; view <= SIGNED; view++)
        if (inner->as[view].low < outer->as[view].low ||
            inner->as[view].high > outer->as[view].high)
            return false;
    return !(outer->zeros & ~inner->zeros) && !(outer->ones & ~inner->ones);
}

static uint32_t count_bits(uint64_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

bool range_has_at_most(const Range *range, uint32_t count)
{
    uint32_t free_bits = range->width - count_bits(range->zeros | range->ones);
    if (free_bits < 32 && 1u << free_bits <= count)
        return true;
    /* Known low bits space the values out. */
    uint64_t spacing = trailing_run(range->zeros | range->ones) + 1;
    return (range->as[UNSIGNED].high - range->as[UNSIGNED].low) / MAX(spacing, 1) < count ||
           (range->as[SIGNED].high - range->as[SIGNED].low) / MAX(spacing, 1) < count;
}

Range range_join(const Range *a, const Range *b)
{
    Range r = with_bits(a->width, a->zeros & b->zeros, a->ones & b->ones);
    for (int view = UNSIGNED; view <= SIGNED; view++)
        r.as[view] = (Interval){MIN(a->as[view].low, b->as[view].low),
                                MAX(a->as[view].high, b->as[view].high)};
    return r;
}

Range range_widen(const Range *before, const Range *next)
{
    Range r = range_join(before, next);
    /* A carry would climb through the zeros above a bit that has changed. */
    r.zeros &= trailing_run(~((before->zeros ^ r.zeros) | (before->ones ^ r.ones)));
    for (int view = UNSIGNED; view <= SIGNED; view++) {
        if (r.as[view].low != before->as[view].low)
            r.as[view].low = 0;
        if (r.as[view].high != before->as[view].high)
            r.as[view].high = low_bits(r.width);
    }
    return tightened(r);
}

/* Comparisons */

typedef struct Comparison {
    uint16_t negated, swapped;
    uint8_t view;
    bool is_less, or_equal; /* of an ordering, if it is written with < */
} Comparison;

static const Comparison *comparison_of(uint32_t op)
{
    static const Comparison table[] = {
        {OpINotEqual, OpIEqual, UNSIGNED, false, true},
        {OpIEqual, OpINotEqual, UNSIGNED, false, false},
        {OpULessThanEqual, OpULessThan, UNSIGNED, false, false},
        {OpSLessThanEqual, OpSLessThan, SIGNED, false, false},
        {OpULessThan, OpULessThanEqual, UNSIGNED, false, true},
        {OpSLessThan, OpSLessThanEqual, SIGNED, false, true},
        {OpUGreaterThanEqual, OpUGreaterThan, UNSIGNED, true, false},
        {OpSGreaterThanEqual, OpSGreaterThan, SIGNED, true, false},
        {OpUGreaterThan, OpUGreaterThanEqual, UNSIGNED, true, true},
        {OpSGreaterThan, OpSGreaterThanEqual, SIGNED, true, true},
    };
    assert(op_compares_integers(op));
    return &table[op - OpIEqual];
}

uint32_t comparison_negated(uint32_t op)
{
    return comparison_of(op)->negated;
}

uint32_t comparison_swapped(uint32_t op)
{
    return comparison_of(op)->swapped;
}

static void exclude_end(Interval *interval, uint64_t value)
{
    if (interval->low == interval->high)
        return;
    if (interval->low == value)
        interval->low++;
    else if (interval->high == value)
        interval->high--;
}

/* Keeps the part of `x` for which `x op y` may hold. False if there is none. */
static bool keep_where(Range *x, uint32_t op, const Range *y)
{
    const Comparison *c = comparison_of(op);
    uint64_t all = low_bits(x->width);
    Interval other = y->as[c->view];
    if (op == OpIEqual) {
        x->zeros |= y->zeros;
        x->ones |= y->ones;
        for (int view = UNSIGNED; view <= SIGNED; view++)
            narrow(&x->as[view], y->as[view].low, y->as[view].high);
    } else if (op == OpINotEqual) {
        if (!range_is_exact(y))
            return true;
        if (range_is_exact(x))
            return x->as[UNSIGNED].low != other.low;
        exclude_end(&x->as[UNSIGNED], other.low);
        exclude_end(&x->as[SIGNED], other.low ^ sign_bit(x->width));
    } else if (!c->or_equal && (c->is_less ? other.high == 0 : other.low == all)) {
        return false;
    } else if (c->is_less) {
        narrow(&x->as[c->view], 0, other.high - !c->or_equal);
    } else {
        narrow(&x->as[c->view], other.low + !c->or_equal, all);
    }
    if (is_empty(x))
        return false;
    *x = tightened(*x);
    return !is_empty(x);
}

Range range_where(const Range *x, uint32_t op, const Range *y)
{
    Range part = *x;
    return x->width == y->width && keep_where(&part, op, y) ? part : *x;
}

Range range_where_masked(const Range *x, uint64_t mask, uint32_t op, const Range *y)
{
    Range masked = tightened(with_bits(x->width, x->zeros | ~mask, x->ones & mask));
    masked = range_where(&masked, op, y);
    Range learnt = with_bits(x->width, masked.zeros & mask, masked.ones & mask);
    return range_where(x, OpIEqual, &learnt);
}

static Range compare(uint32_t op, const Range *x, const Range *y)
{
    Range holds = *x, fails = *x;
    if (!keep_where(&holds, op, y))
        return range_exactly(1, false);
    return keep_where(&fails, comparison_negated(op), y) ? range_unknown(1)
                                                         : range_exactly(1, true);
}

/* Operations */

static Range complement(const Range *x)
{
    uint64_t all = low_bits(x->width);
    Range r = with_bits(x->width, x->ones, x->zeros);
    for (int view = UNSIGNED; view <= SIGNED; view++)
        r.as[view] = (Interval){all - x->as[view].high, all - x->as[view].low};
    return r;
}

static Range bitwise_and(const Range *x, const Range *y)
{
    Range r = with_bits(x->width, x->zeros | y->zeros, x->ones & y->ones);
    r.as[UNSIGNED].high = MIN(x->as[UNSIGNED].high, y->as[UNSIGNED].high);
    return tightened(r);
}

static Range bitwise_or(const Range *x, const Range *y)
{
    Range not_x = complement(x), not_y = complement(y), neither = bitwise_and(&not_x, &not_y);
    return complement(&neither);
}

static Range bitwise_xor(const Range *x, const Range *y)
{
    return tightened(with_bits(x->width, (x->zeros & y->zeros) | (x->ones & y->ones),
                               (x->zeros & y->ones) | (x->ones & y->zeros)));
}

static Range add(const Range *x, const Range *y)
{
    /* A carry is known where the least and the greatest sum agree on it. */
    uint64_t all = low_bits(x->width), low = x->ones + y->ones, high = ~x->zeros + ~y->zeros;
    uint64_t carries_differ = (low ^ x->ones ^ y->ones) ^ (high ^ x->zeros ^ y->zeros);
    uint64_t known = (x->zeros | x->ones) & (y->zeros | y->ones) & ~carries_differ;
    Range r = with_bits(x->width, known & ~low, known & low);
    for (int view = UNSIGNED; view <= SIGNED; view++) {
        Interval a = x->as[view], b = y->as[view];
        uint64_t first = (a.low + b.low + (view == SIGNED ? sign_bit(r.width) : 0)) & all;
        uint64_t room = all - first;
        if (a.high - a.low <= room && b.high - b.low <= room - (a.high - a.low))
            r.as[view] = (Interval){first, first + (a.high - a.low) + (b.high - b.low)};
    }
    return tightened(r);
}

static Range subtract(const Range *x, const Range *y)
{
    Range not_x = complement(x), sum = add(&not_x, y);
    return complement(&sum);
}

static bool is_small(const Range *x)
{
    return least(x) >= INT32_MIN && most(x) <= INT32_MAX;
}

static Range multiply(const Range *x, const Range *y)
{
    uint64_t known = trailing_run((x->zeros | x->ones) & (y->zeros | y->ones));
    uint64_t zeros = (trailing_run(x->zeros) + 1) * (trailing_run(y->zeros) + 1) - 1;
    uint64_t low = x->ones * y->ones;
    Range r = with_bits(x->width, zeros | (known & ~low), known & low);
    Interval a = x->as[UNSIGNED], b = y->as[UNSIGNED];
    if (!a.high || b.high <= low_bits(r.width) / a.high)
        r.as[UNSIGNED] = (Interval){a.low * b.low, a.high * b.high};
    if (is_small(x) && is_small(y)) {
        int64_t p = least(x) * least(y), q = least(x) * most(y);
        int64_t s = most(x) * least(y), t = most(x) * most(y);
        bound_signed(&r, MIN(MIN(p, q), MIN(s, t)), MAX(MAX(p, q), MAX(s, t)));
    }
    return tightened(r);
}

static Range divide(uint32_t op, const Range *x, const Range *y)
{
    Interval a = x->as[UNSIGNED], b = y->as[UNSIGNED];
    bool is_signed = op != OpUDiv && op != OpUMod;
    if (!b.low || (is_signed && least(y) <= 0))
        return range_unknown(x->width);
    if (op == OpSDiv)
        return between_signed(x->width, MIN(least(x) / least(y), least(x) / most(y)),
                              MAX(most(x) / least(y), most(x) / most(y)));
    if (op == OpUDiv)
        return range_between(x->width, a.low / b.high, a.high / b.low);
    if (is_signed && least(x) < 0)
        return range_unknown(x->width); /* Vulkan leaves that remainder undefined */
    if (a.high < b.low)
        return *x;
    uint64_t kept = trailing_run(y->zeros); /* by taking away any multiple of y */
    Range r = with_bits(x->width, x->zeros & kept, x->ones & kept);
    r.as[UNSIGNED].high = MIN(a.high, b.high - 1);
    return tightened(r);
}

static Range shift_left(const Range *x, Interval by)
{
    Range factor = range_between(x->width, UINT64_C(1) << by.low, UINT64_C(1) << by.high);
    factor.zeros |= low_bits((uint32_t)by.low);
    Range r = multiply(x, &factor);
    if (by.low == by.high) {
        r.zeros |= x->zeros << by.low;
        r.ones |= x->ones << by.low;
    }
    return tightened(r);
}

static uint64_t shift_with_sign(uint64_t bits, uint64_t by, uint32_t width)
{
    return bits >> by | (bits & sign_bit(width) ? ~(low_bits(width) >> by) : 0);
}

static Range shift_right(const Range *x, Interval by, int view)
{
    uint32_t width = x->width;
    Range r = range_unknown(width);
    if (view == UNSIGNED) {
        r.as[view] = (Interval){x->as[view].low >> by.high, x->as[view].high >> by.low};
    } else {
        uint64_t low = (uint64_t)least(x), high = (uint64_t)most(x);
        bound_signed(&r, (int64_t)shift_with_sign(low, least(x) < 0 ? by.low : by.high, 64),
                     (int64_t)shift_with_sign(high, most(x) < 0 ? by.high : by.low, 64));
    }
    if (by.low == by.high) {
        r.zeros = view == SIGNED ? shift_with_sign(x->zeros, by.low, width) : x->zeros >> by.low;
        r.ones = view == SIGNED ? shift_with_sign(x->ones, by.low, width) : x->ones >> by.low;
    }
    return tightened(r);
}

static Range shift(uint32_t op, const Range *x, const Range *amount)
{
    Interval by = amount->as[UNSIGNED];
    if (by.high >= x->width)
        return range_unknown(x->width);
    return op == OpShiftLeftLogical
               ? shift_left(x, by)
               : shift_right(x, by, op == OpShiftRightArithmetic ? SIGNED : UNSIGNED);
}

static Range convert(const Range *x, uint32_t width, int view)
{
    Range r = with_bits(width, x->zeros, x->ones);
    if (view == SIGNED || width < x->width)
        bound_signed(&r, least(x), most(x));
    if ((view == UNSIGNED || width < x->width) && x->as[UNSIGNED].high <= low_bits(width))
        r.as[UNSIGNED] = x->as[UNSIGNED];
    return tightened(r);
}

/* `field` has the offset and the count. */
static bool field_fits(const Range *field, uint32_t width)
{
    uint64_t offset = field[0].as[UNSIGNED].high, count = field[1].as[UNSIGNED].high;
    return offset < width && count <= width - offset;
}

static Range extract_field(const Range *x, const Range *field, int view)
{
    uint32_t count = (uint32_t)field[1].as[UNSIGNED].high;
    if (!field_fits(field, x->width) || !count)
        return range_unknown(x->width);
    Range moved = shift_right(x, field[0].as[UNSIGNED], UNSIGNED);
    Range bits =
        range_is_exact(&field[1]) ? convert(&moved, count, UNSIGNED) : range_unknown(count);
    return convert(&bits, x->width, view);
}

static Range insert_field(const Range *x, const Range *part, const Range *field)
{
    if (!field_fits(field, x->width) || !range_is_exact(&field[0]) || !range_is_exact(&field[1]))
        return range_unknown(x->width);
    uint64_t offset = field[0].ones, mask = low_bits((uint32_t)field[1].ones) << offset;
    return tightened(with_bits(x->width, (x->zeros & ~mask) | (part->zeros << offset & mask),
                               (x->ones & ~mask) | (part->ones << offset & mask)));
}

uint32_t range_core_operands(uint32_t op)
{
    switch (op) {
    case OpUConvert:
    case OpSConvert:
    case OpSNegate:
    case OpNot:
    case OpLogicalNot:
    case OpBitCount: return 1;
    case OpIAdd:
    case OpISub:
    case OpIMul:
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod:
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic:
    case OpBitwiseAnd:
    case OpBitwiseOr:
    case OpBitwiseXor:
    case OpLogicalAnd:
    case OpLogicalOr:
    case OpLogicalEqual:
    case OpLogicalNotEqual: return 2;
    case OpBitFieldUExtract:
    case OpBitFieldSExtract: return 3;
    case OpBitFieldInsert: return 4;
    default: return op_compares_integers(op) ? 2 : 0;
    }
}

/* Of two operands that have one width. */
static Range combine(uint32_t op, const Range *x, const Range *y)
{
    switch (op) {
    case OpIAdd: return add(x, y);
    case OpISub: return subtract(x, y);
    case OpIMul: return multiply(x, y);
    case OpBitwiseAnd:
    case OpLogicalAnd: return bitwise_and(x, y);
    case OpBitwiseOr:
    case OpLogicalOr: return bitwise_or(x, y);
    case OpBitwiseXor:
    case OpLogicalNotEqual: return bitwise_xor(x, y);
    case OpLogicalEqual: return compare(OpIEqual, x, y);
    default: return op_compares_integers(op) ? compare(op, x, y) : divide(op, x, y);
    }
}

static Range apply_core(uint32_t op, uint32_t width, const Range *x)
{
    Range zero = range_exactly(x->width, 0);
    switch (op) {
    case OpUConvert: return convert(x, width, UNSIGNED);
    case OpSConvert: return convert(x, width, SIGNED);
    case OpSNegate: return subtract(&zero, x);
    case OpNot:
    case OpLogicalNot: return complement(x);
    case OpBitCount:
        return x->width > low_bits(width)
                   ? range_unknown(width)
                   : range_between(width, count_bits(x->ones), x->width - count_bits(x->zeros));
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic: return shift(op, x, &x[1]);
    case OpBitFieldUExtract: return extract_field(x, &x[1], UNSIGNED);
    case OpBitFieldSExtract: return extract_field(x, &x[1], SIGNED);
    case OpBitFieldInsert: return insert_field(x, &x[1], &x[2]);
    default: return x[0].width == x[1].width ? combine(op, x, &x[1]) : range_unknown(width);
    }
}

/* The widths differ only in a module that is not valid. */
static Range of_width(Range r, uint32_t width)
{
    return r.width == width && !is_empty(&r) ? r : range_unknown(width);
}

Range range_of_core(uint32_t op, uint32_t width, const Range *operands)
{
    return of_width(apply_core(op, width, operands), width);
}

static Range extreme(const Range *x, const Range *y, int view, bool is_max)
{
    Interval a = x->as[view], b = y->as[view];
    Range r = range_join(x, y);
    if (is_max)
        r.as[view].low = MAX(a.low, b.low);
    else
        r.as[view].high = MIN(a.high, b.high);
    return tightened(r);
}

static Range clamp(const Range *x, int view)
{
    if (x[1].as[view].high > x[2].as[view].low)
        return range_unknown(x->width);
    Range raised = extreme(x, &x[1], view, true);
    return extreme(&raised, &x[2], view, false);
}

static Range magnitude(const Range *x)
{
    uint64_t below = least(x) < 0 ? 0 - (uint64_t)least(x) : 0;
    return least(x) >= 0 ? *x : range_between(x->width, 0, MAX(below, (uint64_t)MAX(most(x), 0)));
}

uint32_t range_glsl_operands(uint32_t op)
{
    switch (op) {
    case GlslSAbs:
    case GlslSSign:
    case GlslFindILsb:
    case GlslFindSMsb:
    case GlslFindUMsb: return 1;
    case GlslUMin:
    case GlslSMin:
    case GlslUMax:
    case GlslSMax: return 2;
    case GlslUClamp:
    case GlslSClamp: return 3;
    default: return 0;
    }
}

static Range apply_glsl(uint32_t op, uint32_t width, const Range *x)
{
    switch (op) {
    case GlslSAbs: return magnitude(x);
    case GlslSSign:
        return between_signed(width, (least(x) > 0) - (least(x) < 0),
                              (most(x) > 0) - (most(x) < 0));
    case GlslUMin:
    case GlslUMax: return extreme(x, &x[1], UNSIGNED, op == GlslUMax);
    case GlslSMin:
    case GlslSMax: return extreme(x, &x[1], SIGNED, op == GlslSMax);
    case GlslUClamp: return clamp(x, UNSIGNED);
    case GlslSClamp: return clamp(x, SIGNED);
    case GlslFindSMsb: return between_signed(width, -1, (int64_t)x->width - 1);
    default:
        return between_signed(width, x->as[UNSIGNED].low ? 0 : -1,
                              (int64_t)count_bits(smear_down(x->as[UNSIGNED].high)) - 1);
    }
}

Range range_of_glsl(uint32_t op, uint32_t width, const Range *operands)
{
    return of_width(apply_glsl(op, width, operands), width);
}
