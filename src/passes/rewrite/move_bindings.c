/* Moving single resources to other bindings, and closing the gaps between bindings. Resources that
 * shared a binding are meant to be one descriptor; no others may come to share one. */
#include <stdlib.h>

#include "analysis/layout.h"
#include "passes/rewrite/resources.h"

typedef struct Move {
    Id variable;
    Slot from, to;
    bool is_asked;
} Move;

typedef VEC(Move) MoveVec;

static int compare_slots(Slot a, Slot b)
{
    return a.set != b.set ? compare_numbers(a.set, b.set) : compare_numbers(a.binding, b.binding);
}

static int compare_destinations(const void *left, const void *right)
{
    const Move *a = left, *b = right;
    int order = compare_slots(a->to, b->to);
    return order ? order : compare_numbers(a->variable, b->variable);
}

static void sort_by_destination(MoveVec *moves)
{
    if (moves->count)
        qsort(moves->data, moves->count, sizeof(Move), compare_destinations);
}

static MoveVec all_in_place(Pass *pass)
{
    MoveVec moves = {0};
    Slot slot;
    ir_foreach(pass->m, SECTION_GLOBALS, id)
        if (resource_slot(pass->m, id, &slot))
            vec_push(pass->scratch, &moves, (Move){id, slot, slot, false});
    return moves;
}

static Changes carry_out(Module *m, const MoveVec *moves)
{
    Changes changes = 0;
    vec_foreach(const Move, move, moves) {
        if (!compare_slots(move->from, move->to))
            continue;
        ir_foreach_decoration_of(m, move->variable, view)
            if (view.kind == DecorationDescriptorSet || view.kind == DecorationBinding)
                view.values[0] = view.kind == DecorationBinding ? move->to.binding : move->to.set;
        changes = CHANGED_OTHER;
    }
    return changes;
}

const ValueType moved_bindings_value = {"FROM=SET:BINDING,...",
                                        "moves from a binding or a name, as in 0:1=2:0,albedo=2:1",
                                        .fields = {{.kind = FIELD_TEXT},
                                                   {FIELD_INTEGER, '=', .most = UINT32_MAX},
                                                   {FIELD_INTEGER, ':', .most = UINT32_MAX}},
                                        .separators = ","};

/* A block without an instance name goes by its type's. */
static bool is_named(const Module *m, Id variable, const char *wanted)
{
    const char *name = ir_name(m, variable, IR_NO_MEMBER);
    if (!name || !*name)
        name = ir_name(m, innermost_element(m, variable_data_type(m, variable)), IR_NO_MEMBER);
    return name && strcmp(name, wanted) == 0;
}

static void plan_move(Pass *pass, MoveVec *moves, const Part *parts)
{
    const Module *m = pass->m;
    const char *source = parts[0].text;
    Value pair = {0};
    bool is_slot = value_parse(pass->scratch, &switched_set_value, source, &pair), found = false;
    Slot from = {(uint32_t)pair.parts[0].number, (uint32_t)pair.parts[1].number};
    Slot to = {(uint32_t)parts[1].number, (uint32_t)parts[2].number};
    vec_foreach(Move, move, moves) {
        if (is_slot ? compare_slots(move->from, from) != 0 : !is_named(m, move->variable, source))
            continue;
        if (move->is_asked && compare_slots(move->to, to))
            ir_fail(m, SPK_UNSUPPORTED, move->variable,
                    "this resource cannot be moved to two bindings");
        move->to = to;
        move->is_asked = found = true;
    }
    if (!found)
        fail(m->context, SPK_UNSUPPORTED, "'%s' cannot be moved: no resource has that %s", source,
             is_slot ? "binding" : "name");
}

/* The moves happen at once, so two resources can swap. */
Changes pass_move_bindings(Pass *pass)
{
    Module *m = pass->m;
    MoveVec moves = all_in_place(pass);
    vec_foreach(const Value, item, &pass->value->items)
        plan_move(pass, &moves, item->parts);
    sort_by_destination(&moves);
    for (uint32_t i = 1; i < moves.count; i++) {
        const Move *a = &moves.data[i - 1], *b = &moves.data[i];
        if (!compare_slots(a->to, b->to) && compare_slots(a->from, b->from))
            ir_fail(m, SPK_UNSUPPORTED, b->variable,
                    "the bindings cannot be moved: this resource would share %u:%u with %s",
                    b->to.set, b->to.binding, ir_describe(m, a->variable));
    }
    return carry_out(m, &moves);
}

Changes pass_compact_bindings(Pass *pass)
{
    MoveVec moves = all_in_place(pass);
    sort_by_destination(&moves);
    for (uint32_t i = 0; i < moves.count; i++) {
        Move *move = &moves.data[i];
        move->to.binding = i && move[-1].from.set == move->from.set
                               ? move[-1].to.binding + (move[-1].from.binding != move->from.binding)
                               : 0;
    }
    return carry_out(pass->m, &moves);
}
