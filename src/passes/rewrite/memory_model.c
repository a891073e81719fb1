/* Moving to the Vulkan memory model, in which accesses say what decorations used to. */
#include "analysis/layout.h"
#include "analysis/memory.h"
#include "edit/values.h"
#include "passes/rewrite/memory_order.h"
#include "spirv/stages.h"

enum {
    IS_COHERENT = 1 << 0,
    IS_VOLATILE = 1 << 1,
    LONGEST_TRACE = 64,
    ACCESS_BITS_WITH_VALUES = MemoryAccessAlignedMask | MemoryAccessMakePointerAvailableMask |
                              MemoryAccessMakePointerVisibleMask |
                              MemoryAccessAliasScopeINTELMaskMask | MemoryAccessNoAliasINTELMaskMask
};

static const char NO_FORM[] = "this access to shared, coherent or volatile memory cannot be "
                              "upgraded to the Vulkan memory model";

/* What a pointer or image whose variable cannot be seen may be one of. */
typedef enum Family {
    FAMILY_IMAGES,
    FAMILY_BUFFERS,
    FAMILY_OTHERS,
    FAMILY_COUNT
} Family;

typedef struct Upgrade {
    Module *m;
    IndexMap inside; /* for each type, the qualities of any member at any depth */
    uint32_t of_any[FAMILY_COUNT];
    bool has_tessellation_control;
} Upgrade;

/* The memory operands that an access must gain. */
typedef struct Addition {
    uint32_t bits;
    uint32_t scope; /* if the bits make the access available or visible */
} Addition;

static uint32_t quality_of(uint32_t decoration)
{
    return decoration == DecorationCoherent   ? IS_COHERENT
           : decoration == DecorationVolatile ? IS_VOLATILE
                                              : 0;
}

static uint32_t declared_qualities(const Module *m, Id id, uint32_t member, bool any_member)
{
    uint32_t qualities = 0;
    ir_foreach_decoration_of(m, id, view)
        if (any_member || view.member == member)
            qualities |= quality_of(view.kind);
    return qualities;
}

static Family family_of(const Module *m, Id id)
{
    switch (ir_storage_of(m, id)) {
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer: return FAMILY_BUFFERS;
    case StorageClassUniformConstant:
    case StorageClassImage:
    case IR_NOT_A_POINTER: return FAMILY_IMAGES;
    default: return FAMILY_OTHERS;
    }
}

/* An address of a whole block has no variable: its type says all. */
static bool is_block_address(const Module *m, Id id)
{
    return ir_storage_of(m, id) == StorageClassPhysicalStorageBuffer &&
           ir_has_decoration(m, ir_pointee_of(m, id), DecorationBlock);
}

static uint32_t qualities_along_chain(const Upgrade *u, const Inst *chain)
{
    const Module *m = u->m;
    uint32_t qualities = 0;
    Id type = ir_pointee_of(m, as_chain(chain)->base);
    uint32_t member = 0;
    ir_foreach_index(chain, index) {
        if (ir_op(m, type) == OpTypeStruct && ir_const_index(m, *index, &member))
            qualities |= declared_qualities(m, type, member, false);
        type = ir_element_type(m, type, member);
    }
    return qualities;
}

/* Of a pointer or an image: what is declared on the way from its variable, and inside it. */
static uint32_t qualities_of(const Upgrade *u, Id id)
{
    const Module *m = u->m;
    uint32_t qualities = map_get(&u->inside, ir_pointee_of(m, id));
    for (uint32_t steps = 0; steps < LONGEST_TRACE; steps++) {
        const Inst *inst = ir_inst(m, id);
        qualities |= declared_qualities(m, id, IR_NO_MEMBER, false);
        if (inst->op == OpUntypedVariableKHR)
            return qualities |
                   map_get(&u->inside, OPERAND_OR_ZERO(m, id, UntypedVariableOperands, data_type));
        if (inst->op == OpVariable)
            return qualities;
        bool from_image = inst->op == OpImageTexelPointer || ir_loads_handle(m, inst);
        if (op_is_access_chain(inst->op))
            qualities |= qualities_along_chain(u, inst);
        else if (inst->op != OpCopyObject && !from_image)
            break;
        id = as_unary(inst)->value;
    }
    return qualities | (is_block_address(m, id) ? 0 : u->of_any[family_of(m, id)]);
}

