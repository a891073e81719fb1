/* The instructions that combine components, or have two results. One undefined scalar among the
 * operands makes the whole result undefined. */
#include "machine.h"

#include <math.h>

enum {
    MOST_CELLS = 16
};

typedef struct Operand {
    const Definition *type;
    const Cell *cells;
    uint32_t count, rows;
    double reals[MOST_CELLS];
} Operand;

typedef struct Operation {
    Machine *m;
    const Definition *type;
    uint32_t lane;
    Operand a, b;
    Cell *result;
} Operation;

static void put_real(const Operation *o, uint32_t at, double value)
{
    o->result[at].bits = real_bits(o->m, value, o->type->width ? o->type->width : o->a.type->width);
}

static double dot(const double *a, const double *b, uint32_t count)
{
    double sum = a[0] * b[0];
    for (uint32_t i = 1; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* `a` is taken as a matrix of so many `rows`, and `b` as one that fits it. */
static void multiply(const Operation *o, uint32_t rows)
{
    uint32_t inner = o->a.count / MAX(rows, 1);
    for (uint32_t at = 0; at < o->type->cell_count; at++) {
        double row[MOST_CELLS] = {0};
        for (uint32_t i = 0; i < inner; i++)
            row[i] = o->a.reals[i * rows + at % rows];
        put_real(o, at, dot(row, o->b.reals + at / rows * inner, inner));
    }
}

static void run_extended_integer(const Operation *o, uint32_t op)
{
    uint32_t width = o->a.type->width;
    if (width != 32)
        fault(o->m, "unsupported: %s of %u bits", op_name(op), width);
    for (uint32_t i = 0; i < o->a.count; i++) {
        uint64_t a = o->a.cells[i].bits, b = o->b.cells[i].bits;
        uint64_t wide = op == OpIAddCarry ? a + b : op == OpISubBorrow ? a - b : a * b;
        o->result[i].bits = wide & UINT32_MAX;
        o->result[o->a.count + i].bits = op == OpISubBorrow ? a < b : wide >> 32;
    }
}

static bool run_core(const Operation *o, uint32_t op)
{
    switch (op) {
    case OpDot:
    case OpVectorTimesMatrix: multiply(o, 1); return true;
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix:
    case OpOuterProduct: multiply(o, o->a.rows); return true;
    case OpAny:
    case OpAll:
        o->result->bits = op == OpAll;
        for (uint32_t i = 0; i < o->a.count; i++)
            if (o->a.cells[i].bits == (op == OpAny))
                o->result->bits = op == OpAny;
        return true;
    default: run_extended_integer(o, op); return true;
    }
}

/* Modf and Frexp, whose second result goes through a pointer or into a struct. */
static void take_apart(const Operation *o, uint32_t op)
{
    Cell seconds[MOST_CELLS];
    for (uint32_t i = 0; i < o->a.count; i++) {
        double whole = 0;
        int exponent = 0;
        bool is_modf = op == GlslModf || op == GlslModfStruct;
        put_real(o, i, is_modf ? modf(o->a.reals[i], &whole) : frexp(o->a.reals[i], &exponent));
        seconds[i].bits = is_modf ? real_bits(o->m, whole, o->a.type->width) : (uint32_t)exponent;
        seconds[i].is_undefined = o->result->is_undefined;
    }
    if (o->b.cells)
        memory_write(o->m, *o->b.cells, o->lane, pointee_of(o->m, o->b.type), seconds);
    else
        memcpy(o->result + o->a.count, seconds, o->a.count * sizeof *seconds);
}

static void pack(const Operation *o, bool is_half)
{
    uint32_t width = 32 / MAX(o->a.count, 1);
    for (uint32_t i = 0; i < o->a.count; i++) {
        double scaled = fmin(fmax(o->a.reals[i], 0), 1) * (double)low_bits(width);
        uint64_t bits = is_half ? real_bits(o->m, o->a.reals[i], 16) : (uint64_t)nearbyint(scaled);
        o->result->bits |= bits << i * width;
    }
}

static void unpack(const Operation *o)
{
    uint32_t width = 32 / o->type->length;
    for (uint32_t i = 0; i < o->type->length; i++)
        put_real(o, i,
                 (double)(o->a.cells->bits >> i * width & low_bits(width)) /
                     (double)low_bits(width));
}

static bool run_glsl(const Operation *o, uint32_t op)
{
    const double *a = o->a.reals, *b = o->b.reals;
    uint32_t count = o->a.count;
    double gap[MOST_CELLS], determinant = a[0] * a[3] - a[1] * a[2];
    for (uint32_t i = 0; i < MOST_CELLS; i++)
        gap[i] = a[i] - b[i];
    switch (op) {
    case GlslLength:
    case GlslDistance: put_real(o, 0, sqrt(dot(gap, gap, count))); return true;
    case GlslNormalize:
        for (uint32_t i = 0; i < count; i++)
            put_real(o, i, a[i] / sqrt(dot(a, a, count)));
        return true;
    case GlslReflect:
        for (uint32_t i = 0; i < count; i++)
            put_real(o, i, a[i] - 2 * dot(a, b, count) * b[i]);
        return true;
    case GlslCross:
        for (uint32_t i = 0; i < 3; i++)
            put_real(o, i, a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
        return true;
    case GlslDeterminant: put_real(o, 0, determinant); return count == 4;
    case GlslMatrixInverse:
        for (uint32_t i = 0; i < 4; i++)
            put_real(o, i, (i % 3 ? -a[i] : a[3 - i]) / determinant);
        return count == 4;
    case GlslModf:
    case GlslModfStruct:
    case GlslFrexp:
    case GlslFrexpStruct: take_apart(o, op); return true;
    case GlslPackUnorm4x8:
    case GlslPackUnorm2x16:
    case GlslPackHalf2x16: pack(o, op == GlslPackHalf2x16); return true;
    case GlslUnpackUnorm4x8:
    case GlslUnpackUnorm2x16: unpack(o); return true;
    default: return false;
    }
}

static bool read_operand(const Machine *m, Id id, uint32_t lane, Operand *operand)
{
    bool is_undefined = false;
    operand->type = m->ids[id].type;
    operand->cells = cells_of(m, id, lane);
    operand->count = operand->rows = operand->type->cell_count;
    if (operand->type->instruction->op == OpTypeMatrix)
        operand->rows /= operand->type->length;
    for (uint32_t i = 0; i < operand->count; i++) {
        operand->reals[i] = real_of(m, operand->cells[i].bits, operand->type->width);
        is_undefined |= operand->cells[i].is_undefined;
    }
    return is_undefined;
}

bool run_geometry(Machine *m, const Instruction *inst, Lanes lanes)
{
    uint32_t op = inst->op, first = op == OpExtInst ? 2 : 0;
    bool is_product = op >= OpVectorTimesMatrix && op <= OpUMulExtended;
    if (!first && !is_product && op != OpAny && op != OpAll)
        return false;
    for_lanes(lane, lanes) {
        Operation o = {m, &m->ids[inst->type], lane, .result = cells_of(m, inst->id, lane)};
        bool is_undefined = read_operand(m, inst->args[first], lane, &o.a);
        if (first + 1 < inst->count)
            is_undefined |= read_operand(m, inst->args[first + 1], lane, &o.b);
        for (uint32_t i = 0; i < o.type->cell_count; i++)
            o.result[i] = (Cell){.is_undefined = is_undefined};
        if (!(first ? run_glsl(&o, inst->args[1]) : run_core(&o, op)))
            return false;
    }
    return true;
}
