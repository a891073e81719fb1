/* Moving to the Vulkan memory model, in which accesses say what decorations used to. */
#include "analysis/memory.h"
#include "passes/pass.h"
#include "transform/values.h"

enum {
    IS_COHERENT = 1 << 0,
    IS_VOLATILE = 1 << 1,
    LONGEST_TRACE = 64
};

static const char NO_FORM[] = "this access to shared, coherent or volatile memory cannot be "
                              "upgraded to the Vulkan memory model";

typedef struct Upgrade {
    Module *m;
    IndexMap inside; /* for each type, the qualities of any member at any depth */
    uint32_t of_any_image, of_any_buffer; /* for a pointer whose variable cannot be seen */
    bool has_tessellation_control;
} Upgrade;

static uint32_t quality_of(uint32_t decoration)
{
    return decoration == DecorationCoherent   ? IS_COHERENT
           : decoration == DecorationVolatile ? IS_VOLATILE
                                              : 0;
}

static uint32_t declared_qualities(const Module *m, Id id, uint32_t member, bool any_member)
{
    uint32_t qualities = 0;
    DecorationView view;
    ir_foreach_annotation(m, id, annotation)
        if (ir_view_decoration(m, annotation, &view) && (any_member || view.member == member))
            qualities |= quality_of(view.kind);
    return qualities;
}

static uint32_t qualities_if_untraced(const Upgrade *u, Id id)
{
    uint32_t storage = ir_storage_of(u->m, id);
    if (storage == StorageClassUniform || storage == StorageClassStorageBuffer)
        return u->of_any_buffer;
    return storage == StorageClassUniformConstant || storage == IR_NOT_A_POINTER ? u->of_any_image
                                                                                 : 0;
}

/* Of a pointer or an image: what is declared on the way from its variable, and inside it. */
static uint32_t qualities_of(const Upgrade *u, Id id)
{
    const Module *m = u->m;
    uint32_t qualities = map_get(&u->inside, ir_pointee_of(m, id));
    for (uint32_t steps = 0; steps < LONGEST_TRACE; steps++) {
        const Inst *inst = ir_inst(m, id);
        qualities |= declared_qualities(m, id, IR_NO_MEMBER, false);
        if (inst->op == OpVariable || inst->op == OpUntypedVariableKHR)
            return qualities;
        bool from_image =
            inst->op == OpImageTexelPointer ||
            (inst->op == OpLoad && ir_storage_of(m, inst->args[0]) == StorageClassUniformConstant);
        if (!op_is_access_chain(inst->op) && inst->op != OpCopyObject && !from_image)
            break;
        id = inst->args[0];
        Id type = ir_pointee_of(m, id);
        for (uint32_t i = 1, member = 0; op_is_access_chain(inst->op) && i < inst->count; i++) {
            if (ir_op(m, type) == OpTypeStruct && ir_const_index(m, inst->args[i], &member) &&
                map_get(&u->inside, type))
                qualities |= declared_qualities(m, type, member, false);
            type = ir_element_type(m, type, member);
        }
    }
    return qualities | qualities_if_untraced(u, id);
}

/* Sets bits in the mask at `position`, adding the mask if there is none, and appends `scope`. */
static void add_operands(Module *m, Id id, uint32_t position, uint32_t bits, Id scope)
{
    const Inst *inst = ir_inst(m, id);
    WordVec args = {0};
    if (!bits)
        return;
    if (inst->count < position)
        ir_fail(m, SPK_UNSUPPORTED, id, "%s", NO_FORM);
    words_append(m->arena, &args, inst->args, inst->count);
    if (args.count == position)
        vec_push(m->arena, &args, 0);
    args.data[position] |= bits;
    if (scope)
        vec_push(m->arena, &args, scope);
    ir_rewrite(m, id, inst->op, args.data, args.count);
}

static void upgrade_access(Upgrade *u, Id id, uint32_t position, bool writes)
{
    Module *m = u->m;
    Id pointer = ir_arg(m, id, 0);
    uint32_t storage = ir_storage_of(m, pointer), qualities = qualities_of(u, pointer);
    bool shared = storage == StorageClassWorkgroup;
    bool buffer = storage == StorageClassUniform || storage == StorageClassStorageBuffer ||
                  storage == StorageClassPhysicalStorageBuffer;
    bool coherent = shared || (buffer && qualities & IS_COHERENT);
    bool is_handle = storage == StorageClassUniformConstant; /* its qualities are the texels' */
    uint32_t bits = qualities & IS_VOLATILE && !is_handle ? MemoryAccessVolatileMask : 0;
    if (coherent)
        bits |= MemoryAccessNonPrivatePointerMask | (writes ? MemoryAccessMakePointerAvailableMask
                                                            : MemoryAccessMakePointerVisibleMask);
    add_operands(m, id, position, bits,
                 coherent ? ir_const_uint(m, shared ? ScopeWorkgroup : ScopeQueueFamily) : 0);
}

