#include "edit/known_memory.h"

#include "edit/values.h"

enum {
    LONGEST_LOOK_BACK = 64, /* events; this keeps the walk linear */
    MOST_INDICES = 8
};

#define CONSTANT_EVENT 0x80000000u

KnownMemory known_memory_make(Module *m)
{
    return (KnownMemory){
        .m = m, .facts = memory_facts(m, &m->context->scratch), .latest = ir_pass_map(m)};
}

void known_memory_enter_function(KnownMemory *known, const Cfg *cfg, Arena *arena)
{
    *known = (KnownMemory){
        .m = known->m, .facts = known->facts, .latest = known->latest, .cfg = cfg, .arena = arena};
    vec_push(arena, &known->log, (MemoryEvent){0});
    known_memory_forget(known);
}

void known_memory_forget(KnownMemory *known)
{
    known->first_valid = known->log.count;
}

void known_memory_note_read(KnownMemory *known)
{
    if (vec_last(&known->log).pointer)
        vec_push(known->arena, &known->log, (MemoryEvent){0});
}

static void remember(KnownMemory *known, MemoryKind kind, MemoryEvent event)
{
    Arena *arena = known->arena;
    if (kind == MEMORY_CONSTANT) {
        map_set(&known->latest, event.pointer, known->constants.count | CONSTANT_EVENT);
        vec_push(arena, &known->constants, event);
    } else {
        map_set(&known->latest, event.pointer, known->log.count);
        vec_push(arena, &known->log, event);
    }
}

/* Whether a store, or else a read, that may touch `pointer` came after the event at `since`. */
static bool was_touched(const KnownMemory *known, uint32_t since, Id pointer, bool by_store)
{
    if (since < known->first_valid || known->log.count - since > LONGEST_LOOK_BACK)
        return true;
    for (uint32_t i = since + 1; i < known->log.count; i++) {
        const MemoryEvent *event = &known->log.data[i];
        if ((event->store != 0) == by_store &&
            (!event->pointer || memory_may_alias(known->m, event->pointer, pointer)))
            return true;
    }
    return false;
}

/* NULL if the function in hand has had none. */
static const MemoryEvent *latest_event(const KnownMemory *known, Id pointer)
{
    uint32_t at = map_get(&known->latest, pointer), index = at & ~CONSTANT_EVENT;
    if (index >= (at & CONSTANT_EVENT ? known->constants.count : known->log.count))
        return NULL;
    const MemoryEvent *event =
        &(at & CONSTANT_EVENT ? known->constants.data : known->log.data)[index];
    return event->pointer == pointer ? event : NULL;
}

/* What `holder` was last seen to hold, if its part `pointer` is still the same in `block`. */
static Id recall(const KnownMemory *known, Id holder, Id pointer, BlockIndex block)
{
    const MemoryEvent *event = latest_event(known, holder);
    uint32_t at = map_get(&known->latest, holder);
    if (!event || (!(at & CONSTANT_EVENT) && was_touched(known, at, pointer, true)))
        return 0;
    bool in_reach =
        event->block == block || (cfg_dominates(known->cfg, event->block, block) &&
                                  !ir_is_opaque_type(known->m, ir_type_of(known->m, event->value)));
    return in_reach ? event->value : 0;
}

static MemoryKind kind_of_access(KnownMemory *known, const Inst *access)
{
    if (!access_is_plain(access))
        return MEMORY_VOLATILE;
    return memory_kind(&known->facts, pointer_root(known->m, as_access(access)->pointer));
}

static bool extract_from_known(KnownMemory *known, BlockIndex block, Id load)
{
    Module *m = known->m;
    Id pointer = ir_as_load(m, load)->pointer;
    const Inst *chain = ir_inst(m, pointer);
    if (!op_is_access_chain(chain->op) || !ir_index_count(chain) || chain->count > MOST_INDICES)
        return false;
    Id base = as_chain(chain)->base, whole = recall(known, base, pointer, block);
    if (!whole || !pointer_is_in_bounds(m, pointer) ||
        !type_allows_arithmetic(m, ir_type_of(m, load)) ||
        ir_type_of(m, whole) != ir_pointee_of(m, base))
        return false;

    uint32_t args[MOST_INDICES] = {whole};
    for (uint32_t i = 1; i < chain->count; i++)
        ir_const_index(m, chain->args[i], &args[i]);
    ir_rewrite(m, load, OpCompositeExtract, args, chain->count);
    return true;
}

Id known_memory_load(KnownMemory *known, BlockIndex block, Id load)
{
    Module *m = known->m;
    const Inst *inst = ir_inst(m, load);
    Id pointer = as_load(inst)->pointer;
    MemoryKind kind = kind_of_access(known, inst);
    if (kind == MEMORY_VOLATILE) {
        known_memory_forget(known);
        return 0;
    }
    /* A relaxed load may not stand in for an exact one. */
    uint32_t traits = value_traits(m, load);
    Id value = traits & TRAIT_OTHER ? 0 : recall(known, pointer, pointer, block);
    if (value && ir_type_of(m, value) == inst->type &&
        !(ir_op(m, value) == OpLoad && value_traits(m, value) & ~traits & TRAIT_RELAXED))
        return value;
    if (!traits && extract_from_known(known, block, load))
        return load;
    remember(known, kind, (MemoryEvent){pointer, load, 0, block});
    return 0;
}

bool known_memory_store(KnownMemory *known, BlockIndex block, Id store)
{
    Module *m = known->m;
    const Inst *inst = ir_inst(m, store);
    Id pointer = as_store(inst)->pointer, value = as_store(inst)->value;
    MemoryKind kind = kind_of_access(known, inst);
    if (kind == MEMORY_VOLATILE || kind == MEMORY_CONSTANT) {
        known_memory_forget(known);
        return false;
    }
    if (kind == MEMORY_PRIVATE && recall(known, pointer, pointer, block) == value) {
        ir_erase(m, store);
        return true;
    }

    const MemoryEvent *last = latest_event(known, pointer);
    bool overwrites = last && last->store && last->block == block &&
                      !was_touched(known, map_get(&known->latest, pointer), pointer, false) &&
                      ir_type_of(m, last->value) == ir_type_of(m, value);
    if (overwrites)
        ir_erase(m, last->store);
    remember(known, kind, (MemoryEvent){pointer, value, store, block});
    return overwrites;
}
