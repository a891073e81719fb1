/* The old memory model takes any mix of scope, order and storage classes. Vulkan's has no
 * sequential consistency, and wants an order and a storage class together or not at all. Where the
 * old form leaves doubt, the new one is the stronger reading. */
#include "passes/rewrite/memory_order.h"

enum {
    ACQUIRES = MemorySemanticsAcquireMask | MemorySemanticsAcquireReleaseMask |
               MemorySemanticsSequentiallyConsistentMask,
    RELEASES = MemorySemanticsReleaseMask | MemorySemanticsAcquireReleaseMask |
               MemorySemanticsSequentiallyConsistentMask,
    SHARED_STORAGE = MemorySemanticsUniformMemoryMask | MemorySemanticsWorkgroupMemoryMask |
                     MemorySemanticsImageMemoryMask,
    VULKAN_STORAGE = SHARED_STORAGE | MemorySemanticsOutputMemoryMask,
    OTHER_STORAGE = MemorySemanticsSubgroupMemoryMask | MemorySemanticsCrossWorkgroupMemoryMask |
                    MemorySemanticsAtomicCounterMemoryMask
};

typedef struct Order {
    bool acquires, releases;
    uint32_t storage;
} Order;

bool find_operand_of_kind(const Inst *inst, OperandKind kind, uint32_t *position)
{
    const GrammarInstruction *grammar = grammar_instruction(inst->op);
    for (*position = 0; *position < grammar->operand_count; ++*position)
        if (grammar_operands[grammar->first_operand + *position].kind == kind)
            return true;
    return false;
}

void upgrade_require_editable(const Module *m, Id id)
{
    if (!ir_is_editable(m, ir_function_of(m, id)))
        ir_fail(m, SPK_UNSUPPORTED, id,
                "the memory model cannot be upgraded, since this would have to change in a "
                "function with an unknown instruction");
}

static Order order_of(uint32_t semantics)
{
    return (Order){semantics & ACQUIRES, semantics & RELEASES,
                   semantics & (VULKAN_STORAGE | OTHER_STORAGE)};
}

static uint32_t semantics_of(Order order)
{
    if (!order.acquires && !order.releases)
        return MemorySemanticsRelaxedMask;
    uint32_t direction = !order.releases   ? MemorySemanticsAcquireMask
                         : !order.acquires ? MemorySemanticsReleaseMask
                                           : MemorySemanticsAcquireReleaseMask;
    return direction | order.storage | (order.storage & VULKAN_STORAGE ? 0 : SHARED_STORAGE);
}

static void set_value(Module *m, Id id, uint32_t position, uint32_t value)
{
    uint32_t old;
    if (ir_const_index(m, ir_arg(m, id, position), &old) && old != value) {
        upgrade_require_editable(m, id);
        ir_inst(m, id)->args[position] = ir_const_uint(m, value);
    }
}

/* What a failed exchange does must be a part of what a successful one does. */
static void upgrade_unequal(Module *m, Id id, uint32_t position, Order *equal, uint32_t extra)
{
    uint32_t semantics, scope = ScopeQueueFamily;
    if (!ir_const_index(m, ir_arg(m, id, position), &semantics))
        return;
    ir_const_index(m, ir_as_atomic(m, id)->scope, &scope);
    Order unequal = order_of(scope == ScopeInvocation ? 0 : semantics);
    unequal.releases = false;
    semantics = semantics_of(unequal);
    equal->acquires |= unequal.acquires;
    equal->storage |= order_of(semantics).storage;
    set_value(m, id, position, semantics | extra);
}

void upgrade_order(Module *m, Id id, uint32_t extra)
{
    const Inst *inst = ir_inst(m, id);
    uint32_t position, semantics, scope = ScopeQueueFamily;
    if (!find_operand_of_kind(inst, OPERAND_ID_MEMORY_SEMANTICS, &position) || !position)
        return;
    if (!ir_const_index(m, inst->args[position - 1], &scope)) {
        upgrade_require_editable(m, id);
        ir_add_capability(m, CapabilityVulkanMemoryModelDeviceScope); /* which it may become */
    }
    /* The old model's Device scope is what the new one calls QueueFamily. */
    if (scope == ScopeDevice)
        set_value(m, id, position - 1, ScopeQueueFamily);
    if (!ir_const_index(m, inst->args[position], &semantics)) {
        if (extra)
            ir_fail(m, SPK_UNSUPPORTED, id,
                    "the memory model cannot be upgraded, since these semantics have to change and "
                    "are no constant; try --freeze-spec-const first");
        return;
    }

    Order order = order_of(scope == ScopeInvocation ? 0 : semantics);
    order.storage |= extra & VULKAN_STORAGE;
    if (scope == ScopeInvocation && order.storage)
        set_value(m, id, position - 1, ScopeWorkgroup);
    bool is_barrier = inst->op == OpMemoryBarrier || inst->op == OpControlBarrier;
    if (is_barrier && order.storage && !order.acquires && !order.releases)
        order.acquires = order.releases = true;
    order.releases &= inst->op != OpAtomicLoad;
    order.acquires &= inst->op != OpAtomicStore;
    extra &= MemorySemanticsVolatileMask;
    if (inst->op == OpAtomicCompareExchange || inst->op == OpAtomicCompareExchangeWeak)
        upgrade_unequal(m, id, position + 1, &order, extra);
    set_value(m, id, position, semantics_of(order) | extra);
    if (inst->op == OpMemoryBarrier && !semantics_of(order)) {
        upgrade_require_editable(m, id);
        ir_erase(m, id);
    }
}