static void upgrade_texel_access(Upgrade *u, Id id, uint32_t position, bool writes)
{
    uint32_t qualities = qualities_of(u, ir_arg(u->m, id, 0));
    uint32_t bits = qualities & IS_VOLATILE ? ImageOperandsVolatileTexelMask : 0;
    if (qualities & IS_COHERENT)
        bits |= ImageOperandsNonPrivateTexelMask |
                (writes ? ImageOperandsMakeTexelAvailableMask : ImageOperandsMakeTexelVisibleMask);
    add_operands(u->m, id, position, bits,
                 qualities & IS_COHERENT ? ir_const_uint(u->m, ScopeQueueFamily) : 0);
}

/* The old model's Device scope is what the new one calls QueueFamily. */
static void upgrade_scope(Module *m, Id *scope)
{
    uint32_t value;
    if (ir_const_index(m, *scope, &value) && value == ScopeDevice)
        *scope = ir_const_uint(m, ScopeQueueFamily);
}

static void add_semantics(Module *m, Id *semantics, uint32_t bits)
{
    uint32_t value;
    if (bits && ir_const_index(m, *semantics, &value))
        *semantics = ir_const_uint(m, value | bits);
}

static void upgrade_control_barrier(Upgrade *u, Inst *barrier)
{
    Module *m = u->m;
    const uint32_t orderings =
        MemorySemanticsAcquireMask | MemorySemanticsReleaseMask | MemorySemanticsAcquireReleaseMask;
    uint32_t semantics, scope;
    upgrade_scope(m, &barrier->args[1]);
    /* In tessellation control, the old barrier ordered the outputs without saying so. */
    if (!u->has_tessellation_control || !ir_const_index(m, barrier->args[2], &semantics))
        return;
    add_semantics(m, &barrier->args[2],
                  MemorySemanticsOutputMemoryMask |
                      (semantics & orderings ? 0 : MemorySemanticsAcquireReleaseMask));
    if (ir_const_index(m, barrier->args[1], &scope) && scope == ScopeInvocation)
        barrier->args[1] = ir_const_uint(m, ScopeWorkgroup);
}

static void upgrade_atomic(Upgrade *u, Inst *atomic)
{
    uint32_t bits =
        qualities_of(u, atomic->args[0]) & IS_VOLATILE ? MemorySemanticsVolatileMask : 0;
    upgrade_scope(u->m, &atomic->args[1]);
    add_semantics(u->m, &atomic->args[2], bits);
    if (atomic->op == OpAtomicCompareExchange || atomic->op == OpAtomicCompareExchangeWeak)
        add_semantics(u->m, &atomic->args[3], bits);
}

static bool needs_operands(const Upgrade *u, Id pointer)
{
    return ir_storage_of(u->m, pointer) == StorageClassWorkgroup || qualities_of(u, pointer);
}

/* Modf and Frexp take no memory operands, so they write to a local, and a store follows. */
static void store_separately(Module *m, Id id, Id *pointer)
{
    Id local = value_add_variable(m, ir_function_of(m, id), ir_pointee_of(m, *pointer));
    Builder b = builder_before(m, id);
    b.before = ir_next(m, id);
    build_store(&b, *pointer, build_load(&b, local));
    *pointer = local;
}

static void upgrade_instruction(Upgrade *u, Id id)
{
    Module *m = u->m;
    Inst *inst = ir_inst(m, id);
    uint32_t glsl = ir_glsl_op(m, inst);
    if ((glsl == GlslModf || glsl == GlslFrexp) && ir_pointee_of(m, ir_arg(m, id, 3)) &&
        needs_operands(u, inst->args[3]))
        store_separately(m, id, &inst->args[3]);
    if ((inst->op == OpCopyMemory || inst->op == OpCopyMemorySized) &&
        (needs_operands(u, inst->args[0]) || needs_operands(u, inst->args[1]))) {
        if (!value_split_copy(m, id))
            ir_fail(m, SPK_UNSUPPORTED, id, "%s", NO_FORM);
        upgrade_access(u, inst->prev, 1, false);
    }
    switch (inst->op) {
    case OpLoad: upgrade_access(u, id, 1, false); break;
    case OpStore: upgrade_access(u, id, 2, true); break;
    case OpCooperativeMatrixLoadKHR:
    case OpCooperativeMatrixLoadNV: upgrade_access(u, id, 3, false); break;
    case OpCooperativeMatrixStoreKHR:
    case OpCooperativeMatrixStoreNV: upgrade_access(u, id, 4, true); break;
    case OpImageRead:
    case OpImageSparseRead: upgrade_texel_access(u, id, 2, false); break;
    case OpImageWrite: upgrade_texel_access(u, id, 3, true); break;
    case OpMemoryBarrier: upgrade_scope(m, &inst->args[0]); break;
    case OpControlBarrier: upgrade_control_barrier(u, inst); break;
    default:
        if (grammar_instruction(inst->op)->instruction_class == CLASS_ATOMIC)
            upgrade_atomic(u, inst);
    }
}

