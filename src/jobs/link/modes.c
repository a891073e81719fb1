/* The execution modes that a library's code needs. Modes belong to entry points, so a library has
 * lost them, and the program was compiled without knowing of them. What remains to go by is the
 * code, and the capabilities and extensions that the compiler declared along with the modes. */
#include "analysis/calls.h"
#include "analysis/layout.h"
#include "analysis/resources.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

/* What code does that may call for a mode. */
typedef enum Trait {
    RUNS = 1 << 0,
    USES_DEPTH = 1 << 1,
    USES_STENCIL = 1 << 2,
    READS_COVERAGE = 1 << 3,
    FEEDS_BACK = 1 << 4,
    INTERLOCKS = 1 << 5,
    DERIVES = 1 << 6,
    VOTES_IN_QUADS = 1 << 7,
    HAS_FLOAT16 = 1 << 8,
    HAS_FLOAT32 = 1 << 9,
    HAS_FLOAT64 = 1 << 10,
    HAS_FLOATS = HAS_FLOAT16 | HAS_FLOAT32 | HAS_FLOAT64
} Trait;

/* The rows of `signs`. Interlocks go from the narrowest to the widest. */
typedef enum Sign {
    SAMPLE_INTERLOCK,
    PIXEL_INTERLOCK,
    RATE_INTERLOCK,
    QUAD_GROUPS,
    LINEAR_GROUPS,
    DENORM_PRESERVE,
    DENORM_FLUSH,
    ROUND_TO_EVEN,
    ROUND_TO_ZERO,
    PRESERVE_SPECIALS,
    POST_DEPTH_COVERAGE,
    QUAD_CONTROL,
    WIDE_INDICES,
    MAXIMAL_RECONVERGENCE,
    SUBGROUP_UNIFORM_FLOW,
    SIGN_COUNT
} Sign;

/* A capability or an extension that tells of a mode. */
static const struct {
    uint32_t mode;
    uint32_t rival; /* a mode that excludes it, or zero */
    uint32_t capability;
    const char *extension;
} signs[SIGN_COUNT] = {
    [SAMPLE_INTERLOCK] = {ExecutionModeSampleInterlockOrderedEXT,
                          .capability = CapabilityFragmentShaderSampleInterlockEXT},
    [PIXEL_INTERLOCK] = {ExecutionModePixelInterlockOrderedEXT,
                         .capability = CapabilityFragmentShaderPixelInterlockEXT},
    [RATE_INTERLOCK] = {ExecutionModeShadingRateInterlockOrderedEXT,
                        .capability = CapabilityFragmentShaderShadingRateInterlockEXT},
    [QUAD_GROUPS] = {ExecutionModeDerivativeGroupQuadsKHR, ExecutionModeDerivativeGroupLinearKHR,
                     .capability = CapabilityComputeDerivativeGroupQuadsKHR},
    [LINEAR_GROUPS] = {ExecutionModeDerivativeGroupLinearKHR, ExecutionModeDerivativeGroupQuadsKHR,
                       .capability = CapabilityComputeDerivativeGroupLinearKHR},
    [DENORM_PRESERVE] = {ExecutionModeDenormPreserve, ExecutionModeDenormFlushToZero,
                         .capability = CapabilityDenormPreserve},
    [DENORM_FLUSH] = {ExecutionModeDenormFlushToZero, ExecutionModeDenormPreserve,
                      .capability = CapabilityDenormFlushToZero},
    [ROUND_TO_EVEN] = {ExecutionModeRoundingModeRTE, ExecutionModeRoundingModeRTZ,
                       .capability = CapabilityRoundingModeRTE},
    [ROUND_TO_ZERO] = {ExecutionModeRoundingModeRTZ, ExecutionModeRoundingModeRTE,
                       .capability = CapabilityRoundingModeRTZ},
    [PRESERVE_SPECIALS] = {ExecutionModeSignedZeroInfNanPreserve, ExecutionModeFPFastMathDefault,
                           .capability = CapabilitySignedZeroInfNanPreserve},
    [POST_DEPTH_COVERAGE] = {ExecutionModePostDepthCoverage,
                             .capability = CapabilitySampleMaskPostDepthCoverage},
    [QUAD_CONTROL] = {ExecutionModeRequireFullQuadsKHR, .capability = CapabilityQuadControlKHR},
    [WIDE_INDICES] = {ExecutionModeShader64BitIndexingEXT,
                      .capability = CapabilityShader64BitIndexingEXT},
    [MAXIMAL_RECONVERGENCE] = {ExecutionModeMaximallyReconvergesKHR,
                               .extension = "SPV_KHR_maximal_reconvergence"},
    [SUBGROUP_UNIFORM_FLOW] = {ExecutionModeSubgroupUniformControlFlowKHR,
                               .extension = "SPV_KHR_subgroup_uniform_control_flow"},
};

