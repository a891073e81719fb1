/* Cooperative matrices, of which a device has only the few shapes that it lists. */
#include "analysis/layout.h"
#include "ir/ir.h"
#include "jobs/verify/plan/plan.h"

typedef struct Matrix {
    VkComponentTypeKHR component;
    uint32_t scope, rows, columns, use;
} Matrix;

static uint32_t default_word(const Module *m, Id constant)
{
    uint64_t bits = 0;
    constant_default_bits(m, constant, &bits);
    return (uint32_t)bits;
}

static VkComponentTypeKHR component_type(const Module *m, Id type, bool is_signed)
{
    VkComponentTypeKHR order = (VkComponentTypeKHR)lowest_bit_index(ir_scalar_width(m, type) / 8);
    if (ir_op(m, type) == OpTypeInt)
        return (is_signed ? VK_COMPONENT_TYPE_SINT8_KHR : VK_COMPONENT_TYPE_UINT8_KHR) + order;
    if (!ir_is_encoded_float(m, type))
        return VK_COMPONENT_TYPE_FLOAT16_KHR + order - 1;
    uint32_t encoding = ir_as_float_type(m, type)->encoding;
    return encoding == FPEncodingBFloat16KHR     ? VK_COMPONENT_TYPE_BFLOAT16_KHR
           : encoding == FPEncodingFloat8E4M3EXT ? VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT
                                                 : VK_COMPONENT_TYPE_FLOAT8_E5M2_EXT;
}

static Matrix view_matrix(const Module *m, Id type, bool is_signed)
{
    const CooperativeTypeOperands *of = ir_as_cooperative_type(m, type);
    return (Matrix){component_type(m, of->component, is_signed), default_word(m, of->scope),
                    default_word(m, of->rows), default_word(m, of->columns),
                    default_word(m, of->use)};
}

static bool fits(const VkCooperativeMatrixPropertiesKHR *shape, Matrix matrix, bool is_result)
{
    bool is_a = matrix.use == CooperativeMatrixUseMatrixAKHR;
    bool is_b = matrix.use == CooperativeMatrixUseMatrixBKHR;
    return matrix.scope == (uint32_t)shape->scope &&
           matrix.rows == (is_b ? shape->KSize : shape->MSize) &&
           matrix.columns == (is_a ? shape->KSize : shape->NSize) &&
           matrix.component == (is_a        ? shape->AType
                                : is_b      ? shape->BType
                                : is_result ? shape->ResultType
                                            : shape->CType);
}

static void check_type(const Physical *physical, const char *who, const Module *m, Id type)
{
    Id component = ir_as_cooperative_type(m, type)->component;
    Matrix matrix = view_matrix(m, type, OPERAND_OR_ZERO(m, component, IntType, is_signed));
    vec_foreach(const VkCooperativeMatrixPropertiesKHR, shape, &physical->matrix_shapes)
        if (fits(shape, matrix, false) || fits(shape, matrix, true))
            return;
    physical_refuse(physical, who, "cooperative matrices of %u by %u %u-bit numbers", matrix.rows,
                    matrix.columns, ir_scalar_width(m, component));
}

static bool has_product(const Physical *physical, const Module *m, Id product)
{
    /* The mask's first four bits say which of A, B, C and the result are signed. */
    uint32_t operands = ir_arg(m, product, 3);
    bool saturates = operands & CooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    vec_foreach(const VkCooperativeMatrixPropertiesKHR, shape, &physical->matrix_shapes) {
        bool all_fit = !shape->saturatingAccumulation == !saturates;
        for (uint32_t i = 0; i < 4; i++) {
            Id type = ir_type_of(m, i < 3 ? ir_arg(m, product, i) : product);
            all_fit &= fits(shape, view_matrix(m, type, operands >> i & 1), i == 3);
        }
        if (all_fit)
            return true;
    }
    return false;
}

static void check_subgroups(const Physical *physical, const char *who, const Stage *stage)
{
    WorkgroupSize workgroup;
    uint32_t lanes = physical->properties.vulkan11.subgroupSize;
    if (!(physical->properties.matrices.cooperativeMatrixSupportedStages &
          (VkShaderStageFlags)stage_bit(stage->kind)))
        physical_refuse(physical, who, "cooperative matrices in a %s shader",
                        stage_name(stage->kind));
    if (workgroup_size(stage->m, stage->entry_point, &workgroup) && workgroup.size[0] % lanes)
        physical_refuse(physical, who,
                        "cooperative matrices in workgroups %u wide (subgroupSize is %u)",
                        workgroup.size[0], lanes);
}

void plan_check_matrices(const Plan *plan, const char *who, const Stage *stage)
{
    const Physical *physical = plan->physical;
    const Module *m = stage->m;
    if (!ir_has_capability(m, CapabilityCooperativeMatrixKHR))
        return;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpTypeCooperativeMatrixKHR)
            check_type(physical, who, m, id);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            ir_foreach(m, block, id)
                if (ir_op(m, id) == OpCooperativeMatrixMulAddKHR && !has_product(physical, m, id))
                    physical_refuse(physical, who, "a product of such cooperative matrices as %s",
                                    ir_describe(m, id));
    check_subgroups(physical, who, stage);
}
