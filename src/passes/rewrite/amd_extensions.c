/* Replaces SPV_AMD_shader_trinary_minmax, SPV_AMD_gcn_shader and SPV_AMD_shader_ballot by core and
 * Khronos instructions. */
#include "analysis/decorations.h"
#include "passes/pass.h"

/* The instructions of the three sets. The first has F, U and S forms of each, as GLSL's has. */
enum {
    AMD_MIN3 = 1,
    AMD_MAX3 = 4,
    AMD_MID3 = 7,
    AMD_NUMBER_KINDS = 3
};
enum {
    AMD_CUBE_FACE_INDEX = 1,
    AMD_CUBE_FACE_COORD,
    AMD_TIME
};
enum {
    AMD_SWIZZLE = 1,
    AMD_SWIZZLE_MASKED,
    AMD_WRITE_INVOCATION,
    AMD_MBCNT
};

enum {
    QUAD_LANES = 3,   /* the bits of an invocation's index that count within its quad */
    MASKED_LANES = 31 /* and those that a masked swizzle changes */
};

static Id trinary(Builder *b, Id type, uint32_t number, const Id *operands)
{
    uint32_t kind = (number - AMD_MIN3) % AMD_NUMBER_KINDS;
    GlslOp min = (GlslOp)(GlslFMin + kind), max = (GlslOp)(GlslFMax + kind);
    if (number < AMD_MID3) {
        GlslOp op = number < AMD_MAX3 ? min : max;
        Id pair = build_glsl(b, op, type, operands, 2);
        return build_glsl(b, op, type, WORDS(pair, operands[2]));
    }
    Id low = build_glsl(b, min, type, operands + 1, 2);
    Id high = build_glsl(b, max, type, operands + 1, 2);
    return build_glsl(b, (GlslOp)(GlslFClamp + kind), type, WORDS(operands[0], low, high));
}

/* Before SPIR-V 1.4 the condition needs as many lanes as the values. */
static Id choose(Builder *b, Id condition, Id if_true, Id if_false)
{
    Id type = ir_type_of(b->m, if_true);
    uint32_t lanes = ir_lane_count(b->m, type);
    if (lanes > 1) {
        Id *copies = arena_array(&b->m->context->scratch, Id, lanes);
        for (uint32_t i = 0; i < lanes; i++)
            copies[i] = condition;
        Id vector = ir_type_vector(b->m, ir_type_bool(b->m), lanes);
        condition = build(b, OpCompositeConstruct, vector, copies, lanes);
    }
    return build(b, OpSelect, type, WORDS(condition, if_true, if_false));
}

/* Cube maps */

typedef struct Direction {
    Id lanes[3], is_negative[3];
    Id major;            /* the greatest magnitude */
    Id along_z, along_y; /* the second counts only where the first is false */
} Direction;

static Direction describe_direction(Builder *b, Id vector)
{
    Id real = ir_type_float(b->m, 32), truth = ir_type_bool(b->m), zero = ir_const_float(b->m, 0);
    Direction d;
    Id sizes[3];
    for (uint32_t i = 0; i < 3; i++) {
        d.lanes[i] = build_extract(b, vector, i);
        d.is_negative[i] = build(b, OpFOrdLessThan, truth, WORDS(d.lanes[i], zero));
        sizes[i] = build_glsl(b, GlslFAbs, real, WORDS(d.lanes[i]));
    }
    Id across = build_glsl(b, GlslFMax, real, sizes, 2);
    d.major = build_glsl(b, GlslFMax, real, WORDS(across, sizes[2]));
    d.along_z = build(b, OpFOrdGreaterThanEqual, truth, WORDS(sizes[2], across));
    d.along_y = build(b, OpFOrdGreaterThanEqual, truth, WORDS(sizes[1], sizes[0]));
    return d;
}

static Id by_axis(Builder *b, const Direction *d, Id x, Id y, Id z)
{
    return choose(b, d->along_z, z, choose(b, d->along_y, y, x));
}

static Id cube_face_index(Builder *b, const Direction *d)
{
    Id faces[3];
    for (uint32_t i = 0; i < 3; i++) {
        Id positive = ir_const_float(b->m, (float)(2 * i));
        faces[i] = choose(b, d->is_negative[i], ir_const_float(b->m, (float)(2 * i + 1)), positive);
    }
    return by_axis(b, d, faces[0], faces[1], faces[2]);
}

