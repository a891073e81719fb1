/* Removes the capabilities that a module does not use, and the extensions that only they needed.
 *
 * The grammar says which capabilities an instruction or enumerant needs, but many capabilities also
 * allow things that it does not record. So only those listed here are ever removed. */
#include "ir/storage.h"
#include "passes/pass.h"

static const uint32_t trimmable[] = {
    /* Every use of these shows in the grammar. */
    CapabilityComputeDerivativeGroupLinearKHR,
    CapabilityComputeDerivativeGroupQuadsKHR,
    CapabilityDemoteToHelperInvocation,
    CapabilityDerivativeControl,
    CapabilityDrawParameters,
    CapabilityFragmentBarycentricKHR,
    CapabilityFragmentShaderPixelInterlockEXT,
    CapabilityFragmentShaderSampleInterlockEXT,
    CapabilityFragmentShaderShadingRateInterlockEXT,
    CapabilityFragmentShadingRateKHR,
    CapabilityGroupNonUniform,
    CapabilityGroupNonUniformArithmetic,
    CapabilityGroupNonUniformBallot,
    CapabilityGroupNonUniformClustered,
    CapabilityGroupNonUniformPartitionedEXT,
    CapabilityGroupNonUniformQuad,
    CapabilityGroupNonUniformShuffle,
    CapabilityGroupNonUniformShuffleRelative,
    CapabilityGroupNonUniformVote,
    CapabilityImageGatherExtended,
    CapabilityImageQuery,
    CapabilityInputAttachment,
    CapabilityInterpolationFunction,
    CapabilityMinLod,
    CapabilityQuadControlKHR,
    CapabilityRayQueryKHR,
    CapabilitySampleRateShading,
    CapabilityShaderClockKHR,
    CapabilitySparseResidency,
    CapabilityStencilExportEXT,
    CapabilityStorageImageExtendedFormats,
    /* note_types_and_formats finds the uses of these. */
    CapabilityFloat16,
    CapabilityFloat64,
    CapabilityInt8,
    CapabilityInt16,
    CapabilityInt64,
    CapabilityStorageBuffer8BitAccess,
    CapabilityUniformAndStorageBuffer8BitAccess,
    CapabilityStoragePushConstant8,
    CapabilityStorageBuffer16BitAccess,
    CapabilityUniformAndStorageBuffer16BitAccess,
    CapabilityStoragePushConstant16,
    CapabilityStorageInputOutput16,
    CapabilityStorageImageReadWithoutFormat,
    CapabilityStorageImageWriteWithoutFormat,
};

typedef struct Trimmer {
    Module *m;
    Arena *scratch;
    BitSet needed;
    VEC(const Availability *) used; /* of each instruction and enumerant, once */
    BitSet seen_instructions, seen_enumerants;
    bool saw_unknown; /* an enumerant, which may need any capability */
} Trimmer;

static bool is_trimmable(uint32_t capability)
{
    for (size_t i = 0; i < COUNT_OF(trimmable); i++)
        if (trimmable[i] == capability)
            return true;
    return false;
}

static void need(Trimmer *t, const uint32_t *capabilities, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        bitset_add(&t->needed, capabilities[i]);
}

static void need_first_declared(Trimmer *t, const Availability *availability)
{
    for (uint32_t i = 0; i < availability->capability_count; i++) {
        uint32_t capability = availability_capability(availability, i);
        if (ir_has_capability(t->m, capability)) {
            bitset_add(&t->needed, capability);
            return;
        }
    }
}

static void note_instruction(Trimmer *t, const GrammarInstruction *entry)
{
    if (!entry || !bitset_add(&t->seen_instructions, (uint32_t)(entry - grammar_instructions)))
        return;
    vec_push(t->scratch, &t->used, &entry->availability);
    /* The capability for clusters enables a subgroup sum, but only a clustered one. */
    if (entry->instruction_class == CLASS_NON_UNIFORM)
        need_first_declared(t, &entry->availability);
}

static void note_enumerant(Trimmer *t, OperandKind kind, uint32_t value)
{
    const GrammarEnumerant *entry = grammar_enumerant(kind, value);
    t->saw_unknown |= !entry;
    if (entry && bitset_add(&t->seen_enumerants, (uint32_t)(entry - grammar_enumerants)))
        vec_push(t->scratch, &t->used, &entry->availability);
}

static void note_types_and_formats(Trimmer *t, const Inst *inst)
{
    const Module *m = t->m;
    if (inst->op == OpTypeInt || inst->op == OpTypeFloat) {
        bool is_int = inst->op == OpTypeInt;
        if (as_number_type(inst)->width == 64)
            need(t, WORDS(is_int ? CapabilityInt64 : CapabilityFloat64));
        else if (as_number_type(inst)->width == 16)
            need(t, WORDS(is_int ? CapabilityInt16 : CapabilityFloat16,
                          CapabilityStorageBuffer16BitAccess, CapabilityStoragePushConstant16,
                          CapabilityUniformAndStorageBuffer16BitAccess,
                          CapabilityStorageInputOutput16));
        else if (as_number_type(inst)->width == 8)
            need(t, WORDS(CapabilityInt8, CapabilityStorageBuffer8BitAccess,
                          CapabilityStoragePushConstant8,
                          CapabilityUniformAndStorageBuffer8BitAccess));
    } else if (inst->op == OpImageRead || inst->op == OpImageSparseRead ||
               inst->op == OpImageWrite) {
        Id image = ir_type_of(m, as_texel(inst)->image);
        if (OPERAND_OR_ZERO(m, image, ImageTypeOperands, format) == ImageFormatUnknown &&
            OPERAND_OR_ZERO(m, image, ImageTypeOperands, dim) != DimSubpassData)
            need(t, WORDS(inst->op == OpImageWrite ? CapabilityStorageImageWriteWithoutFormat
                                                   : CapabilityStorageImageReadWithoutFormat));
    }
}

