/* Removes the members of structs that nothing selects. A block's other members keep their offsets,
 * so the host's data still fits; reflection no longer shows the removed ones. Structs that are used
 * whole, that another stage sees, or that are in writable or physical memory stay as they are. */
#include "analysis/layout.h"
#include "passes/pass.h"

typedef struct Members {
    Module *m;
    Arena *scratch;
    IndexMap first; /* from a struct to its members' entries in `places`, plus one */
    WordVec places; /* at first whether a member is used; then its new index, or REMOVED */
    BitSet whole;   /* types that are used whole, with all that they hold */
    IdVec selectors;
} Members;

#define REMOVED UINT32_MAX

static uint32_t *place_of(const Members *s, Id type, uint32_t member)
{
    return &s->places.data[map_get(&s->first, type) - 1 + member];
}

/* Follows the indices of a chain or extract, marking the members or else renumbering them. */
static void follow_indices(Members *s, Inst *inst, bool renumber)
{
    Module *m = s->m;
    bool by_id = op_is_access_chain(inst->op);
    Id whole = as_unary(inst)->value;
    Id type = inst->op == OpCompositeExtract ? ir_type_of(m, whole) : ir_pointee_of(m, whole);
    ir_foreach_index(inst, operand) {
        uint32_t index = *operand;
        if (by_id && !ir_const_index(m, *operand, &index))
            index = 0;
        if (ir_op(m, type) == OpTypeStruct && index < ir_inst(m, type)->count) {
            uint32_t *place = place_of(s, type, index);
            if (!renumber)
                *place = true;
            else if (*place != index)
                *operand = by_id ? ir_const_scalar(m, ir_type_of(m, *operand), *place) : *place;
        }
        type = ir_element_type(m, type, index);
    }
}

static void note_whole_use(Members *s, const Inst *inst)
{
    bitset_add(&s->whole, inst->type);
    ir_foreach_id(inst, ref)
        bitset_add(&s->whole, op_is_type(ir_op(s->m, *ref)) ? *ref : ir_type_of(s->m, *ref));
}

static bool hides_members(const Pass *pass, Id variable)
{
    const Module *m = pass->m;
    Id type = innermost_element(m, ir_pointee_of(m, variable));
    switch (ir_storage_of(m, variable)) {
    case StorageClassUniform:
    case StorageClassPushConstant:
        /* The linker merges a block with other modules' declarations of it. */
        return !pass->settings.preserve_bindings && !ir_has_capability(m, CapabilityLinkage) &&
               !ir_has_decoration(m, type, DecorationBufferBlock);
    case StorageClassFunction:
    case StorageClassPrivate: return ir_linkage(m, variable, NULL) == IR_NO_LINKAGE;
    default: return false;
    }
}

static void note_uses(Members *s, const Pass *pass, Id id, bool editable)
{
    Inst *inst = ir_inst(s->m, id);
    if (!editable || ir_is_pinned(s->m, id)) {
        bitset_add(&s->whole, id);
        note_whole_use(s, inst);
    } else if (op_is_access_chain(inst->op) || inst->op == OpCompositeExtract ||
               inst->op == OpArrayLength) {
        follow_indices(s, inst, false);
        vec_push(s->scratch, &s->selectors, id);
    } else if (inst->op == OpVariable) {
        if (ir_initializer(s->m, id) || !hides_members(pass, id))
            note_whole_use(s, inst);
    } else if (inst->op == OpTypePointer) {
        if (as_pointer_type(inst)->storage == StorageClassPhysicalStorageBuffer)
            bitset_add(&s->whole, as_pointer_type(inst)->pointee);
    } else if (inst->op == OpTypeFunction ||
               (inst->op != OpLoad && !op_is_type(inst->op) && !ir_is_debug_info(s->m, inst))) {
        note_whole_use(s, inst);
    }
}

/* Types come after their parts, so one walk backwards reaches all that a whole type holds. */
static bool choose_members(Members *s)
{
    const Module *m = s->m;
    bool any = false;
    ir_foreach_reverse(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        bool whole =
            bitset_has(&s->whole, id) || (inst->op == OpTypeStruct && !ir_element_count(m, id));
        if (whole && op_is_type(inst->op))
            ir_foreach_id(inst, part)
                bitset_add(&s->whole, *part);
        if (inst->op != OpTypeStruct)
            continue;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < inst->count; i++) {
            uint32_t *place = place_of(s, id, i);
            bool last_chance = !kept && i + 1 == inst->count;
            *place = whole || *place || last_chance ? kept++ : REMOVED;
        }
        any |= kept < inst->count;
    }
    return any;
}

static void shrink_struct(Members *s, Id id, Inst *inst)
{
    Module *m = s->m;
    uint32_t kept = 0;
    ir_foreach_annotation(m, id, annotation) {
        Inst *note = ir_inst(m, annotation);
        DecorationView view;
        bool on_member = note->op == OpMemberName ||
                         (ir_view_decoration(m, annotation, &view) && view.member != IR_NO_MEMBER);
        uint32_t *member = &as_annotation(note)->member;
        if (on_member && *member < inst->count && (*member = *place_of(s, id, *member)) == REMOVED)
            ir_erase(m, annotation);
    }
    for (uint32_t i = 0; i < inst->count; i++)
        if (*place_of(s, id, i) != REMOVED)
            inst->args[kept++] = inst->args[i];
    ir_truncate_args(inst, kept);
}

Changes pass_dead_members(Pass *pass)
{
    Module *m = pass->m;
    Members s = {
        m,  pass->scratch, ir_map(m, pass->scratch), {0}, bitset_make(pass->scratch, m->id_count),
        {0}};
    if (!ir_is_structured(m))
        return 0; /* a kernel's layouts are implicit */
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) != OpTypeStruct)
            continue;
        map_set(&s.first, id, s.places.count + 1);
        for (uint32_t i = 0; i < ir_inst(m, id)->count; i++)
            vec_push(pass->scratch, &s.places, false);
    }
    if (!s.places.count)
        return 0;
    ir_foreach(m, SECTION_GLOBALS, id)
        note_uses(&s, pass, id, true);
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            note_uses(&s, pass, id, ir_is_editable(m, function));
    if (!choose_members(&s))
        return 0;

    vec_foreach(Id, id, &s.selectors)
        follow_indices(&s, ir_inst(m, *id), true);
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpTypeStruct)
            shrink_struct(&s, id, ir_inst(m, id));
    m->pristine = false;
    return CHANGED_USES;
}