typedef struct Adder {
    Linker *l;
    Module *m;
    IndexMap traits;       /* of each function, its callees aside */
    IndexMap next_mode;    /* chains a function to its modes */
    uint32_t *unit_traits; /* of all that each unit has */

    /* The entry point at hand, and the function of another unit that it reaches */
    EntryPointView entry;
    Id function;
    uint32_t signs;
    bool has_failed;
} Adder;

uint32_t link_signs_of_modes(const Module *input)
{
    uint32_t found = 0;
    for (Sign sign = 0; sign < SIGN_COUNT; sign++)
        if (signs[sign].extension ? ir_find_extension(input, signs[sign].extension) != 0
                                  : ir_has_capability(input, signs[sign].capability))
            found |= 1u << sign;
    /* DXC declares every interlock in a library, and quad control along with them. */
    if (found >> SAMPLE_INTERLOCK & found >> PIXEL_INTERLOCK & found >> RATE_INTERLOCK & 1)
        found &= ~(1u << QUAD_CONTROL);
    return found;
}

/* What code does */

static uint32_t traits_of_decorations(const Module *m, Id target, bool is_input)
{
    uint32_t traits = 0;
    DecorationView view;
    ir_foreach_annotation(m, target, id) {
        if (!ir_view_decoration(m, id, &view))
            continue;
        if (view.kind == DecorationXfbBuffer && !is_input)
            traits |= FEEDS_BACK;
        else if (view.kind == DecorationBuiltIn && view.values[0] == BuiltInFragDepth)
            traits |= USES_DEPTH;
        else if (view.kind == DecorationBuiltIn && view.values[0] == BuiltInFragStencilRefEXT)
            traits |= USES_STENCIL;
        else if (view.kind == DecorationBuiltIn && view.values[0] == BuiltInSampleMask && is_input)
            traits |= READS_COVERAGE;
    }
    return traits;
}

static uint32_t traits_of_operand(const Module *m, Id id)
{
    uint32_t storage = ir_op(m, id) == OpVariable ? ir_storage_of(m, id) : IR_NOT_A_POINTER;
    bool is_input = storage == StorageClassInput;
    if (!is_input && storage != StorageClassOutput)
        return 0;
    return traits_of_decorations(m, id, is_input) |
           traits_of_decorations(m, innermost_element(m, ir_pointee_of(m, id)), is_input);
}

static uint32_t traits_of_opcode(uint32_t op)
{
    switch (op) {
    case OpBeginInvocationInterlockEXT:
    case OpEndInvocationInterlockEXT: return INTERLOCKS;
    case OpGroupNonUniformQuadAllKHR:
    case OpGroupNonUniformQuadAnyKHR: return VOTES_IN_QUADS;
    default: return op_takes_derivatives(op) ? DERIVES : 0;
    }
}

static uint32_t trait_of_width(uint32_t width)
{
    return width / 16 * HAS_FLOAT16 & HAS_FLOATS;
}

static uint32_t traits_of_function(const Module *m, Id function)
{
    uint32_t traits = 0;
    ir_foreach_in_function(m, function, id) {
        const Inst *inst = ir_inst(m, id);
        if (ir_is_debug_info(m, inst))
            continue;
        traits |= RUNS | traits_of_opcode(inst->op);
        if (ir_is_ieee_float(m, inst->type))
            traits |= trait_of_width(ir_scalar_width(m, inst->type));
        ir_foreach_id(inst, ref)
            traits |= traits_of_operand(m, *ref);
    }
    return traits;
}

