/* What opcodes do, which the grammar does not say. An opcode that is not listed may do anything. */
#ifndef SPVKIT_SPIRV_EFFECTS_H
#define SPVKIT_SPIRV_EFFECTS_H

#include "spirv/grammar.h"

/* From the least freedom to the most. Each allows what those before it do. */
typedef enum Effect {
    EFFECT_ANY,        /* may write or order any memory, and depend on who else is running */
    EFFECT_TERMINATOR, /* ends a block */
    EFFECT_READS,      /* reads memory, state or other invocations; may go if unused */
    EFFECT_DERIVATIVE, /* depends on its operands in a quad; equal ones in uniform flow may merge */
    EFFECT_GUARDED,    /* depends on its operands alone, but is costly or undefined for some */
    EFFECT_PURE        /* may also run where it did not */
} Effect;

extern const uint8_t opcode_effects[OPCODE_LIMIT];

static inline Effect op_effect(uint32_t opcode)
{
    return opcode < OPCODE_LIMIT ? (Effect)opcode_effects[opcode] : EFFECT_ANY;
}

Effect ext_instruction_effect(ExtSet set, uint32_t number);

/* All but a few of GLSL.std.450, which is most of the extended instructions in a shader. */
static inline bool glsl_op_is_pure(uint32_t number)
{
    return number >= GlslRound && number <= GlslNClamp && number != GlslModf &&
           number != GlslFrexp &&
           (number < GlslInterpolateAtCentroid || number > GlslInterpolateAtOffset);
}

/* By the mask of memory or image operands. A bit that is not listed may do anything. */
Effect load_effect(uint32_t mask);
Effect image_read_effect(uint32_t mask);

static inline bool op_is_terminator(uint32_t opcode)
{
    return op_effect(opcode) == EFFECT_TERMINATOR;
}

static inline bool op_is_branch(uint32_t opcode)
{
    return opcode == OpBranch || opcode == OpBranchConditional || opcode == OpSwitch;
}

static inline bool op_is_return(uint32_t opcode)
{
    return opcode == OpReturn || opcode == OpReturnValue;
}

static inline bool op_is_merge(uint32_t opcode)
{
    return opcode == OpSelectionMerge || opcode == OpLoopMerge;
}

static inline bool op_is_ext_inst(uint32_t opcode)
{
    return opcode == OpExtInst || opcode == OpExtInstWithForwardRefsKHR;
}

/* Gathers have the effect too, but take none. */
static inline bool op_takes_derivatives(uint32_t opcode)
{
    return op_effect(opcode) == EFFECT_DERIVATIVE && opcode != OpImageGather &&
           opcode != OpImageDrefGather && opcode != OpImageSparseGather &&
           opcode != OpImageSparseDrefGather && opcode != OpImageGatherQCOM;
}

static inline bool op_is_arithmetic(uint32_t opcode)
{
    return opcode >= OpSNegate && opcode <= OpSMulExtended;
}

static inline bool op_is_variable(uint32_t opcode)
{
    return opcode == OpVariable || opcode == OpUntypedVariableKHR;
}

/* The typed chains whose every index steps into a composite. */
static inline bool op_is_access_chain(uint32_t opcode)
{
    return opcode == OpAccessChain || opcode == OpInBoundsAccessChain;
}

bool extension_op_is_type(uint32_t opcode);
bool extension_op_is_constant(uint32_t opcode);

/* Declares a type and gives it an id. */
static inline bool op_is_type(uint32_t opcode)
{
    if (opcode >= FIRST_EXTENSION_OPCODE)
        return extension_op_is_type(opcode);
    return (opcode >= OpTypeVoid && opcode <= OpTypePipe) || opcode == OpTypePipeStorage ||
           opcode == OpTypeNamedBarrier;
}

/* Constants and specialization constants of every form. */
static inline bool op_is_constant(uint32_t opcode)
{
    if (opcode >= FIRST_EXTENSION_OPCODE)
        return extension_op_is_constant(opcode);
    return (opcode >= OpConstantTrue && opcode <= OpConstantNull) ||
           (opcode >= OpSpecConstantTrue && opcode <= OpSpecConstantOp) ||
           opcode == OpConstantPipeStorage;
}

bool op_is_spec_constant(uint32_t opcode);

bool op_is_commutative(uint32_t opcode);

#endif