static uint32_t count_bits(uint32_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* Sets bits in the mask at `position`, which is added if there is none. The scope goes after the
 * first `earlier_values` of the words that follow the mask. */
static void add_operands(Module *m, Id id, uint32_t position, Addition addition,
                         uint32_t earlier_values)
{
    const Inst *inst = ir_inst(m, id);
    WordVec args = {0};
    if (!addition.bits)
        return;
    upgrade_require_editable(m, id);
    if (inst->count < position)
        ir_fail(m, SPK_UNSUPPORTED, id, "%s", NO_FORM);
    uint32_t cut = MIN(position + 1 + earlier_values, inst->count);
    words_append(m->arena, &args, inst->args, cut);
    if (args.count == position)
        vec_push(m->arena, &args, 0);
    args.data[position] |= addition.bits;
    if (addition.scope)
        vec_push(m->arena, &args, ir_const_uint(m, addition.scope));
    words_append(m->arena, &args, inst->args + cut, inst->count - cut);
    ir_rewrite(m, id, inst->op, args.data, args.count);
}

static void add_memory_operands(Module *m, Id id, uint32_t position, Addition addition)
{
    const uint32_t earlier = MemoryAccessAlignedMask | MemoryAccessMakePointerAvailableMask;
    uint32_t mask = ir_arg(m, id, position);
    /* DXC's inline SPIR-V has operands of the Vulkan model before the module has that model. */
    if (mask & addition.bits & ACCESS_BITS_WITH_VALUES)
        addition.scope = 0;
    add_operands(m, id, position, addition, count_bits(mask & earlier));
}

static bool may_be_non_private(const Module *m, Id pointer)
{
    return ir_storage_of(m, pointer) == StorageClassWorkgroup ||
           family_of(m, pointer) == FAMILY_BUFFERS;
}

static Addition addition_for(const Upgrade *u, Id pointer, bool writes)
{
    uint32_t storage = ir_storage_of(u->m, pointer), qualities = qualities_of(u, pointer);
    bool is_handle = storage == StorageClassUniformConstant; /* its qualities are the texels' */
    Addition addition = {qualities & IS_VOLATILE && !is_handle ? MemoryAccessVolatileMask : 0, 0};
    if (storage == StorageClassWorkgroup)
        addition.scope = ScopeWorkgroup;
    else if (qualities & IS_COHERENT && may_be_non_private(u->m, pointer))
        addition.scope = ScopeQueueFamily;
    if (addition.scope)
        addition.bits |=
            MemoryAccessNonPrivatePointerMask |
            (writes ? MemoryAccessMakePointerAvailableMask : MemoryAccessMakePointerVisibleMask);
    return addition;
}

/* Loads and stores of every kind name the pointer first, and only the loads have a result. */
static void upgrade_access(Upgrade *u, Id id)
{
    const Inst *inst = ir_inst(u->m, id);
    uint32_t position;
    if (find_operand_of_kind(inst, OPERAND_MEMORY_ACCESS, &position))
        add_memory_operands(u->m, id, position, addition_for(u, inst->args[0], !inst->type));
}

static void upgrade_texel_access(Upgrade *u, Id id, uint32_t position, bool writes)
{
    uint32_t qualities = qualities_of(u, ir_as_texel(u->m, id)->image);
    Addition addition = {qualities & IS_VOLATILE ? ImageOperandsVolatileTexelMask : 0, 0};
    if (qualities & IS_COHERENT) {
        addition.bits |=
            ImageOperandsNonPrivateTexelMask |
            (writes ? ImageOperandsMakeTexelAvailableMask : ImageOperandsMakeTexelVisibleMask);
        bool has_scope = ir_arg(u->m, id, position) &
                         (ImageOperandsMakeTexelAvailableMask | ImageOperandsMakeTexelVisibleMask);
        addition.scope = has_scope ? 0 : ScopeQueueFamily;
    }
    add_operands(u->m, id, position, addition, ir_inst(u->m, id)->count);
}

/* Where a copy's memory operands for the source start. If it has one set, that is for both. */
static uint32_t end_of_target_operands(const Inst *copy, uint32_t first)
{
    return first == copy->count
               ? first
               : first + 1 + count_bits(copy->args[first] & ACCESS_BITS_WITH_VALUES);
}

/* The copy keeps its id, as the store. */
static void split_copy(Module *m, Id id, Id type)
{
    Inst *copy = ir_inst(m, id);
    uint32_t end = end_of_target_operands(copy, 2), start = end < copy->count ? end : 2;
    WordVec args = {0};
    vec_push(m->arena, &args, as_copy(copy)->source);
    words_append(m->arena, &args, copy->args + start, copy->count - start);
    Builder b = builder_before(m, id);
    as_copy(copy)->source = build(&b, OpLoad, type, args.data, args.count);
    ir_rewrite(m, id, OpStore, copy->args, end);
}

/* Gives a copy a set of memory operands for each side, and returns where the source's start. */
static uint32_t separate_operands(Module *m, Id id, uint32_t first)
{
    const Inst *copy = ir_inst(m, id);
    uint32_t end = end_of_target_operands(copy, first);
    if (end < copy->count)
        return end;
    WordVec args = {0};
    words_append(m->arena, &args, copy->args, copy->count);
    if (end == first)
        words_append(m->arena, &args, WORDS(MemoryAccessNoneMask, MemoryAccessNoneMask));
    else
        words_append(m->arena, &args, copy->args + first, end - first);
    ir_rewrite(m, id, copy->op, args.data, args.count);
    return MAX(end, first + 1);
}

/* A copy can be non-private only if both its sides can; otherwise it becomes a load and a store. */
static void upgrade_copy(Upgrade *u, Id id, const Inst *copy)
{
    Module *m = u->m;
    Id target = as_copy(copy)->target, source = as_copy(copy)->source;
    Addition write = addition_for(u, target, true), read = addition_for(u, source, false);
    if (!write.bits && !read.bits)
        return;
    upgrade_require_editable(m, id);
    if ((write.scope || read.scope) &&
        !(may_be_non_private(m, target) && may_be_non_private(m, source))) {
        Id type = ir_pointee_of(m, ir_pointee_of(m, target) ? target : source);
        if (copy->op == OpCopyMemorySized || !type)
            ir_fail(m, SPK_UNSUPPORTED, id, "%s", NO_FORM);
        split_copy(m, id, type);
        add_memory_operands(m, copy->prev, OPERAND_INDEX(LoadOperands, access), read);
        add_memory_operands(m, id, OPERAND_INDEX(StoreOperands, access), write);
        return;
    }
    uint32_t first = copy->op == OpCopyMemory ? 2 : 3;
    uint32_t second = m->version < VERSION(1, 4) ? first : separate_operands(m, id, first);
    add_memory_operands(m, id, second, read);
    add_memory_operands(m, id, first, write);
}

/* Modf and Frexp take no memory operands, so they write to a local, and a store follows. */
static void store_separately(Module *m, Id id, Id *pointer)
{
    upgrade_require_editable(m, id);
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
    Id *output = glsl == GlslModf || glsl == GlslFrexp ? &as_ext_inst(inst)->operands[1] : NULL;
    if (output && ir_pointee_of(m, *output) && addition_for(u, *output, true).bits)
        store_separately(m, id, output);
    switch (inst->op) {
    case OpCopyMemory:
    case OpCopyMemorySized: upgrade_copy(u, id, inst); break;
    case OpImageRead:
    case OpImageSparseRead:
        upgrade_texel_access(u, id, OPERAND_INDEX(ImageReadOperands, mask), false);
        break;
    case OpImageWrite: upgrade_texel_access(u, id, 3, true); break;
    case OpControlBarrier:
        /* In tessellation control, the old barrier ordered the outputs without saying so. */
        upgrade_order(m, id, u->has_tessellation_control ? MemorySemanticsOutputMemoryMask : 0);
        break;
    default: {
        bool is_volatile = grammar_instruction(inst->op)->instruction_class == CLASS_ATOMIC &&
                           qualities_of(u, as_atomic(inst)->pointer) & IS_VOLATILE;
        upgrade_access(u, id);
        upgrade_order(m, id, is_volatile ? MemorySemanticsVolatileMask : 0);
    }
    }
}

static void survey(Upgrade *u)
{
    const Module *m = u->m;
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        u->has_tessellation_control |=
            ir_view_entry_point(m, id).model == ExecutionModelTessellationControl;
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op != OpTypeStruct && !type_is_array(m, id))
            continue;
        uint32_t qualities = declared_qualities(m, id, 0, true);
        ir_foreach_id(inst, part)
            qualities |= map_get(&u->inside, *part);
        map_set(&u->inside, id, qualities);
        u->of_any[FAMILY_BUFFERS] |= qualities;
    }
    ir_foreach_decoration(m, view)
        if (view.member == IR_NO_MEMBER)
            u->of_any[family_of(m, view.target)] |= quality_of(view.kind);
}