/* The entry point's modes */

static bool has_sign(const Adder *a, Sign sign)
{
    return a->signs >> sign & 1;
}

static const char *mode_name(uint32_t mode)
{
    return grammar_enumerant_name(OPERAND_EXECUTION_MODE, mode);
}

/* The width of floats that a mode is about; zero if it has no operand. */
static uint32_t mode_width(const Module *m, Id mode)
{
    return OPERAND_OR_ZERO(m, mode, ModeOperands, values);
}

/* A width of zero stands for any. */
static Id find_mode(const Adder *a, uint32_t mode, uint32_t width)
{
    for (Id id = a->entry.function; (id = map_get(&a->next_mode, id)) != 0;)
        if (ir_as_mode(a->m, id)->mode == mode &&
            (!width || ir_op(a->m, id) == OpExecutionModeId || mode_width(a->m, id) == width))
            return id;
    return 0;
}

/* Whether the entry point came with the mode, at any width. */
static bool had_mode(const Adder *a, uint32_t mode)
{
    for (Id id = a->entry.function; (id = map_get(&a->next_mode, id)) != 0;)
        if (id < a->l->first_new && ir_as_mode(a->m, id)->mode == mode)
            return true;
    return false;
}

static void chain_mode(Adder *a, Id mode)
{
    Id function = ir_as_mode(a->m, mode)->function;
    map_set(&a->next_mode, mode, map_get(&a->next_mode, function));
    map_set(&a->next_mode, function, mode);
}

static void add_mode(Adder *a, uint32_t mode, uint32_t width)
{
    const uint32_t args[] = {a->entry.function, mode, width};
    if (!find_mode(a, mode, width))
        chain_mode(a,
                   ir_add(a->m, SECTION_EXECUTION_MODES, OpExecutionMode, 0, args, width ? 3 : 2));
}

static void refuse(Adder *a, const char *need, const char *obstacle)
{
    link_report(a->l, SPK_ERROR, a->function, "'%s' needs %s, but %s",
                symbol_base_name(a->m, a->function), need, obstacle);
    a->has_failed = true;
}

static void refuse_unknown(Adder *a, const char *need)
{
    refuse(a, need,
           arena_printf(a->l->arena, "its module does not tell which; declare it in '%s' of %s",
                        a->entry.name, link_unit_of(a->l, a->entry.function)->name));
}

static void refuse_conflict(Adder *a, uint32_t mode, Id rival)
{
    bool is_added = rival >= a->l->first_new;
    refuse(a, arena_printf(a->l->arena, "the execution mode %s", mode_name(mode)),
           arena_printf(a->l->arena, "'%s' of %s has %s%s", a->entry.name,
                        link_unit_of(a->l, a->entry.function)->name,
                        mode_name(ir_as_mode(a->m, rival)->mode),
                        is_added ? " for another library" : ""));
}

static void add_unless_rivalled(Adder *a, Sign sign, uint32_t width)
{
    Id rival = find_mode(a, signs[sign].rival, width);
    if (rival)
        refuse_conflict(a, signs[sign].mode, rival);
    else
        add_mode(a, signs[sign].mode, width);
}

/* Each kind of mode */

/* An ordered interlock does all that an unordered one does, and a wider one all that a narrower
 * one does. Each unordered mode has the number after its ordered one. */
static void add_interlock(Adder *a)
{
    Id present = 0;
    Sign present_kind = 0, wanted = 0;
    uint32_t candidates = 0;
    for (Sign kind = SAMPLE_INTERLOCK; kind <= RATE_INTERLOCK; kind++) {
        Id mode = find_mode(a, signs[kind].mode, 0);
        mode = mode ? mode : find_mode(a, signs[kind].mode + 1, 0);
        if (mode) {
            present = mode;
            present_kind = kind;
        }
        if (has_sign(a, kind) && !candidates++)
            wanted = kind;
    }
    if (!present && candidates != 1)
        refuse_unknown(a, "an interlock mode");
    else if (!present)
        add_mode(a, signs[wanted].mode, 0);
    else if (present_kind < wanted && present >= a->l->first_new)
        ir_as_mode(a->m, present)->mode = signs[wanted].mode;
    else if (present_kind < wanted)
        refuse_conflict(a, signs[wanted].mode, present);
}

