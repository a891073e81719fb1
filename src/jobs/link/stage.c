/* Input and Output variables. Modules for different stages may use one location or built-in in
 * different ways, so two variables are the same only where one entry point reaches both. */
#include "analysis/interface.h"
#include "analysis/layout.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

typedef struct Stage {
    Linker *l;
    BitSet retyped;
    bool has_retyped;

    /* For the entry point at hand. Zero stands for a library's exports, taken together. */
    Id entry_point;
    uint32_t model;
    KeyTable owners;
} Stage;

static SlotVec slots_of(const Stage *s, Id variable)
{
    SlotVec slots = {0};
    interface_add_slots(s->l->m, s->model, variable, s->l->arena, &slots);
    return slots;
}

static bool same_slots(const SlotVec *a, const SlotVec *b)
{
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++) {
        const InterfaceSlot *x = &a->data[i], *y = &b->data[i];
        same = x->built_in == y->built_in && x->location == y->location &&
               x->component == y->component && x->index == y->index &&
               (x->built_in != INTERFACE_NONE || !((x->flags ^ y->flags) & SLOT_INTERPOLATION));
    }
    return same;
}

/* Whether no array among a's built-ins is shorter than the same one among b's. */
static bool covers(const Module *m, const SlotVec *a, const SlotVec *b)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (type_default_length(m, a->data[i].type) < type_default_length(m, b->data[i].type))
            return false;
    return true;
}

static bool merge_variables(Stage *s, Id kept, Id gone)
{
    Linker *l = s->l;
    const Module *m = l->m;
    SlotVec ours = slots_of(s, kept), theirs = slots_of(s, gone);
    if (!same_slots(&ours, &theirs))
        return false;
    if (link_unify_types(l, ir_type_of(m, kept), ir_type_of(m, gone))) {
        link_plan_merge(l, kept, gone);
        return true;
    }
    /* GLSL's indices are signed and HLSL's unsigned, and glslang sizes gl_ClipDistance by use. */
    if (ours.data[0].built_in == INTERFACE_NONE ||
        !link_types_match(l, ir_type_of(m, kept), ir_type_of(m, gone), ALIKE_AS_BUILT_INS))
        return false;
    if (covers(m, &ours, &theirs))
        link_plan_merge(l, kept, gone);
    else if (covers(m, &theirs, &ours))
        link_plan_merge(l, gone, kept);
    else
        return false;
    bitset_add(&s->retyped, link_survivor(l, kept));
    s->has_retyped = true;
    return true;
}

static void report_clash(const Stage *s, const InterfaceSlot *slot, Id owner)
{
    const Linker *l = s->l;
    const char *direction = ir_storage_of(l->m, owner) == StorageClassInput ? "input" : "output";
    const char *entry_point = ir_view_entry_point(l->m, s->entry_point).name;
    if (slot->built_in != INTERFACE_NONE)
        link_report(l, SPK_ERROR, slot->variable,
                    "built-in clash: the %s %s of '%s' is declared in another form in %s",
                    direction, grammar_enumerant_name(OPERAND_BUILT_IN, slot->built_in),
                    entry_point, link_unit_of(l, owner)->name);
    else
        link_report(l, SPK_ERROR, slot->variable,
                    "location clash: %s location %u of '%s' holds another variable in %s",
                    direction, slot->location, entry_point, link_unit_of(l, owner)->name);
    link_note_both(l, slot->variable, owner);
}

/* Claims a slot's components, and returns the other variable that has one of them, or zero. */
static Id claim_slot(Stage *s, const InterfaceSlot *slot)
{
    bool is_built_in = slot->built_in != INTERFACE_NONE;
    if (!is_built_in && slot->location == INTERFACE_NONE)
        return 0;
    for (uint32_t mask = is_built_in ? 1 : slot_component_mask(slot); mask; mask &= mask - 1) {
        keys_put(&s->owners, WORDS(ir_storage_of(s->l->m, slot->variable), slot->built_in,
                                   slot->location, lowest_bit_index(mask), slot->index,
                                   is_built_in ? 0 : slot->flags & SLOT_PATCH));
        Id owner = link_survivor(s->l, keys_first(&s->owners, slot->variable));
        if (owner != slot->variable)
            return owner;
    }
    return 0;
}

static void claim_variable(Stage *s, Id variable)
{
    Linker *l = s->l;
    SlotVec slots = slots_of(s, variable);
    vec_foreach(const InterfaceSlot, slot, &slots) {
        Id owner = claim_slot(s, slot);
        if (!owner)
            continue;
        if (!merge_variables(s, owner, variable) && s->entry_point &&
            link_unit_of(l, owner) != link_unit_of(l, variable) &&
            bitset_add(&l->reported, variable))
            report_clash(s, slot, owner);
        return;
    }
}

/* A library that was compiled for another stage does not know that these must be Flat. */
static void flatten_integer_built_in(const Stage *s, Id variable)
{
    Module *m = s->l->m;
    if (s->model == ExecutionModelFragment && ir_storage_of(m, variable) == StorageClassInput &&
        link_unit_of(s->l, variable) != link_unit_of(s->l, s->entry_point) &&
        ir_has_decoration(m, variable, DecorationBuiltIn) &&
        ir_op(m, ir_scalar_type(m, ir_pointee_of(m, variable))) == OpTypeInt)
        ir_add_decoration(m, variable, DecorationFlat);
}

static void unify_from(Stage *s, const IdVec *roots)
{
    Linker *l = s->l;
    IdVec variables = {0};
    global_uses_reach(&l->uses, roots->data, roots->count, &variables);
    link_check_resources(l, &variables, s->entry_point ? SPK_ERROR : SPK_WARNING);
    s->owners = keys_make(l->arena);
    vec_foreach(const Id, variable, &variables) {
        uint32_t storage = ir_storage_of(l->m, *variable);
        if (storage == StorageClassInput || storage == StorageClassOutput) {
            flatten_integer_built_in(s, *variable);
            claim_variable(s, link_survivor(l, *variable));
        }
    }
}

void link_unify_interfaces(Linker *l)
{
    Module *m = l->m;
    Stage s = {.l = l, .retyped = bitset_make(l->arena, 0)};
    IdVec roots = {0};
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView view = ir_view_entry_point(m, id);
        s.entry_point = id;
        s.model = view.model;
        roots.count = 0;
        words_append(l->arena, &roots, view.interface, view.interface_count);
        vec_push(l->arena, &roots, view.function);
        unify_from(&s, &roots);
    }
    if (link_has_flag(l, SPK_LINK_CREATE_LIBRARY)) {
        s.entry_point = 0;
        s.model = ExecutionModelVertex; /* any in which no variable is arrayed */
        unify_from(&s, &l->definitions);
    }

    vec_foreach(const Id, gone, &l->merged)
        if (bitset_has(&s.retyped, *gone))
            bitset_add(&s.retyped, link_survivor(l, *gone));
    link_make_merges(l);
    if (s.has_retyped)
        link_retype_uses(m, &s.retyped);
}