/* An unknown instruction may be an access, to whatever it names. */
static void check_unknown_accesses(const Upgrade *u)
{
    const Module *m = u->m;
    for (Id id = 0; m->first_unknown && id < m->id_count; id++) {
        if (!ir_is_pinned(m, id) || ir_is_erased(m, id))
            continue;
        if (ir_op(m, ir_type_of(m, id)) == OpTypeImage
                ? qualities_of(u, id)
                : ir_storage_of(m, id) != IR_NOT_A_POINTER && addition_for(u, id, false).bits)
            ir_fail(m, SPK_UNSUPPORTED, id,
                    "the memory model cannot be upgraded, since an unknown instruction may access "
                    "this shared, coherent or volatile memory");
    }
}

Changes pass_upgrade_memory_model(Pass *pass)
{
    Module *m = pass->m;
    MemoryModelOperands *memory = ir_as_memory_model(m, ir_memory_model(m));
    if (memory->model == MemoryModelVulkan)
        return 0;
    if (memory->model != MemoryModelGLSL450 && memory->model != MemoryModelSimple) {
        ir_report(m, SPK_WARNING, ir_memory_model(m), "only a shader's memory model is upgraded");
        return 0;
    }
    if (m->context->target->spirv_version < VERSION(1, 3))
        fail(m->context, SPK_UNSUPPORTED,
             "the memory model cannot be upgraded for %s: Vulkan's needs SPIR-V 1.3",
             m->context->target->name);
    Upgrade u = {.m = m, .inside = ir_map(m, pass->scratch)};
    survey(&u);
    check_unknown_accesses(&u);
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            upgrade_instruction(&u, id);
    ir_foreach_decoration(m, view)
        if (quality_of(view.kind))
            ir_erase(m, view.id);

    memory->model = MemoryModelVulkan;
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
    bool may_trace = stage_of(model) & STAGES_RAY & ~(Stages)STAGE_ANY_HIT;
    return may_trace && memory_builtin_names_hardware(builtin);
}

static bool may_read(const Module *m, const BitSet *variables, Id pointer)
{
    Id root = pointer_root(m, pointer);
    return bitset_has(variables, root) ||
           (ir_storage_of(m, root) == StorageClassInput && !op_is_variable(ir_op(m, root)));
}

Changes pass_spread_volatile_semantics(Pass *pass)
{
    Module *m = pass->m;
    BitSet variables = bitset_make(pass->scratch, m->id_count);
    bool by_operand = ir_as_memory_model(m, ir_memory_model(m))->model == MemoryModelVulkan;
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
    ir_foreach_editable(m, function)
        if (by_operand && changes)
            ir_foreach_in_function(m, function, id)
                if (ir_op(m, id) == OpLoad && may_read(m, &variables, ir_as_load(m, id)->pointer))
                    add_memory_operands(m, id, OPERAND_INDEX(LoadOperands, access),
                                        (Addition){MemoryAccessVolatileMask, 0});
    return changes;
}