/* False if it is not fixed. */
static bool find_workgroup_size(const Adder *a, uint32_t size[3])
{
    Module *m = a->m;
    Id constant = workgroup_size_constant(m), ids = find_mode(a, ExecutionModeLocalSizeId, 0);
    Id literals = find_mode(a, ExecutionModeLocalSize, 0);
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t arg = OPERAND_INDEX(ModeOperands, values) + axis;
        Id part = constant ? ir_const_element(m, constant, axis) : ir_arg(m, ids, arg);
        size[axis] = ir_arg(m, literals, arg);
        if ((constant || !literals) && !ir_const_index(m, part, &size[axis]))
            return false;
    }
    return true;
}

static void add_derivative_group(Adder *a)
{
    if (has_sign(a, QUAD_GROUPS) == has_sign(a, LINEAR_GROUPS)) {
        if (!find_mode(a, signs[QUAD_GROUPS].mode, 0) &&
            !find_mode(a, signs[LINEAR_GROUPS].mode, 0))
            refuse_unknown(a, "a derivative group");
        return;
    }
    bool in_quads = has_sign(a, QUAD_GROUPS);
    uint32_t size[3];
    if (find_workgroup_size(a, size) &&
        (in_quads ? (size[0] | size[1]) % 2 : size[0] * size[1] * size[2] % 4))
        refuse(a, in_quads ? "derivative groups of 2 by 2" : "derivative groups of 4",
               arena_printf(a->l->arena, "the workgroup of '%s' is %u by %u by %u", a->entry.name,
                            size[0], size[1], size[2]));
    else
        add_unless_rivalled(a, in_quads ? QUAD_GROUPS : LINEAR_GROUPS, 0);
}

/* The traits of the widths for which an entry point of the library itself has the mode. */
static uint32_t stated_widths(const Adder *a, uint32_t mode)
{
    uint32_t widths = 0;
    ir_foreach(a->m, SECTION_EXECUTION_MODES, id)
        if (id < a->l->first_new && ir_as_mode(a->m, id)->mode == mode &&
            link_unit_of(a->l, id) == link_unit_of(a->l, a->function))
            widths |= trait_of_width(mode_width(a->m, id));
    return widths;
}

/* A capability does not say for which width its mode was, unless the code has only one. A program
 * that has the mode at any width accounts for the capability, as when both were one module. To
 * preserve special values at more widths than were meant does no harm. */
static void add_float_mode(Adder *a, Sign sign, uint32_t traits, uint32_t unit_traits)
{
    uint32_t mode = signs[sign].mode, widths = stated_widths(a, mode);
    uint32_t in_code = unit_traits & HAS_FLOATS;
    bool has_rival_sign =
        sign != PRESERVE_SPECIALS && has_sign(a, DENORM_PRESERVE + ((sign - DENORM_PRESERVE) ^ 1));
    bool may_take_all = sign == PRESERVE_SPECIALS || !(in_code & (in_code - 1));
    if (!widths && may_take_all && !has_rival_sign && !had_mode(a, mode))
        widths = in_code;
    if (!widths && !find_mode(a, mode, 0) &&
        !(has_rival_sign && find_mode(a, signs[sign].rival, 0)))
        refuse_unknown(
            a, arena_printf(a->l->arena, "the execution mode %s for some width", mode_name(mode)));
    for (uint32_t width = 16; width <= 64; width *= 2)
        if (widths & traits & trait_of_width(width))
            add_unless_rivalled(a, sign, width);
}

