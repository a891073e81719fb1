/* QCOM's image processing, whose textures are decorated for it and serve nothing else. */
#include "validate/rules/rules.h"

/* The load that an image or a sampler comes from; zero if it is something else. */
static Id load_behind(const Validator *v, Id value, bool of_sampler)
{
    const Inst *inst = ir_inst(v->m, value);
    if (inst->op == OpSampledImage)
        value = of_sampler ? as_sampled_image(inst)->sampler : as_sampled_image(inst)->image;
    return ir_op(v->m, value) == OpLoad ? value : 0;
}

static Id variable_behind(const Validator *v, Id load)
{
    return load ? note_of(v, as_load(ir_inst(v->m, load))->pointer)->root : 0;
}

static void expect_decorated(Validator *v, uint32_t index, uint32_t decoration)
{
    Id load = load_behind(v, v->inst->args[index], decoration == DecorationBlockMatchSamplerQCOM);
    Id variable = variable_behind(v, load);
    /* For an element of an array, the access chain may have the decoration. */
    require(v,
            v->rules->before_legalization ||
                (load && (!variable || ir_has_decoration(v->m, variable, decoration) ||
                          ir_has_decoration(v->m, ir_as_load(v->m, load)->pointer, decoration))),
            "operand %u must be loaded from a variable that is decorated %s", index + 1,
            grammar_enumerant_name(OPERAND_DECORATION, decoration));
}

static void check_other_use(Validator *v)
{
    Id variable = variable_behind(v, load_behind(v, v->inst->args[0], false));
    if (!variable)
        return;
    uint32_t op = v->inst->op;
    require(v,
            !ir_has_decoration(v->m, variable, DecorationWeightTextureQCOM) &&
                !ir_has_decoration(v->m, variable, DecorationBlockMatchTextureQCOM),
            "a texture for weights or block matching cannot be used this way");
    require(v,
            op < OpImageQueryFormat || op > OpImageQuerySamples ||
                ir_storage_of(v->m, variable) != StorageClassTileAttachmentQCOM,
            "a tile attachment cannot be queried");
}

void check_image_processing(Validator *v)
{
    switch (v->inst->op) {
    case OpImageSampleWeightedQCOM: expect_decorated(v, 2, DecorationWeightTextureQCOM); break;
    case OpImageBlockMatchWindowSSDQCOM:
    case OpImageBlockMatchWindowSADQCOM:
        expect_decorated(v, 0, DecorationBlockMatchSamplerQCOM);
        expect_decorated(v, 2, DecorationBlockMatchSamplerQCOM);
        /* fall through */
    case OpImageBlockMatchSSDQCOM:
    case OpImageBlockMatchSADQCOM:
    case OpImageBlockMatchGatherSSDQCOM:
    case OpImageBlockMatchGatherSADQCOM:
        expect_decorated(v, 0, DecorationBlockMatchTextureQCOM);
        expect_decorated(v, 2, DecorationBlockMatchTextureQCOM);
        break;
    case OpSampledImage:
    case OpImage: break;
    default:
        if (v->inst->count)
            check_other_use(v);
    }
}