static void survey_globals(Upgrade *u)
{
    const Module *m = u->m;
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        uint32_t qualities = declared_qualities(m, id, 0, true);
        if (inst->op == OpTypeStruct || inst->op == OpTypeArray || inst->op == OpTypeRuntimeArray) {
            ir_foreach_id(inst, part)
                qualities |= map_get(&u->inside, *part);
            map_set(&u->inside, id, qualities);
            u->of_any_buffer |= qualities;
        } else if (ir_storage_of(m, id) == StorageClassUniformConstant) {
            u->of_any_image |= qualities;
        } else if (ir_storage_of(m, id) != StorageClassInput) {
            u->of_any_buffer |= qualities;
        }
    }
}

Changes pass_upgrade_memory_model(Pass *pass)
{
    Module *m = pass->m;
    Inst *model = ir_inst(m, ir_memory_model(m));
    if (model->args[1] != MemoryModelGLSL450 && model->args[1] != MemoryModelSimple)
        return 0;
    if (m->first_unknown)
        ir_fail(m, SPK_UNSUPPORTED, m->first_unknown,
                "the memory model cannot be upgraded in a module with an unknown instruction");
    Upgrade u = {.m = m, .inside = ir_map(m, pass->scratch)};
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        u.has_tessellation_control |=
            ir_view_entry_point(m, id).model == ExecutionModelTessellationControl;
    survey_globals(&u);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            ir_foreach(m, block, id)
                upgrade_instruction(&u, id);
    ir_foreach(m, SECTION_DECORATIONS, id) {
        DecorationView view;
        if (ir_view_decoration(m, id, &view) && quality_of(view.kind))
            ir_erase(m, id);
    }

    model->args[1] = MemoryModelVulkan;
    ir_add_capability(m, CapabilityVulkanMemoryModel);
    if (m->version < VERSION(1, 5))
        ir_add_extension(m, "SPV_KHR_vulkan_memory_model");
    m->version = MAX(m->version, VERSION(1, 3)); /* which that extension needs */
    return CHANGED_ALL;
}

static bool must_be_volatile(const Module *m, uint32_t model, Id variable)
{
    uint32_t builtin;
    if (!ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBuiltIn, &builtin))
        return false;
    if (model == ExecutionModelFragment)
        return builtin == BuiltInHelperInvocation && m->version >= VERSION(1, 6);
    if (builtin == BuiltInRayTmaxKHR)
        return model == ExecutionModelIntersectionKHR;
    bool may_trace = model >= ExecutionModelRayGenerationKHR &&
                     model <= ExecutionModelCallableKHR && model != ExecutionModelAnyHitKHR;
    return may_trace && memory_builtin_names_hardware(builtin);
}

Changes pass_spread_volatile_semantics(Pass *pass)
{
    Module *m = pass->m;
    BitSet variables = bitset_make(pass->scratch, m->id_count);
    bool by_operand = ir_arg(m, ir_memory_model(m), 1) == MemoryModelVulkan;
    Changes changes = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        for (uint32_t i = 0; i < entry.interface_count; i++) {
            if (!must_be_volatile(m, entry.model, entry.interface[i]))
                continue;
            if (!by_operand)
                ir_add_decoration(m, entry.interface[i], DecorationVolatile);
            bitset_add(&variables, entry.interface[i]);
            changes = CHANGED_OTHER;
        }
    }
    ir_foreach_function(m, function)
        if (by_operand && changes && ir_is_editable(m, function))
            ir_foreach(m, function, block)
                ir_foreach(m, block, id)
                    if (ir_op(m, id) == OpLoad &&
                        bitset_has(&variables, pointer_root(m, ir_arg(m, id, 0))))
                        add_operands(m, id, 1, MemoryAccessVolatileMask, 0);
    return changes;
}
