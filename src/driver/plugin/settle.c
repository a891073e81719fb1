/* Bringing a module that a plugin has edited back to what the reader guarantees, which the
 * validator takes for granted, and then validating it. */
#include "driver/plugin/host.h"
#include "edit/debug_info.h"
#include "edit/handles.h"
#include "edit/values.h"
#include "format/binary/binary.h"
#include "ir/order.h"
#include "ir/storage.h"
#include "validate/validate.h"

/* Debug information about what was erased, taken out of its block. */
typedef struct Orphan {
    Id id;
    Place place;
} Orphan;

typedef struct Settler {
    Host *h;
    Module *m;
    BitSet defined; /* so far, in the order of the file */
    VEC(Orphan) orphans;
} Settler;

static void check_label(Host *h, Id user, Id label)
{
    if (ir_op(h->m, label) != OpLabel || ir_parent(h->m, label) != ir_function_of(h->m, user))
        host_fail(h, user, "%s is not a block of this function", ir_describe(h->m, label));
}

void host_check_block(Host *h, Id block)
{
    const Module *m = h->m;
    Id last = ir_terminator(m, block), merge = ir_merge_inst(m, block);
    const Inst *terminator = ir_inst(m, last);
    if (!op_is_terminator(terminator->op) && op_is_known(terminator->op))
        host_fail(h, block, "the block has no terminator");
    ir_foreach_target(terminator, target)
        check_label(h, last, *target);
    const Inst *header = ir_inst(m, merge);
    if (header->op == OpSelectionMerge)
        check_label(h, merge, as_selection_merge(header)->merge);
    if (header->op == OpLoopMerge) {
        check_label(h, merge, as_loop_merge(header)->merge);
        check_label(h, merge, as_loop_merge(header)->continue_target);
    }
}

static void drop_erased_from_interface(Host *h, Id entry_point)
{
    Module *m = h->m;
    live_uses_drop_user(h, entry_point);
    EntryPointView view = ir_view_entry_point(m, entry_point);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < view.interface_count; i++)
        if (!ir_is_erased(m, view.interface[i]))
            view.interface[kept++] = view.interface[i];
    Inst *inst = ir_inst(m, entry_point);
    ir_truncate_args(inst, inst->count - view.interface_count + kept);
    live_uses_add_user(h, entry_point);
}

static bool names_erased(const Module *m, const Inst *inst)
{
    ir_foreach_id(inst, ref)
        if (ir_is_erased(m, *ref))
            return true;
    return false;
}

static void expect_defined(Settler *s, Id user, Id id)
{
    if (!bitset_has(&s->defined, id) && ir_op(s->m, id) != IR_UNKNOWN_RESULT)
        host_fail(s->h, user, "%s is used before its definition", ir_describe(s->m, id));
}

static void expect_not_erased(Settler *s, Id user, Id id)
{
    if (ir_is_erased(s->m, id))
        host_fail(s->h, user, "%s was erased but is still used", ir_describe(s->m, id));
}

/* How many words a literal takes depends on a type, which may have changed. */
static void check_literal_widths(Settler *s, Id id)
{
    Inst *inst = ir_inst(s->m, id);
    uint32_t id_mask = inst->id_mask;
    if (ir_classify(s->m, inst) != WALK_END || inst->id_mask != id_mask)
        host_fail(s->h, id, "the literals do not have the width of their type");
}

static void settle_instruction(Settler *s, Id id)
{
    Module *m = s->m;
    Inst *inst = ir_inst(m, id);
    if (annotates_erased(m, inst))
        return;
    ir_resolve_args(m, inst);
    if (inst->parent == SECTION_ENTRY_POINTS && names_erased(m, inst))
        drop_erased_from_interface(s->h, id);
    if (ir_is_debug_info(m, inst) && is_in_block(m, id) && !host_is_frozen(m, id) &&
        names_erased(m, inst)) {
        vec_push(m->arena, &s->orphans, (Orphan){id, {inst->parent, inst->next}});
        ir_unlink(m, id);
        return;
    }

    ir_foreach_id(inst, ref)
        expect_not_erased(s, id, *ref);
    if (inst->type) {
        expect_not_erased(s, id, inst->type);
        expect_defined(s, id, inst->type);
    }
    if (inst->op == OpSwitch)
        expect_defined(s, id, as_switch(inst)->selector);
    if (inst->op == OpSwitch || inst->op == OpConstant || inst->op == OpSpecConstant)
        check_literal_widths(s, id);
    bitset_add(&s->defined, id);
}

static void settle_block(Settler *s, Id block)
{
    Module *m = s->m;
    ir_foreach_safe(m, block, id) {
        settle_instruction(s, id);
        const Inst *inst = ir_inst(m, id);
        if (op_is_terminator(inst->op) && inst->next)
            host_fail(s->h, id, "a terminator is not the last instruction of its block");
    }
    host_check_block(s->h, block);
}

static Settler settle_all(Host *h)
{
    Module *m = h->m;
    debug_forget_erased(m);
    ir_order_globals(m);
    Settler s = {h, m, bitset_make(m->arena, m->id_count), {0}};
    for (Id section = SECTION_CAPABILITIES; section < SECTION_END; section++)
        ir_foreach(m, section, id)
            settle_instruction(&s, id);
    ir_foreach_function(m, function) {
        ir_flow_changed(m, function); /* a plugin may assign any operand */
        ir_foreach_param(m, function, param)
            settle_instruction(&s, param);
        ir_foreach(m, function, block)
            settle_block(&s, block);
    }
    return s;
}

static void validate(Host *h, ValidationLevel level)
{
    if (!validate_module(h->m, level))
        host_fail(h, 0, "validation found the errors above");
}

/* A walk of the plugin's may be about to reach one of them. */
static void put_back_orphans(Settler *s)
{
    while (s->orphans.count) {
        Orphan orphan = vec_pop(&s->orphans);
        ir_insert(s->m, orphan.place.container, orphan.place.before, orphan.id);
    }
}

void host_check_whole(Host *h)
{
    if (h->whole_id_count == h->m->id_count)
        return;
    answers_forget(h);
    Settler s = settle_all(h);
    validate(h, VALIDATE_ESSENTIALS);
    put_back_orphans(&s);
    h->whole_id_count = h->m->id_count;
}

const uint32_t *host_binary(Host *h, size_t *count)
{
    host_expect_pointer(h, count, "count");
    host_check_whole(h);
    Settler s = h->unsettled ? settle_all(h) : (Settler){0};
    Words words = binary_write(h->m);
    put_back_orphans(&s);
    *count = words.count;
    return words.data;
}

void host_settle(Host *h)
{
    Module *m = h->m;
    if (m->id_count != h->settled_id_count)
        host_touch(h);
    if (!h->unsettled)
        return;
    host_erase_patterns(h);
    Settler s = settle_all(h);
    vec_foreach(const Orphan, orphan, &s.orphans)
        ir_erase(m, orphan->id);
    /* Only now, as this looks at definitions that the walk above may not have reached. */
    if (h->moved_code)
        ir_foreach_function(m, function)
            if (ir_is_editable(m, function))
                handles_repeat(m, function);
    if (h->added_variables || host_has_stubs(h))
        validate(h, VALIDATE_ESSENTIALS);
    if (h->added_variables)
        entry_lists_update(m, m->arena, (PassSettings){true, true, true});
    if (host_has_stubs(h))
        host_link_libraries(h);
    validate(h, m->context->flags & SPK_SKIP_VALIDATION ? VALIDATE_ESSENTIALS : VALIDATE_RULES);
    h->unsettled = h->moved_code = h->added_variables = false;
}
