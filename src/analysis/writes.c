#include "analysis/writes.h"

#include "analysis/constructs.h"
#include "ir/ir.h"

#include <stdlib.h>

/* No id is so large. A storage class is added to the last. */
enum {
    ALL_MEMORY = 0x7F000000,
    SHARED_MEMORY,
    MEMORY_OF_CLASS
};

static uint32_t memory_of(const Module *m, Id pointer)
{
    Id root = pointer_root(m, pointer);
    uint32_t storage = ir_storage_of(m, root);
    if (ir_is_own_memory(m, root))
        return op_is_variable(ir_op(m, root)) ? root : ALL_MEMORY;
    if (storage == StorageClassUniform || storage == StorageClassPhysicalStorageBuffer)
        storage = StorageClassStorageBuffer;
    return storage == StorageClassGeneric ? ALL_MEMORY : MEMORY_OF_CLASS + storage;
}

static void note(Writes *w, uint32_t position, uint32_t memory, Id pointer)
{
    vec_push(w->arena, &w->list, (Write){memory, position, pointer});
}

static bool is_volatile(const Writes *w, Id pointer)
{
    return w->memory->any_volatile &&
           memory_kind(w->memory, pointer_root(w->memory->m, pointer)) == MEMORY_VOLATILE;
}

static void note_instruction(Writes *w, uint32_t position, const Inst *inst)
{
    const Module *m = w->memory->m;
    if (inst->op == OpLoad || inst->op == OpStore || inst->op == OpCopyMemory) {
        Id pointer = as_access(inst)->pointer;
        if (!access_is_plain(inst) || is_volatile(w, pointer) ||
            (inst->op == OpCopyMemory && is_volatile(w, as_copy(inst)->source)))
            note(w, position, SHARED_MEMORY, 0);
        if (inst->op != OpLoad)
            note(w, position, memory_of(m, pointer), pointer);
    } else if (ir_effect(m, inst) == EFFECT_ANY && inst->op != OpPhi && !op_is_merge(inst->op) &&
               !op_is_variable(inst->op) && !ir_is_debug_info(m, inst)) {
        note(w, position, SHARED_MEMORY, 0);
        ir_foreach_id(inst, ref) {
            if (ir_op(m, *ref) == OpFunction)
                note(w, position, ALL_MEMORY, 0);
            else if (ir_is_own_memory(m, *ref))
                note(w, position, memory_of(m, *ref), 0);
        }
    }
}

static uint64_t sort_key(uint32_t memory, uint32_t position)
{
    return (uint64_t)memory << 32 | position;
}

static int compare_writes(const void *left, const void *right)
{
    const Write *a = left, *b = right;
    int order = compare_numbers(sort_key(a->memory, a->position), sort_key(b->memory, b->position));
    return order ? order : compare_numbers(a->pointer, b->pointer);
}

void writes_list(Writes *w, const Cfg *cfg, Arena *arena)
{
    const Module *m = cfg->m;
    *w = (Writes){w->memory, w->positions, cfg, .arena = arena};
    uint32_t position = 0;
    for (BlockIndex b = CFG_ENTRY; b <= cfg->count; b++) {
        map_set(&w->positions, cfg->blocks[b].label, ++position);
        ir_foreach(m, cfg->blocks[b].label, id) {
            map_set(&w->positions, id, ++position);
            if (op_effect(ir_op(m, id)) <= EFFECT_READS)
                note_instruction(w, position, ir_inst(m, id));
        }
    }
    if (w->list.count)
        qsort(w->list.data, w->list.count, sizeof *w->list.data, compare_writes);
}

uint32_t writes_horizon(const Writes *w, BlockIndex from, Id to)
{
    const Cfg *cfg = w->cfg;
    BlockIndex block = cfg_block_of(cfg, to);
    if (!ir_is_structured(cfg->m) && cfg->has_back_edges && from != block)
        return UINT32_MAX;
    uint32_t horizon = writes_position(w, to);
    for (BlockIndex loop = construct_loop_of(cfg, block); loop > from;
         loop = cfg->blocks[loop].loop)
        horizon = MAX(horizon, writes_position(w, cfg->blocks[cfg->blocks[loop].merge].label));
    return horizon;
}

static bool changes_in(const Writes *w, uint32_t memory, const Place *place, uint32_t first,
                       uint32_t end, uint32_t *budget)
{
    uint32_t low = 0, high = w->list.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const Write *write = &w->list.data[middle];
        if (sort_key(write->memory, write->position) < sort_key(memory, first))
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < w->list.count; low++, --*budget) {
        const Write *write = &w->list.data[low];
        if (write->memory != memory || write->position >= end)
            break;
        if (!*budget || !write->pointer || memory == ALL_MEMORY ||
            place_may_overlap(w->memory->m, place, write->pointer))
            return true;
    }
    return false;
}

bool writes_may_change(const Writes *w, const Place *place, uint32_t first, uint32_t end,
                       uint32_t *budget)
{
    const Module *m = w->memory->m;
    MemoryKind kind = memory_kind(w->memory, pointer_root(m, place->base));
    if (kind == MEMORY_CONSTANT)
        return false;
    uint32_t memory = memory_of(m, place->base);
    return kind == MEMORY_VOLATILE || memory == ALL_MEMORY ||
           ir_has_capability(m, CapabilityAddresses) ||
           changes_in(w, ALL_MEMORY, place, first, end, budget) ||
           (memory >= MEMORY_OF_CLASS && changes_in(w, SHARED_MEMORY, place, first, end, budget)) ||
           changes_in(w, memory, place, first, end, budget);
}
