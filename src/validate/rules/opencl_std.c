/* The result and operand types of OpenCL.std. Most instructions have operands of the result's
 * type, so only the others have a form. */
#include "validate/rules/forms.h"

/* clang-format off */
enum {
    ClFract = 30, ClFrexp, ClIlogb = 33, ClLdexp, ClLgammaR = 36, ClModf = 45, ClNan, ClPown = 49,
    ClRemquo = 52, ClRootn = 54, ClSincos = 58,
    ClCross = 104, ClDistance, ClLength, ClNormalize, ClFastDistance, ClFastLength, ClFastNormalize,
    FIRST_ON_INTEGERS = 141, ClUUpsample = 164, ClSUpsample,
    ClSMad24 = 167, ClUMad24, ClSMul24, ClUMul24,
    ClVloadn, ClVstoren, ClVloadHalf, ClVloadHalfn, ClVstoreHalf, ClVstoreHalfR, ClVstoreHalfn,
    ClVstoreHalfnR, ClVloadaHalfn, ClVstoreaHalfn, ClVstoreaHalfnR,
    ClShuffle, ClShuffle2, ClPrintf, ClPrefetch, ClBitselect, ClSelect
};
/* clang-format on */

enum {
    FIRST = 2, /* the arg that holds the first operand */
    EXPONENTS = INTS | WIDTH_32 | RESULT_LANES,
    LIKE_RESULT = INTS | RESULT_LANES | RESULT_WIDTH,
    NUMBER_VECTOR = INT_VECTOR | FLOAT_VECTOR,
    WIDE = WIDTH_32 | WIDTH_64
};

static uint32_t number_of(const Validator *v)
{
    return as_ext_inst(v->inst)->number;
}

/* What the pointer at arg `index` points to; zero if it is untyped. */
static Id expect_storage(Validator *v, uint32_t index, bool writes)
{
    uint32_t storage_class = arg_storage(v, index);
    require(v,
            storage_class == StorageClassGeneric || storage_class == StorageClassCrossWorkgroup ||
                storage_class == StorageClassWorkgroup || storage_class == StorageClassFunction ||
                (storage_class == StorageClassUniformConstant && !writes),
            "the pointer cannot be into %s", storage_name(storage_class));
    return ir_pointee_type(v->m, arg_type(v, index));
}

static void check_float_output(Validator *v)
{
    Id pointee = expect_storage(v, FIRST + 1, true);
    require(v, !pointee || pointee == v->inst->type, "the pointer must point to the result's type");
}

static void check_int_output(Validator *v)
{
    Id pointee = expect_storage(v, v->inst->count - 1u, true);
    require(v, !pointee || (fits(v, pointee, INTS | WIDTH_32) && same_lanes(v, pointee, v->id)),
            "the pointer must point to as many 32-bit integers as the result has components");
}

static void check_geometric(Validator *v)
{
    uint32_t lanes = v->facts[v->inst->args[FIRST]].lanes, fewest = number_of(v) == ClCross ? 3 : 1;
    require(v, lanes >= fewest && lanes <= 4, "the operands must have %u to 4 components", fewest);
}

static void check_upsample(Validator *v)
{
    require(v, v->facts[v->id].width == 2 * v->facts[v->inst->args[FIRST]].width,
            "the operands must be half as wide as the result");
}

static void check_transfer(Validator *v)
{
    const Inst *inst = v->inst;
    bool stores = ir_op(v->m, inst->type) == OpTypeVoid;
    Id pointee = expect_storage(v, FIRST + 1 + stores, stores);
    if (number_of(v) > ClVstoren)
        require(v, !pointee || fits(v, pointee, FLOAT | WIDTH_16),
                "the pointer must point to a 16-bit float");
    else
        require(v, !pointee || pointee == component_of(v, stores ? arg_type(v, FIRST) : inst->type),
                "the pointer must point to the vector's component type");
    if (has_trait(v, v->id, FORM_VECTOR))
        require(v, inst->args[FIRST + 2] == v->facts[v->id].lanes,
                "n must be the result's number of components");
}

static void check_shuffle(Validator *v)
{
    uint32_t from = v->facts[v->inst->args[FIRST]].lanes, to = v->facts[v->id].lanes;
    require(v, !has_several(from) && !has_several(to),
            "the vectors must have 2, 4, 8 or 16 components");
}

