/* Comparing and unifying types that come from different inputs. */
#include "jobs/link/linker.h"

/* The first id that was seen with the same layout decorations. */
static Id layout_class(Linker *l, KeyTable *layouts, Id type)
{
    link_put_annotations(l, layouts, type, KEY_LAYOUT);
    return keys_first(layouts, type);
}

static bool match(Linker *l, Id a, Id b, Likeness likeness, bool unify)
{
    if (a == b || ir_op(l->m, a) != ir_op(l->m, b))
        return a == b;
    Arena *scratch = &l->m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    TypeMatcher matcher = {l->m, l->m, likeness, .arena = scratch};
    KeyTable layouts = keys_make(scratch);
    bool alike = types_match(&matcher, a, b);
    if (likeness != ALIKE_BUT_FOR_LAYOUT)
        vec_foreach(const TypePair, pair, &matcher.pairs)
            alike =
                alike && layout_class(l, &layouts, pair->a) == layout_class(l, &layouts, pair->b);
    for (uint32_t i = 0; alike && unify && i < matcher.pairs.count; i++) {
        /* The earlier one is defined before the users of both. */
        Id x = link_survivor(l, matcher.pairs.data[i].a);
        Id y = link_survivor(l, matcher.pairs.data[i].b);
        link_plan_merge(l, MIN(x, y), MAX(x, y));
    }
    arena_release(scratch, mark);
    return alike;
}

bool link_types_match(Linker *l, Id a, Id b, Likeness likeness)
{
    return match(l, a, b, likeness, false);
}

bool link_unify_types(Linker *l, Id a, Id b)
{
    return match(l, a, b, ALIKE_BUT_FOR_NAMES, true);
}

IndexMap link_hash_types(const Module *m, Arena *arena)
{
    IndexMap hashes = {.arena = arena};
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        uint64_t length;
        /* A pointer may be named before it is defined, so it counts as zero everywhere. */
        if (!op_is_type(inst->op) || ir_is_pointer_type(m, id))
            continue;
        uint32_t hash = hash_mix(link_hash_layout(m, id), inst->op);
        for (uint32_t i = 0; i < inst->count; i++) {
            bool is_depth =
                inst->op == OpTypeImage && &inst->args[i] == &as_image_type(inst)->depth;
            if (!ir_arg_is_id(inst, i))
                hash = hash_mix(hash, is_depth ? 0 : inst->args[i]);
            else if (ir_const_bits(m, inst->args[i], &length))
                hash = hash_mix(hash, (uint32_t)length);
            else
                hash = hash_mix(hash, map_get(&hashes, inst->args[i]));
        }
        map_set(&hashes, id, hash);
    }
    return hashes;
}