static void note_operands(Trimmer *t, const Inst *inst)
{
    OperandWalker walker;
    Operand operand;
    ir_walk_operands(t->m, inst, &walker);
    while (walker_next(&walker, &operand) == WALK_OPERAND) {
        uint32_t category = grammar_kinds[operand.kind].category, word = inst->args[operand.offset];
        if (category == CATEGORY_VALUE_ENUM)
            note_enumerant(t, operand.kind, word);
        for (; category == CATEGORY_BIT_ENUM && word; word &= word - 1)
            note_enumerant(t, operand.kind, 1u << lowest_bit_index(word));
    }
}

static void note_list(Trimmer *t, Id container)
{
    ir_foreach(t->m, container, id) {
        const Inst *inst = ir_inst(t->m, id);
        if (container == SECTION_DECORATIONS &&
            ir_is_erased(t->m, OPERAND_OR_ZERO(t->m, id, AnnotationOperands, target)))
            continue;
        note_instruction(t, grammar_instruction(inst->op));
        note_types_and_formats(t, inst);
        if (op_is_ext_inst(inst->op))
            note_instruction(
                t, grammar_ext_instruction(ir_ext_set(t->m, inst), as_ext_inst(inst)->number));
        else if (inst->id_mask != low_bits(inst->count))
            note_operands(t, inst);
    }
}

static bool is_met(const Trimmer *t, const Availability *availability)
{
    for (uint32_t i = 0; i < availability->capability_count; i++) {
        uint32_t capability = availability_capability(availability, i);
        if (ir_has_capability(t->m, capability) &&
            (bitset_has(&t->needed, capability) || !is_trimmable(capability)))
            return true;
    }
    return false;
}

static void find_needs(Trimmer *t)
{
    Module *m = t->m;
    for (Section section = SECTION_MEMORY_MODEL; section < SECTION_END; section++)
        if (section < SECTION_SOURCES || section >= SECTION_DECORATIONS)
            note_list(t, section);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            note_list(t, block);
    /* Where there is a choice, one that is needed anyway will do. */
    for (uint32_t i = 0; i < t->used.count; i++)
        if (t->used.data[i]->capability_count == 1)
            need_first_declared(t, t->used.data[i]);
    for (uint32_t i = 0; i < t->used.count; i++)
        if (!is_met(t, t->used.data[i]))
            need_first_declared(t, t->used.data[i]);
}

static const Availability *capability_availability(uint32_t capability)
{
    return &grammar_enumerant(OPERAND_CAPABILITY, capability)->availability;
}

/* Declares what a removed capability implied and is still wanted. The chains are a few links. */
static void keep_implied(Trimmer *t, uint32_t removed)
{
    const Availability *availability = capability_availability(removed);
    for (uint32_t i = 0; i < availability->capability_count; i++) {
        uint32_t implied = availability_capability(availability, i);
        if (bitset_has(&t->needed, implied) || !is_trimmable(implied))
            ir_add_capability(t->m, implied);
        else
            keep_implied(t, implied);
    }
}

static bool is_extension_used(const Trimmer *t, const char *name)
{
    for (uint32_t i = 0; i < t->used.count; i++)
        for (uint32_t j = 0; j < t->used.data[i]->extension_count; j++)
            if (strcmp(availability_extension(t->used.data[i], j), name) == 0)
                return true;
    return false;
}

static void remove_extensions_of(Trimmer *t, uint32_t removed)
{
    const Availability *availability = capability_availability(removed);
    for (uint32_t i = 0; i < availability->extension_count; i++) {
        const char *name = availability_extension(availability, i);
        Id extension = ir_find_extension(t->m, name);
        if (extension && !is_extension_used(t, name))
            ir_erase(t->m, extension);
    }
}

static bool declares_trimmable(const Module *m, Id id)
{
    return ir_op(m, id) == OpCapability && is_trimmable(ir_as_capability(m, id)->capability);
}

Changes pass_trim_capabilities(Pass *pass)
{
    Module *m = pass->m;
    bool has_candidate = false;
    ir_foreach(m, SECTION_CAPABILITIES, id)
        has_candidate |= declares_trimmable(m, id);
    if (!has_candidate || m->first_unknown)
        return 0;

    Trimmer t = {.m = m,
                 .scratch = pass->scratch,
                 .needed = {{.arena = pass->scratch}},
                 .seen_instructions = {{.arena = pass->scratch}},
                 .seen_enumerants = {{.arena = pass->scratch}}};
    find_needs(&t);
    if (t.saw_unknown)
        return 0;
    WordVec removed = {0};
    ir_foreach(m, SECTION_CAPABILITIES, id) {
        if (declares_trimmable(m, id) &&
            !bitset_has(&t.needed, ir_as_capability(m, id)->capability)) {
            vec_push(t.scratch, &removed, ir_as_capability(m, id)->capability);
            ir_erase(m, id);
        }
    }
    ir_refresh_capabilities(m);
    vec_foreach(const uint32_t, capability, &removed)
        keep_implied(&t, *capability);
    note_list(&t, SECTION_CAPABILITIES);
    vec_foreach(const uint32_t, capability, &removed)
        remove_extensions_of(&t, *capability);
    return removed.count ? CHANGED_OTHER : 0;
}
