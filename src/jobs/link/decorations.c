/* Comparing and merging all the names and decorations of two ids. */
#include <stdlib.h>

#include "jobs/link/linker.h"

#define KIND_NAME UINT32_MAX

/* These say what code does not do, so they hold for a merge only if they held for both. */
static bool is_promise(uint32_t kind)
{
    return kind == DecorationRelaxedPrecision || kind == DecorationNonWritable ||
           kind == DecorationNonReadable || kind == DecorationRestrict ||
           kind == DecorationRestrictPointer;
}

static bool is_qualifier(uint32_t kind)
{
    return is_promise(kind) || kind == DecorationCoherent || kind == DecorationVolatile ||
           kind == DecorationAliased || kind == DecorationAliasedPointer ||
           kind == DecorationInvariant || kind == DecorationUserSemantic ||
           kind == DecorationUserTypeGOOGLE;
}

static int compare_places(const void *a, const void *b)
{
    const DecorationView *x = a, *y = b;
    return x->member != y->member ? compare_numbers(x->member, y->member)
                                  : compare_numbers(x->kind, y->kind);
}

static int compare_wholly(const void *a, const void *b)
{
    const DecorationView *x = a, *y = b;
    int order = compare_places(a, b);
    if (!order)
        order = compare_numbers(x->value_count, y->value_count);
    for (uint32_t i = 0; !order && i < x->value_count; i++)
        order = compare_numbers(x->values[i], y->values[i]);
    return order;
}

/* The result lasts until the same buffer of the linker's is used again. */
static AnnotationVec sorted_annotations(Linker *l, Id target, uint32_t buffer)
{
    const Module *m = l->m;
    AnnotationVec all = l->annotations[buffer];
    all.count = 0;
    ir_foreach_annotation(m, target, id) {
        Inst *inst = ir_inst(m, id);
        DecorationView view;
        ir_resolve_args(m, inst);
        if (!ir_view_decoration(m, id, &view)) {
            uint32_t first = inst->op == OpName ? 1 : 2;
            view = (DecorationView){inst->op == OpName ? IR_NO_MEMBER : as_annotation(inst)->member,
                                    KIND_NAME,
                                    inst->args + first,
                                    inst->count - first,
                                    id,
                                    target};
        }
        vec_push(l->arena, &all, view);
    }
    if (all.count > 1)
        qsort(all.data, all.count, sizeof *all.data, compare_wholly);
    return l->annotations[buffer] = all;
}

void link_put_annotations(Linker *l, KeyTable *table, Id id, KeyDetail detail)
{
    AnnotationVec all = sorted_annotations(l, id, 0);
    vec_foreach(const DecorationView, view, &all) {
        if (view->kind == KIND_NAME ? detail != KEY_DECORATIONS_AND_NAMES
                                    : detail == KEY_LAYOUT && is_qualifier(view->kind))
            continue;
        keys_put(table, WORDS(view->member, view->kind, view->value_count));
        keys_put(table, view->values, view->value_count);
    }
}

uint32_t link_hash_layout(const Module *m, Id id)
{
    uint32_t sum = 0;
    ir_foreach_decoration_of(m, id, view)
        if (ir_op(m, view.id) != OpDecorateId && ir_op(m, view.id) != OpMemberDecorateIdEXT &&
            !is_qualifier(view.kind))
            sum += hash_words(hash_mix(view.member, view.kind), view.values, view.value_count);
    return sum;
}

static bool has_counterpart(const AnnotationVec *all, const DecorationView *annotation)
{
    return all->count &&
           bsearch(annotation, all->data, all->count, sizeof *annotation, compare_places);
}

void link_merge_annotations(Linker *l, Id kept, Id gone)
{
    Module *m = l->m;
    AnnotationVec ours = sorted_annotations(l, kept, 0);
    AnnotationVec theirs = sorted_annotations(l, gone, 1);
    vec_foreach(const DecorationView, annotation, &ours)
        if (is_promise(annotation->kind) && !has_counterpart(&theirs, annotation))
            ir_erase(m, annotation->id);
    vec_foreach(const DecorationView, annotation, &theirs)
        if (!is_promise(annotation->kind) && !has_counterpart(&ours, annotation))
            ir_copy_annotation(m, ir_inst(m, annotation->id), kept);
}
