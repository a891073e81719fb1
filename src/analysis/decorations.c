#include "analysis/decorations.h"

#include "ir/ir.h"

uint32_t effects_on_slow(const Module *m, Id target)
{
    uint32_t effects = 0;
    if (ir_op(m, target) == OpTypeStruct) {
        ir_foreach_decoration_of(m, target, view)
            effects |= effects_of_decoration(&view);
    } else {
        ir_foreach_own_decoration(m, target, view)
            effects |= effects_of_decoration(&view);
    }
    return effects;
}

static bool is_notable(const Module *m, const DecorationView *view)
{
    return view->kind == DecorationInvariant ||
           effects_of_decoration(view) & (DECORATION_KEEPS_ALIVE | DECORATION_KEEPS_ACCESSES) ||
           ir_op(m, view->target) == OpFunction || ir_is_pinned(m, view->id);
}

IdVec effects_notable_decorations(const Module *m)
{
    if (!m->knows_notable_decorations) {
        Module *owner = (Module *)m; /* keeping an answer changes nothing that the module says */
        owner->notable_decorations.count = 0;
        ir_foreach_decoration(m, view)
            if (is_notable(m, &view))
                vec_push(m->arena, &owner->notable_decorations, view.id);
        owner->knows_notable_decorations = true;
    }
#ifdef SPVKIT_DEBUG_CHECKS
    uint32_t next = 0;
    ir_foreach_decoration(m, view) {
        bool is_listed =
            next < m->notable_decorations.count && m->notable_decorations.data[next] == view.id;
        assert(is_listed || !is_notable(m, &view));
        next += is_listed;
    }
#endif
    return m->notable_decorations;
}

void effects_spread_to_holders(const Module *m, BitSet *ids)
{
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if (!op_is_type(inst->op) && !op_is_variable(inst->op))
            continue;
        if (bitset_has(ids, inst->type))
            bitset_add(ids, id);
        ir_foreach_id(inst, part)
            if (bitset_has(ids, *part) && op_is_type(ir_op(m, *part)))
                bitset_add(ids, id);
    }
}

/* An initializer is a store, and these are stores that others see: an output's goes to the next
 * stage, and Workgroup blocks overlay one another. */
static bool initializes_for_others(const Module *m, Id variable)
{
    uint32_t storage = ir_as_any_variable(m, variable)->storage;
    return ir_initializer(m, variable) &&
           (storage == StorageClassOutput ||
            (storage == StorageClassWorkgroup &&
             ir_has_capability(m, CapabilityWorkgroupMemoryExplicitLayoutKHR)));
}

BitSet effects_without_use(const Module *m, Arena *arena)
{
    BitSet ids = {{.arena = arena}};
    bool any_type = false;
    IdVec notable = effects_notable_decorations(m);
    vec_foreach(const Id, id, &notable) {
        DecorationView view = ir_decoration(m, *id);
        if (effects_of_decoration(&view) & DECORATION_KEEPS_ALIVE) {
            bitset_add(&ids, view.target);
            any_type |= op_is_type(ir_op(m, view.target));
        }
    }
    if (any_type)
        effects_spread_to_holders(m, &ids);
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        for (uint32_t i = 0; i < entry.interface_count; i++) {
            Id variable = entry.interface[i];
            if (op_is_variable(ir_op(m, variable)) && initializes_for_others(m, variable))
                bitset_add(&ids, variable);
        }
    }
    return ids;
}

bool module_is_library(const Module *m)
{
    return ir_has_capability(m, CapabilityLinkage) || !ir_first(m, SECTION_ENTRY_POINTS);
}

uint32_t effects_of_modes(const Module *m)
{
    uint32_t effects = module_is_library(m) ? MODE_WORST : 0;
    if (ir_has_capability(m, CapabilityPoisonFreezeKHR))
        effects |= MODE_POISONS;
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        effects |= mode_effects(ir_as_mode(m, id)->mode);
    return effects;
}

uint32_t value_traits_slow(const Module *m, Id id)
{
    uint32_t traits = 0;
    ir_foreach_own_decoration(m, id, view)
        traits |= view.kind == DecorationRelaxedPrecision ? TRAIT_RELAXED
                  : view.kind == DecorationNoContraction  ? TRAIT_NO_CONTRACTION
                  : view.kind == DecorationNonUniform     ? TRAIT_NON_UNIFORM
                                                          : TRAIT_OTHER;
    return traits;
}
