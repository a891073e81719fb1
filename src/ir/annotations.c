#include "ir/annotations.h"

#include "spirv/operands.h"

static bool is_name(uint32_t op)
{
    return op == OpName || op == OpMemberName;
}

bool ir_has_decorations(const Module *m, Id target)
{
    ir_foreach_annotation(m, target, id)
        if (!is_name(ir_op(m, id)))
            return true;
    return false;
}

Id ir_find_decoration(const Module *m, Id target, uint32_t member, uint32_t kind)
{
    if (member == IR_NO_MEMBER && kind != DecorationUserSemantic &&
        kind != DecorationUserTypeGOOGLE) {
        ir_foreach_own_decoration(m, target, view)
            if (view.kind == kind)
                return view.id;
        return 0;
    }
    ir_foreach_decoration_of(m, target, view)
        if (view.kind == kind && view.member == member)
            return view.id;
    return 0;
}

bool ir_decoration_value(const Module *m, Id target, uint32_t member, uint32_t kind,
                         uint32_t *value)
{
    DecorationView view;
    if (!ir_view_decoration(m, ir_find_decoration(m, target, member, kind), &view) ||
        !view.value_count)
        return false;
    *value = view.values[0];
    return true;
}

void ir_chain_annotation(Module *m, Id annotation)
{
    Inst *inst = ir_inst(m, annotation);
    Id target = as_annotation(inst)->target, after = target;
    if (!ir_is_own_decoration(inst))
        ir_foreach_own_decoration(m, target, view)
            after = view.id;
    inst->annotations = ir_inst(m, after)->annotations;
    ir_inst(m, after)->annotations = annotation;
}

void ir_attach_annotation(Module *m, Id annotation)
{
    ir_append(m, is_name(ir_op(m, annotation)) ? SECTION_NAMES : SECTION_DECORATIONS, annotation);
    ir_chain_annotation(m, annotation);
}

static WordVec start_annotation(Module *m, Id target, uint32_t member)
{
    WordVec args = {0};
    vec_push(m->arena, &args, target);
    if (member != IR_NO_MEMBER)
        vec_push(m->arena, &args, member);
    return args;
}

void ir_decorate(Module *m, Id target, uint32_t member, uint32_t kind, const uint32_t *values,
                 uint32_t count)
{
    for (DecorationView view =
             ir_seek_decoration(m, ir_find_decoration(m, target, member, kind), true);
         view.id; view = ir_seek_decoration(m, ir_inst(m, view.id)->annotations, true))
        if (view.kind == kind && view.member == member && view.value_count == count &&
            (!count || memcmp(view.values, values, count * sizeof *values) == 0))
            return;
    WordVec args = start_annotation(m, target, member);
    vec_push(m->arena, &args, kind);
    words_append(m->arena, &args, values, count);
    uint32_t op = member == IR_NO_MEMBER ? OpDecorate : OpMemberDecorate;
    ir_attach_annotation(m, ir_create(m, op, 0, args.data, args.count));
}

void ir_add_decoration(Module *m, Id target, uint32_t kind)
{
    ir_decorate(m, target, IR_NO_MEMBER, kind, NULL, 0);
}

void ir_remove_decoration(Module *m, Id target, uint32_t member, uint32_t kind)
{
    ir_foreach_decoration_of(m, target, view)
        if (view.kind == kind && view.member == member)
            ir_erase(m, view.id);
}

Id ir_copy_annotation(Module *m, const Inst *annotation, Id to)
{
    Id copy = ir_clone(m, annotation);
    ir_as_annotation(m, copy)->target = to;
    ir_attach_annotation(m, copy);
    return copy;
}

void ir_copy_annotations(Module *m, Id from, Id to)
{
    ir_foreach_annotation(m, from, id)
        ir_copy_annotation(m, ir_inst(m, id), to);
}

/* Groups may apply a decoration twice, which plain decorations may not. */
static void erase_repeated_decorations(Module *m)
{
    HashTable seen = hash_make(m->arena, 0);
    ir_foreach_decoration(m, view) {
        const Inst *inst = ir_inst(m, view.id);
        if (ir_is_pinned(m, view.id))
            continue;
        uint32_t hash = hash_words(inst->op, inst->args, inst->count);
        HashSlot *slot = hash_first(&seen, hash);
        while (slot->value && !ir_same_words(ir_inst(m, slot->value), inst))
            slot = hash_next(&seen, slot, hash);
        if (slot->value)
            ir_erase(m, view.id);
        else
            hash_fill(&seen, slot, hash, view.id);
    }
}

void ir_flatten_decoration_groups(Module *m)
{
    /* The reader chained a copy of each group's decorations to its targets, in no list. */
    BitSet targets = {{.arena = m->arena}};
    bool applied = false;
    ir_foreach(m, SECTION_DECORATIONS, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op == OpGroupDecorate || inst->op == OpGroupMemberDecorate) {
            ir_foreach_id(inst, target)
                if (target != &as_group_decorate(inst)->group && bitset_add(&targets, *target))
                    ir_foreach_annotation(m, *target, copy)
                        if (!ir_parent(m, copy))
                            ir_insert_before(m, id, copy);
            ir_erase(m, id);
            applied = true;
        } else if (inst->op == OpDecorationGroup) {
            ir_erase(m, id);
        }
    }
    if (applied)
        erase_repeated_decorations(m);
}

static Id find_name(const Module *m, Id target, uint32_t member)
{
    ir_foreach_annotation(m, target, id) {
        const Inst *inst = ir_inst(m, id);
        if (member == IR_NO_MEMBER
                ? inst->op == OpName
                : inst->op == OpMemberName && as_annotation(inst)->member == member)
            return id;
    }
    return 0;
}

const char *ir_name(const Module *m, Id target, uint32_t member)
{
    Id name = find_name(m, target, member);
    return name ? ir_string_arg(ir_inst(m, name), member == IR_NO_MEMBER ? 1 : 2) : NULL;
}

void ir_set_name(Module *m, Id target, uint32_t member, const char *name)
{
    for (Id old; (old = find_name(m, target, member)) != 0;)
        ir_erase(m, old);
    WordVec args = start_annotation(m, target, member);
    ir_push_string(m->arena, &args, name);
    uint32_t op = member == IR_NO_MEMBER ? OpName : OpMemberName;
    ir_attach_annotation(m, ir_create(m, op, 0, args.data, args.count));
}

void ir_push_string(Arena *arena, WordVec *words, const char *string)
{
    uint32_t count = string_words(string);
    vec_reserve(arena, words, count);
    words->data[words->count + count - 1] = 0;
    memcpy(words->data + words->count, string, strlen(string));
    words->count += count;
}

uint32_t ir_linkage(const Module *m, Id target, const char **name)
{
    DecorationView view;
    Id decoration = ir_find_decoration(m, target, IR_NO_MEMBER, DecorationLinkageAttributes);
    if (!ir_view_decoration(m, decoration, &view))
        return IR_NO_LINKAGE;
    if (name)
        *name = (const char *)view.values;
    return view.values[view.value_count - 1];
}
