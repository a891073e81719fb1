#include "analysis/pointer_flow.h"

#include "analysis/decorations.h"
#include "ir/ir.h"

enum {
    USUAL_USES = 6,    /* of one root */
    LONGEST_CHAIN = 64 /* simplification joins chains, so only odd input comes near it */
};

/* The pointer into the same object that an instruction starts from, or zero. */
static Id base_of(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case OpCopyObject:
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr: return as_unary(inst)->value;
    case OpBitcast:
        return ir_storage_of(m, ir_resolve(m, as_unary(inst)->value)) != IR_NOT_A_POINTER
                   ? as_unary(inst)->value
                   : 0;
    default: return ir_chain_base(inst);
    }
}

Id pointer_root(const Module *m, Id pointer)
{
    for (uint32_t steps = 0; steps < LONGEST_CHAIN; steps++) {
        const Inst *inst = ir_inst(m, pointer);
        Id base = inst->op == OpVariable      ? 0
                  : inst->op == OpAccessChain ? as_chain(inst)->base
                                              : base_of(m, inst);
        if (!base)
            break;
        pointer = ir_resolve(m, base);
    }
    return pointer;
}

bool pointer_is_non_uniform(const Module *m, Id pointer)
{
    for (uint32_t steps = 0; pointer && steps < LONGEST_CHAIN; steps++) {
        if (value_traits(m, pointer) & TRAIT_NON_UNIFORM)
            return true;
        pointer = base_of(m, ir_inst(m, pointer));
    }
    return false;
}

static bool chain_is_in_bounds(const Module *m, const Inst *chain)
{
    Id type = ir_pointee_of(m, ir_resolve(m, as_chain(chain)->base));
    ir_foreach_index(chain, id) {
        uint32_t index;
        if (!ir_const_index(m, *id, &index) || index >= ir_element_count(m, type))
            return false;
        type = ir_element_type(m, type, index);
    }
    return true;
}

bool pointer_is_in_bounds(const Module *m, Id pointer)
{
    for (uint32_t steps = 0; steps < LONGEST_CHAIN; steps++) {
        const Inst *chain = ir_inst(m, pointer);
        if (!op_is_access_chain(chain->op))
            return chain->op == OpVariable;
        if (!chain_is_in_bounds(m, chain))
            return false;
        pointer = ir_resolve(m, as_chain(chain)->base);
    }
    return false;
}

bool pointers_allow_arithmetic(const Module *m)
{
    return ir_has_capability(m, CapabilityAddresses) ||
           ir_has_capability(m, CapabilityUntypedPointersKHR);
}

bool access_is_plain(const Inst *access)
{
    const uint32_t harmless = MemoryAccessAlignedMask | MemoryAccessNontemporalMask;
    for (uint32_t i = access->op == OpLoad ? 1 : 2; i < access->count; i++) {
        if (access->args[i] & ~harmless)
            return false;
        i += (access->args[i] & MemoryAccessAlignedMask) != 0;
    }
    return true;
}

/* What is not seen may be arithmetic, wherever the module can do any. */
static uint32_t escape(const Module *m)
{
    return POINTER_ESCAPES | (pointers_allow_arithmetic(m) ? POINTER_STRAYS : 0);
}

/* `accessed` differs from the pointee in raw HLSL, whose layouts are yet to be put right. */
static uint32_t fate_of_access(const Module *m, const Inst *access, Id pointer, Id accessed)
{
    return access_is_plain(access) && accessed == ir_pointee_of(m, pointer) ? 0 : escape(m);
}

static uint32_t fate_by_opcode(const Module *m, const Inst *user, uint32_t index)
{
    Id pointer = user->args[index];
    switch (user->op) {
    case OpLoad: return POINTER_READ | fate_of_access(m, user, pointer, user->type);
    case OpStore:
        return index ? escape(m)
                     : POINTER_WRITTEN |
                           fate_of_access(m, user, pointer, ir_type_of(m, as_store(user)->value));
    case OpCopyMemory:
        return (index ? POINTER_READ : POINTER_WRITTEN) |
               fate_of_access(m, user, pointer, ir_pointee_of(m, user->args[!index]));
    case OpImageTexelPointer: return POINTER_READ | POINTER_ESCAPES;
    case OpCopyObject: return POINTER_DERIVED;
    case OpAccessChain:
    case OpInBoundsAccessChain:
        /* With addresses, an index past the end of a row reaches the next one. */
        return POINTER_DERIVED |
               (ir_has_capability(m, CapabilityAddresses) && !chain_is_in_bounds(m, user)
                    ? POINTER_STRAYS
                    : 0);
    default:
        if (ir_is_debug_info(m, user))
            return POINTER_DESCRIBED;
        return base_of(m, user) ? POINTER_ESCAPES | POINTER_STRAYS : escape(m);
    }
}