static Id cube_face_coordinate(Builder *b, Id type, const Direction *d)
{
    Id real = ir_type_float(b->m, 32), half = ir_const_float(b->m, 0.5f), negated[3], place[2];
    for (uint32_t i = 0; i < 3; i++)
        negated[i] = build(b, OpFNegate, real, WORDS(d->lanes[i]));
    Id s_along_x = choose(b, d->is_negative[0], d->lanes[2], negated[2]);
    Id s_along_z = choose(b, d->is_negative[2], negated[0], d->lanes[0]);
    Id t_along_y = choose(b, d->is_negative[1], negated[2], d->lanes[2]);
    place[0] = by_axis(b, d, s_along_x, d->lanes[0], s_along_z);
    place[1] = by_axis(b, d, negated[1], t_along_y, negated[1]);
    Id width = build(b, OpFAdd, real, WORDS(d->major, d->major));
    for (uint32_t i = 0; i < 2; i++) {
        Id centred = build(b, OpFDiv, real, WORDS(place[i], width));
        place[i] = build(b, OpFAdd, real, WORDS(centred, half));
    }
    return build(b, OpCompositeConstruct, type, place, 2);
}

static Id gcn(Builder *b, Id type, uint32_t number, const Id *operands)
{
    if (number == AMD_TIME) {
        ir_add_extension(b->m, "SPV_KHR_shader_clock");
        ir_add_capability(b->m, CapabilityShaderClockKHR);
        return build(b, OpReadClockKHR, type, WORDS(ir_const_uint(b->m, ScopeSubgroup)));
    }
    Direction d = describe_direction(b, operands[0]);
    return number == AMD_CUBE_FACE_INDEX ? cube_face_index(b, &d)
                                         : cube_face_coordinate(b, type, &d);
}

/* Subgroups */

static void require_subgroups(Module *m, Id user, uint32_t capability)
{
    if (m->context->target->spirv_version < VERSION(1, 3))
        ir_fail(m, SPK_UNSUPPORTED, user,
                "this instruction cannot be replaced for a target without SPIR-V 1.3");
    m->version = MAX(m->version, VERSION(1, 3));
    ir_add_capability(m, capability);
}

static Id ballot_type(Module *m)
{
    return ir_type_vector(m, ir_type_int(m, 32, false), 4);
}

static Id count_bits_below(Builder *b, Id ballot)
{
    Id scope = ir_const_uint(b->m, ScopeSubgroup);
    return build(b, OpGroupNonUniformBallotBitCount, ir_type_int(b->m, 32, false),
                 WORDS(scope, GroupOperationExclusiveScan, ballot));
}

/* Unlike the built-in, this needs no variable, whose decorations would differ between stages. */
static Id own_index(Builder *b)
{
    return count_bits_below(b, ir_const_splat(b->m, ballot_type(b->m), UINT32_MAX));
}

static Id with_constant(Builder *b, uint32_t op, Id value, uint32_t constant)
{
    Id type = ir_type_int(b->m, 32, false);
    return build(b, op, type, WORDS(value, ir_const_uint(b->m, constant)));
}

static Id swizzle_source(Builder *b, uint32_t number, Id pattern)
{
    Id word = ir_type_int(b->m, 32, false), index = own_index(b);
    if (number == AMD_SWIZZLE) {
        Id lane = with_constant(b, OpBitwiseAnd, index, QUAD_LANES);
        Id offset = build(b, OpVectorExtractDynamic,
                          ir_scalar_type(b->m, ir_type_of(b->m, pattern)), WORDS(pattern, lane));
        Id quad = build(b, OpBitwiseXor, word, WORDS(index, lane));
        return build(b, OpIAdd, word, WORDS(quad, offset));
    }
    const uint32_t steps[] = {OpBitwiseAnd, OpBitwiseOr, OpBitwiseXor};
    Id group = with_constant(b, OpBitwiseAnd, index, ~(uint32_t)MASKED_LANES);
    for (uint32_t i = 0; i < COUNT_OF(steps); i++)
        index = build(b, steps[i], word, WORDS(index, build_extract(b, pattern, i)));
    return build(b, OpBitwiseOr, word,
                 WORDS(group, with_constant(b, OpBitwiseAnd, index, MASKED_LANES)));
}

/* An inactive source gives zero. */
static Id read_from(Builder *b, Id type, Id value, Id source)
{
    Module *m = b->m;
    Id scope = ir_const_uint(m, ScopeSubgroup), yes = ir_const_bool(m, true);
    ir_add_capability(m, CapabilityGroupNonUniformShuffle);
    Id active = build(b, OpGroupNonUniformBallot, ballot_type(m), WORDS(scope, yes));
    Id is_active =
        build(b, OpGroupNonUniformBallotBitExtract, ir_type_bool(m), WORDS(scope, active, source));
    Id read = build(b, OpGroupNonUniformShuffle, type, WORDS(scope, value, source));
    return choose(b, is_active, read, ir_const_null(m, type));
}

static Id mask_as_ballot(Builder *b, Id mask)
{
    Module *m = b->m;
    Id word = ir_type_int(m, 32, false), zero = ir_const_uint(m, 0), type = ballot_type(m);
    if (ir_scalar_width(m, ir_type_of(m, mask)) == 32)
        return build(b, OpCompositeConstruct, type, WORDS(mask, zero, zero, zero));
    Id halves = build(b, OpBitcast, ir_type_vector(m, word, 2), WORDS(mask));
    return build(b, OpCompositeConstruct, type, WORDS(halves, zero, zero));
}