static void add_fragment_modes(Adder *a, uint32_t traits)
{
    if (traits & USES_DEPTH)
        add_mode(a, ExecutionModeDepthReplacing, 0);
    if (traits & USES_STENCIL)
        add_mode(a, ExecutionModeStencilRefReplacingEXT, 0);
    if (traits & INTERLOCKS)
        add_interlock(a);
    if (traits & READS_COVERAGE && has_sign(a, POST_DEPTH_COVERAGE)) {
        add_mode(a, ExecutionModeEarlyFragmentTests, 0);
        add_mode(a, ExecutionModePostDepthCoverage, 0);
    }
}

/* Where no instruction accounts for the capability, one of its two modes does. */
static void check_quad_control(Adder *a, uint32_t unit_traits)
{
    if (has_sign(a, QUAD_CONTROL) && !(unit_traits & VOTES_IN_QUADS) &&
        !find_mode(a, ExecutionModeRequireFullQuadsKHR, 0) &&
        !find_mode(a, ExecutionModeQuadDerivativesKHR, 0))
        refuse_unknown(a, "RequireFullQuadsKHR or QuadDerivativesKHR");
}

static void add_modes_for(Adder *a, Id function, const Unit *unit)
{
    uint32_t traits = map_get(&a->traits, function), model = a->entry.model;
    uint32_t unit_traits = a->unit_traits[unit - a->l->units.data];
    a->function = function;
    a->signs = unit->signs_of_modes;
    if (model == ExecutionModelFragment) {
        add_fragment_modes(a, traits);
        check_quad_control(a, unit_traits);
    } else if (link_has_workgroups(model) && traits & DERIVES) {
        add_derivative_group(a);
    } else if (model <= ExecutionModelGeometry && traits & FEEDS_BACK) {
        ir_add_capability(a->m, CapabilityTransformFeedback);
        add_mode(a, ExecutionModeXfb, 0);
    }
    for (Sign sign = DENORM_PRESERVE; sign <= PRESERVE_SPECIALS; sign++)
        if (traits & HAS_FLOATS && has_sign(a, sign))
            add_float_mode(a, sign, traits, unit_traits);
    for (Sign sign = WIDE_INDICES; sign < SIGN_COUNT; sign++)
        if (has_sign(a, sign))
            add_mode(a, signs[sign].mode, 0);
}

static void add_to_entry_point(Adder *a, const CallGraph *graph, BitSet *seen)
{
    IdVec functions = {0};
    calls_reach(a->m, graph, a->entry.function, seen, &functions, a->l->arena);
    const Unit *own = link_unit_of(a->l, a->entry.function);
    a->has_failed = false;
    vec_foreach(const Id, function, &functions) {
        const Unit *unit = link_unit_of(a->l, *function);
        bitset_remove(seen, *function);
        if (unit != own && map_get(&a->traits, *function) && !a->has_failed)
            add_modes_for(a, *function, unit);
    }
}

/* Returns whether any code is there for other inputs to call. */
static bool survey_libraries(Adder *a)
{
    bool has_any = false;
    ir_foreach_function(a->m, function) {
        const Unit *unit = link_unit_of(a->l, function);
        if (!unit->is_imported_from)
            continue;
        uint32_t traits = traits_of_function(a->m, function);
        map_set(&a->traits, function, traits);
        a->unit_traits[unit - a->l->units.data] |= traits;
        has_any = true;
    }
    return has_any;
}

void link_add_execution_modes(Linker *l)
{
    Module *m = l->m;
    Adder a = {.l = l,
               .m = m,
               .traits = {.arena = l->arena},
               .next_mode = {.arena = l->arena},
               .unit_traits = arena_zeroed(l->arena, uint32_t, l->units.count)};
    if (!ir_first(m, SECTION_ENTRY_POINTS) || !survey_libraries(&a))
        return;
    CallGraph graph = calls_build(m, l->arena);
    BitSet seen = bitset_make(l->arena, m->id_count);
    ir_foreach(m, SECTION_EXECUTION_MODES, mode)
        chain_mode(&a, mode);
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        a.entry = ir_view_entry_point(m, id);
        add_to_entry_point(&a, &graph, &seen);
    }
}