uint32_t pointer_fate(const Module *m, Id user, uint32_t index)
{
    uint32_t fate = fate_by_opcode(m, ir_inst(m, user), index);
    return effects_on(m, user) & DECORATION_FORBIDS_EDITS ? fate | escape(m) : fate;
}

PointerFlow pointer_flow_make(const Module *m)
{
    return (PointerFlow){.m = m, .slots = ir_pass_map(m)};
}

void pointer_flow_begin(PointerFlow *flow, Arena *arena)
{
    *flow = (PointerFlow){.m = flow->m, .slots = flow->slots, .arena = arena};
}

static void track(PointerFlow *flow, Id pointer, uint32_t slot)
{
    map_set(&flow->slots, pointer, slot);
    vec_push(flow->arena, &flow->pointers, pointer);
}

void pointer_flow_add_root(PointerFlow *flow, Id root)
{
    vec_push(flow->arena, &flow->roots, (PointerRoot){root, 0});
    track(flow, root, flow->roots.count);
}

static inline void add_use(PointerFlow *flow, Id user, Id pointer, uint32_t slot, uint32_t fate)
{
    flow->roots.data[slot - 1].fate |= fate;
    vec_push(flow->arena, &flow->uses, (PointerUse){user, pointer, slot - 1, fate});
}

static NOINLINE void note_use(PointerFlow *flow, Id user, uint32_t index, uint32_t slot)
{
    const Module *m = flow->m;
    uint32_t fate = pointer_fate(m, user, index);
    if (fate & POINTER_DERIVED) {
        track(flow, user, slot);
        if (pointer_root(m, user) != flow->roots.data[slot - 1].id)
            fate |= POINTER_ESCAPES | POINTER_STRAYS; /* the chain is too long to follow back */
    }
    add_use(flow, user, ir_inst(m, user)->args[index], slot, fate);
}

static inline void trace_operand(PointerFlow *flow, Id user, uint32_t index, Id pointer)
{
    uint32_t slot = pointer_flow_slot(flow, pointer);
    if (slot)
        note_use(flow, user, index, slot);
}

/* A load or store with no memory operands and no decorations, as nearly all are. */
static inline void trace_bare_access(PointerFlow *flow, Id id, const Inst *inst)
{
    const Module *m = flow->m;
    bool loads = inst->op == OpLoad;
    Id pointer = as_access(inst)->pointer, value = loads ? id : as_store(inst)->value;
    uint32_t slot = pointer_flow_slot(flow, pointer);
    if (slot && ir_type_of(m, value) == ir_pointee_of(m, pointer))
        add_use(flow, id, pointer, slot, loads ? POINTER_READ : POINTER_WRITTEN);
    else if (slot)
        note_use(flow, id, OPERAND_INDEX(StoreOperands, pointer), slot);
    if (!loads)
        trace_operand(flow, id, OPERAND_INDEX(StoreOperands, value), value);
}

static void trace_block(PointerFlow *flow, Id label)
{
    const Module *m = flow->m;
    const uint32_t *slots = map_cover(&flow->slots, m->id_count);
    ir_foreach(m, label, id) {
        const Inst *inst = ir_inst(m, id);
        if (!ir_may_name_any(inst, slots) && inst->op != OpPhi)
            continue;
        if (((inst->op == OpLoad && inst->count == 1) ||
             (inst->op == OpStore && inst->count == 2)) &&
            !inst->annotations) {
            trace_bare_access(flow, id, inst);
        } else if (inst->op == OpCopyMemory) {
            flow->has_copies = true;
            trace_operand(flow, id, OPERAND_INDEX(CopyOperands, source), as_copy(inst)->source);
            trace_operand(flow, id, OPERAND_INDEX(CopyOperands, target), as_copy(inst)->target);
        } else {
            /* A phi may name a chain that comes later. */
            bool looks_ahead = inst->op == OpPhi && ir_is_pointer_type(m, inst->type);
            ir_foreach_id(inst, ref)
                trace_operand(flow, id, (uint32_t)(ref - inst->args),
                              looks_ahead ? pointer_root(m, *ref) : *ref);
        }
    }
}

void pointer_flow_trace(PointerFlow *flow, Id function, const Cfg *cfg)
{
    vec_reserve(flow->arena, &flow->uses, USUAL_USES * (size_t)flow->roots.count);
    if (!cfg)
        ir_foreach(flow->m, function, label)
            trace_block(flow, label);
    for (BlockIndex b = 1; cfg && b <= cfg->count; b++)
        trace_block(flow, cfg->blocks[b].label);
}

void pointer_flow_end(PointerFlow *flow)
{
    vec_foreach(const Id, pointer, &flow->pointers)
        map_set(&flow->slots, *pointer, 0);
}