static void check_printf(Validator *v)
{
    bool anywhere = ir_find_extension(v->m, "SPV_EXT_relaxed_printf_string_address_space");
    Id text = innermost_element(v->m, expect_storage(v, FIRST, false));
    require(v, anywhere || arg_storage(v, FIRST) == StorageClassUniformConstant,
            "the format must be in UniformConstant");
    require(v, !text || fits(v, text, INT | WIDTH_8), "the format must be made of 8-bit integers");
}

static void check_prefetch(Validator *v)
{
    Id pointee = ir_pointee_type(v->m, arg_type(v, FIRST));
    require(v,
            arg_storage(v, FIRST) == StorageClassCrossWorkgroup &&
                (!pointee || fits(v, pointee, NUMBERS)),
            "the pointer must point to numbers in CrossWorkgroup");
}

/* clang-format off */
static const Form forms[] = {
    {{ClFract, ClModf, ClSincos}, FLOATS, {SAME, POINTER}, check_float_output},
    {{ClFrexp, ClLgammaR}, FLOATS, {SAME, POINTER}, check_int_output},
    {{ClRemquo}, FLOATS, {SAME, SAME, POINTER}, check_int_output},
    {{ClIlogb}, INTS | WIDTH_32, {FLOATS | RESULT_LANES}, NULL},
    {{ClLdexp, ClPown, ClRootn}, FLOATS, {SAME, EXPONENTS}, NULL},
    {{ClNan}, FLOATS, {LIKE_RESULT}, NULL},
    {{ClCross, ClNormalize, ClFastNormalize}, FLOATS, {SAME, SAME}, check_geometric},
    {{ClDistance, ClLength, ClFastDistance, ClFastLength},
     FLOAT, {FLOATS | RESULT_COMPONENT, FLOATS | FIRST_TYPE}, check_geometric},
    {{ClUUpsample, ClSUpsample}, INTS, {INTS | RESULT_LANES, INTS | FIRST_TYPE}, check_upsample},
    {{ClSMad24, ClUMad24, ClSMul24, ClUMul24}, INTS | WIDTH_32, {SAME, LIKEWISE}, NULL},
    {{ClVloadn}, NUMBER_VECTOR, {SIZE, POINTER}, check_transfer},
    {{ClVloadHalf}, FLOAT, {SIZE, POINTER}, check_transfer},
    {{ClVloadHalfn, ClVloadaHalfn}, FLOAT_VECTOR, {SIZE, POINTER}, check_transfer},
    {{ClVstoren}, NOTHING, {NUMBER_VECTOR, SIZE, POINTER}, check_transfer},
    {{ClVstoreHalf, ClVstoreHalfR}, NOTHING, {FLOAT | WIDE, SIZE, POINTER}, check_transfer},
    {{ClVstoreHalfn, ClVstoreHalfnR, ClVstoreaHalfn, ClVstoreaHalfnR},
     NOTHING, {FLOAT_VECTOR | WIDE, SIZE, POINTER}, check_transfer},
    {{ClShuffle}, NUMBER_VECTOR, {NUMBER_VECTOR | RESULT_COMPONENT, LIKE_RESULT}, check_shuffle},
    {{ClShuffle2}, NUMBER_VECTOR,
     {NUMBER_VECTOR | RESULT_COMPONENT, NUMBER_VECTOR | FIRST_TYPE, LIKE_RESULT}, check_shuffle},
    {{ClPrintf}, INT32, {POINTER}, check_printf},
    {{ClPrefetch}, NOTHING, {POINTER, SIZE}, check_prefetch},
    {{ClBitselect}, NUMBERS, {SAME, LIKEWISE}, NULL},
    {{ClSelect}, NUMBERS, {SAME, SAME, LIKE_RESULT}, NULL}};
/* clang-format on */

void check_opencl_std(Validator *v)
{
    if (grammar_ext_instruction(EXT_SET_OPENCL, number_of(v)) && !APPLY_FORM(v, forms) &&
        expect_result(v, number_of(v) < FIRST_ON_INTEGERS ? FLOATS : INTS))
        expect_args(v, FIRST, WORDS(SAME, SAME, SAME));
}