static Id ballot(Builder *b, Id type, uint32_t number, const Id *operands)
{
    require_subgroups(b->m, b->before, CapabilityGroupNonUniformBallot);
    if (number == AMD_MBCNT)
        return count_bits_below(b, mask_as_ballot(b, operands[0]));
    if (number != AMD_WRITE_INVOCATION)
        return read_from(b, type, operands[0], swizzle_source(b, number, operands[1]));
    Id index = own_index(b);
    Id is_chosen = build(b, OpIEqual, ir_type_bool(b->m), WORDS(index, operands[2]));
    return choose(b, is_chosen, operands[1], operands[0]);
}

/* Zero for any other opcode. The extension also lets shaders use the reductions of kernels. */
static uint32_t core_reduction(uint32_t op)
{
    static const uint16_t core[] = {
        OpGroupNonUniformIAdd, OpGroupNonUniformFAdd, OpGroupNonUniformFMin, OpGroupNonUniformUMin,
        OpGroupNonUniformSMin, OpGroupNonUniformFMax, OpGroupNonUniformUMax, OpGroupNonUniformSMax};
    uint32_t index = op - (op >= OpGroupIAddNonUniformAMD ? OpGroupIAddNonUniformAMD : OpGroupIAdd);
    return index < COUNT_OF(core) ? core[index] : 0;
}

/* The module */

typedef struct Extension {
    const char *name; /* also of its set of instructions */
    ExtSet set;
    Id (*replace)(Builder *b, Id type, uint32_t number, const Id *operands);
} Extension;

static const Extension extensions[] = {
    {"SPV_AMD_shader_trinary_minmax", EXT_SET_AMD_TRINARY_MINMAX, trinary},
    {"SPV_AMD_gcn_shader", EXT_SET_AMD_GCN_SHADER, gcn},
    {"SPV_AMD_shader_ballot", EXT_SET_AMD_SHADER_BALLOT, ballot}};

/* Returns whether the instruction still needs the extension. */
static bool replace_instruction(Module *m, const Extension *extension, Id id)
{
    Inst *inst = ir_inst(m, id);
    bool is_ballot = extension->set == EXT_SET_AMD_SHADER_BALLOT;
    if (ir_ext_set(m, inst) == extension->set) {
        Builder b = builder_before(m, id);
        b.traits = value_traits(m, id) & (TRAIT_NON_UNIFORM | TRAIT_NO_CONTRACTION);
        ir_resolve_args(m, inst);
        const ExtInstOperands *call = as_ext_inst(inst);
        ir_replace(m, id, extension->replace(&b, inst->type, call->number, call->operands));
    } else if (is_ballot && core_reduction(inst->op)) {
        require_subgroups(m, id, CapabilityGroupNonUniformArithmetic);
        ir_rewrite(m, id, core_reduction(inst->op), inst->args, inst->count);
    }
    return is_ballot && inst->op >= OpGroupAsyncCopy && inst->op <= OpGroupBroadcast;
}

static void erase_declarations(Module *m, const Extension *extension)
{
    for (Id id; (id = ir_find_extension(m, extension->name)) != 0;)
        ir_erase(m, id);
    ir_foreach(m, SECTION_IMPORTS, id)
        if (ir_inst(m, id)->ext_set == (uint32_t)extension->set)
            ir_erase(m, id);
    ir_foreach(m, SECTION_CAPABILITIES, id)
        if (extension->set == EXT_SET_AMD_SHADER_BALLOT && ir_op(m, id) == OpCapability &&
            ir_as_capability(m, id)->capability == CapabilityGroups)
            ir_erase(m, id);
    ir_refresh_capabilities(m);
}

/* glslang imports some of the sets without declaring their extension. */
static Id find_declaration(const Module *m, const Extension *extension)
{
    ir_foreach(m, SECTION_IMPORTS, id)
        if (ir_inst(m, id)->ext_set == (uint32_t)extension->set)
            return id;
    return ir_find_extension(m, extension->name);
}

static bool replace_extension(Module *m, const Extension *extension)
{
    Id declaration = find_declaration(m, extension);
    if (!declaration || !ir_is_structured(m))
        return false;
    bool is_needed = m->first_unknown != 0;
    ir_foreach_editable(m, function) {
        ir_foreach_in_function(m, function, id)
            is_needed |= replace_instruction(m, extension, id);
        ir_resolve_function(m, function);
    }
    if (is_needed)
        ir_report(m, SPK_WARNING, declaration,
                  "%s stays, since instructions that were not replaced may need it",
                  extension->name);
    else
        erase_declarations(m, extension);
    return true;
}

Changes pass_replace_amd_extensions(Pass *pass)
{
    bool changed = false;
    for (uint32_t i = 0; i < COUNT_OF(extensions); i++)
        changed |= replace_extension(pass->m, &extensions[i]);
    return changed ? CHANGED_ALL : 0;
}
