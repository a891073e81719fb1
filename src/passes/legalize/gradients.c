#include "passes/legalize/gradients.h"

#include "edit/convert.h"

typedef struct Sampling {
    uint32_t implicit, explicit;
    bool compares, projects;
} Sampling;

static const Sampling samplings[] = {
    {OpImageSampleImplicitLod, OpImageSampleExplicitLod, false, false},
    {OpImageSampleDrefImplicitLod, OpImageSampleDrefExplicitLod, true, false},
    {OpImageSampleProjImplicitLod, OpImageSampleProjExplicitLod, false, true},
    {OpImageSampleProjDrefImplicitLod, OpImageSampleProjDrefExplicitLod, true, true},
    {OpImageSparseSampleImplicitLod, OpImageSparseSampleExplicitLod, false, false},
    {OpImageSparseSampleDrefImplicitLod, OpImageSparseSampleDrefExplicitLod, true, false}};

/* Derivatives are of 32-bit floats. */
static Id widen(Builder *b, Id value)
{
    return build_convert(b, ir_type_float(b->m, 32), value, false);
}

/* The coordinate without its layer, after any projection. */
static Id position_in_layer(Builder *b, const Inst *sample, bool projects)
{
    Module *m = b->m;
    Id image = ir_as_sampled_type(m, ir_type_of(m, sample->args[0]))->image;
    uint32_t dim = ir_as_image_type(m, image)->dim;
    uint32_t count = dim == Dim1D ? 1 : dim == Dim3D || dim == DimCube ? 3 : 2;
    Id coordinate = sample->args[1], lanes[3];
    if (ir_lanes_of(m, coordinate) == count && ir_scalar_width(m, ir_type_of(m, coordinate)) == 32)
        return coordinate;
    Id divisor = projects ? widen(b, build_lane(b, coordinate, count)) : 0;
    for (uint32_t i = 0; i < count; i++) {
        lanes[i] = widen(b, build_lane(b, coordinate, i));
        if (divisor)
            lanes[i] = build_binary(b, OpFDiv, lanes[i], divisor);
    }
    return build_vector(b, lanes, count);
}

static Id build_gradient(Builder *b, uint32_t op, Id position, Id scale)
{
    Id gradient = build_unary(b, op, position);
    uint32_t multiply = ir_lanes_of(b->m, position) > 1 ? OpVectorTimesScalar : OpFMul;
    return scale ? build_binary(b, multiply, gradient, scale) : gradient;
}

static void rewrite_sample(Module *m, Id id, const Sampling *sampling)
{
    const Inst *inst = ir_inst(m, id);
    Builder b = builder_before(m, id);
    uint32_t at = 2u + sampling->compares, mask = ir_arg(m, id, at);
    uint32_t rest = MIN(at + 1, inst->count);
    Id position = position_in_layer(&b, inst, sampling->projects), scale = 0;
    if (mask & ImageOperandsBiasMask) { /* each level more doubles the gradients */
        Id bias = widen(&b, inst->args[rest++]);
        scale = build_glsl(&b, GlslExp2, ir_type_of(m, bias), WORDS(bias));
    }
    Id dx = build_gradient(&b, OpDPdx, position, scale);
    Id dy = build_gradient(&b, OpDPdy, position, scale);

    WordVec args = {0};
    words_append(m->arena, &args, inst->args, at);
    words_append(m->arena, &args,
                 WORDS((mask & ~(uint32_t)ImageOperandsBiasMask) | ImageOperandsGradMask, dx, dy));
    words_append(m->arena, &args, inst->args + rest, inst->count - rest);
    ir_rewrite(m, id, sampling->explicit, args.data, args.count);
}

void make_gradients_explicit(Module *m, Id id)
{
    for (const Sampling *s = samplings; s != samplings + COUNT_OF(samplings); s++)
        if (s->implicit == ir_op(m, id) &&
            ir_op(m, ir_type_of(m, ir_arg(m, id, 0))) == OpTypeSampledImage)
            rewrite_sample(m, id, s);
}
