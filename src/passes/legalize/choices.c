#include "passes/legalize/choices.h"

#include "edit/convert.h"
#include "edit/values.h"

enum {
    LONGEST_DERIVATION = 32,
    MOST_PAIRS = 512 /* that one question about two choices looks at */
};

/* A resource as a variable or a choice, and the indices that follow. */
typedef struct Origin {
    Id base;
    Id indices[MOST_LEVELS];
} Origin;

static uint32_t array_levels(const Module *m, Id type)
{
    uint32_t levels = 0;
    for (; type_is_array(m, type); type = ir_element_type(m, type, 0))
        levels++;
    return levels;
}

/* The base is zero if it cannot be told. */
static Origin origin_of(const Module *m, Id value)
{
    Origin origin = {0};
    for (uint32_t steps = 0; steps < LONGEST_DERIVATION; steps++) {
        const Inst *inst = ir_inst(m, value);
        if (op_is_access_chain(inst->op) || inst->op == OpCopyObject) {
            value = as_chain(inst)->base;
            uint32_t level = array_levels(m, ir_pointee_of(m, value));
            if (level > MOST_LEVELS || level < ir_index_count(inst))
                break;
            ir_foreach_index(inst, index)
                origin.indices[--level] = *index;
        } else if (ir_loads_handle(m, inst) && access_is_plain(inst)) {
            value = as_load(inst)->pointer;
        } else {
            origin.base = value;
            break;
        }
    }
    return origin;
}

static Choice *choice_at(const Choices *c, Id value)
{
    uint32_t place = map_get(&c->places, value);
    return place ? &c->all.data[place - 1] : NULL;
}

const Choice *choices_find(const Choices *c, Id value)
{
    const Choice *choice = choice_at(c, value);
    return choice && !choice->is_untraced && choice->alternatives.count ? choice : NULL;
}

static Alternative *alternative_for(const Choice *choice, Id variable)
{
    vec_foreach(Alternative, alternative, &choice->alternatives)
        if (alternative->variable == variable)
            return alternative;
    return NULL;
}

static uint32_t operand_count(const Inst *inst)
{
    return inst->op == OpPhi ? inst->count / 2u : 2;
}

static Id *operand(const Inst *inst, uint32_t index)
{
    return inst->op == OpPhi ? &as_phi_entries(inst)[index].value : &inst->args[1 + index];
}

/* Finding the alternatives. Each of these returns whether it learned anything. */

static bool give_up(Choice *choice)
{
    bool is_news = !choice->is_untraced;
    choice->is_untraced = true;
    return is_news;
}

static bool admit(Choices *c, Choice *choice, Alternative alternative, const Origin *origin)
{
    for (uint32_t level = 0, known; level < MOST_LEVELS; level++)
        if (origin->indices[level])
            alternative.indices[level] = ir_const_index(c->m, origin->indices[level], &known)
                                             ? ir_const_uint(c->m, known)
                                             : INDEX_VARIES;
    Alternative *old = alternative_for(choice, alternative.variable);
    if (!old && choice->alternatives.count == MOST_OPTIONS)
        return give_up(choice);
    if (!old)
        vec_push(c->arena, &choice->alternatives, alternative);
    bool is_news = !old;
    for (uint32_t level = 0; old && level < MOST_LEVELS; level++) {
        if (old->indices[level] != alternative.indices[level] &&
            old->indices[level] != INDEX_VARIES) {
            old->indices[level] = INDEX_VARIES;
            is_news = true;
        }
    }
    return is_news;
}

static bool admit_value(Choices *c, Choice *choice, Id value)
{
    const Module *m = c->m;
    Origin origin = origin_of(m, value);
    const Choice *earlier = choice_at(c, origin.base);
    if (ir_op(m, origin.base) == OpUndef)
        return false;
    if (earlier && !earlier->is_untraced) {
        bool is_news = false;
        for (uint32_t i = 0; i < earlier->alternatives.count; i++)
            is_news |= admit(c, choice, earlier->alternatives.data[i], &origin);
        return is_news;
    }
    if (ir_op(m, origin.base) != OpVariable || ir_function_of(m, origin.base) ||
        !type_is_resource(m, ir_type_of(m, origin.base)))
        return give_up(choice);
    if (!map_get(&c->tags, origin.base))
        map_set(&c->tags, origin.base, ++c->tag_count);
    return admit(c, choice, (Alternative){origin.base, map_get(&c->tags, origin.base) - 1, {0}},
                 &origin);
}

static void find_alternatives(Choices *c)
{
    for (bool is_news = true; is_news;) {
        is_news = false;
        vec_foreach(Choice, choice, &c->all) {
            const Inst *inst = ir_inst(c->m, choice->id);
            for (uint32_t i = 0; i < operand_count(inst) && !choice->is_untraced; i++)
                is_news |= admit_value(c, choice, *operand(inst, i));
        }
    }
}

/* Making the numbers. `which` is a level, or MOST_LEVELS for the tag. */

static Id *number_of(Choice *choice, uint32_t which)
{
    return which == MOST_LEVELS ? &choice->tag : &choice->indices[which];
}

static bool needs_number(const Choice *choice, uint32_t which)
{
    if (which == MOST_LEVELS)
        return choice->alternatives.count > 1;
    vec_foreach(const Alternative, alternative, &choice->alternatives)
        if (alternative->indices[which])
            return true;
    return false;
}

/* Zero if any will do. */
static Id number_of_value(Choices *c, Builder *b, Id value, uint32_t which)
{
    Module *m = c->m;
    Origin origin = origin_of(m, value);
    uint32_t known;
    if (which < MOST_LEVELS && origin.indices[which])
        return ir_const_index(m, origin.indices[which], &known)
                   ? ir_const_uint(m, known)
                   : build_convert(b, ir_type_int(m, 32, false), origin.indices[which], true);
    if (choice_at(c, origin.base))
        return *number_of(choice_at(c, origin.base), which);
    uint32_t tag = which == MOST_LEVELS ? map_get(&c->tags, origin.base) : 0;
    return tag ? ir_const_uint(m, tag - 1) : 0;
}

static Id add_number(Choices *c, const Choice *choice, uint32_t which)
{
    Module *m = c->m;
    const Inst *inst = ir_inst(m, choice->id);
    Builder b = builder_before(m, choice->id);
    if (!needs_number(choice, which))
        return which == MOST_LEVELS ? ir_const_uint(m, choice->alternatives.data[0].tag) : 0;
    if (inst->op == OpPhi) /* its values follow, once all numbers exist */
        return build(&b, OpPhi, ir_type_int(m, 32, false), inst->args, inst->count);
    Id if_true = number_of_value(c, &b, as_select(inst)->if_true, which);
    Id if_false = number_of_value(c, &b, as_select(inst)->if_false, which);
    if (!if_true || !if_false)
        return if_true ? if_true : if_false;
    return build_select(&b, as_select(inst)->condition, if_true, if_false);
}

static void fill_phi(Choices *c, Id phi, uint32_t which)
{
    Module *m = c->m;
    ir_foreach_entry(ir_inst(m, phi), entry) {
        Builder b = builder_before(m, ir_block_exit(m, entry->from));
        Id number = number_of_value(c, &b, entry->value, which);
        /* Not undefined, since a driver may run a branch with no invocation in it. */
        entry->value = number ? number : ir_const_uint(m, 0);
    }
}

Choices choices_number(Module *m, Id function, Arena *arena)
{
    Choices c = {m, arena, .places = {.arena = arena}, .tags = {.arena = arena}};
    ir_foreach_in_function(m, function, id) {
        const Inst *inst = ir_inst(m, id);
        if ((inst->op == OpPhi || inst->op == OpSelect) && type_is_resource(m, inst->type)) {
            vec_push(arena, &c.all, (Choice){.id = id});
            map_set(&c.places, id, c.all.count);
        }
    }
    find_alternatives(&c);
    vec_foreach(Choice, choice, &c.all)
        for (uint32_t which = 0; which <= MOST_LEVELS && choices_find(&c, choice->id); which++)
            *number_of(choice, which) = add_number(&c, choice, which);
    vec_foreach(Choice, choice, &c.all)
        for (uint32_t which = 0; which <= MOST_LEVELS && choices_find(&c, choice->id); which++)
            if (ir_op(m, choice->id) == OpPhi && needs_number(choice, which))
                fill_phi(&c, *number_of(choice, which), which);
    return c;
}

/* Two phis of a block take the same edge, and two selects on one condition the same side. */

typedef struct Meeting {
    const Choices *choices;
    Id variables[2];
    Id seen[MOST_PAIRS][2];
    uint32_t count;
} Meeting;

static bool may_give(const Choices *c, Id base, Id variable)
{
    const Choice *choice = choice_at(c, base);
    return choice ? alternative_for(choice, variable) != NULL
                  : base == variable || ir_op(c->m, base) == OpUndef;
}

/* Recurses no deeper than MOST_PAIRS. */
static bool may_meet(Meeting *meeting, Id a, Id b)
{
    const Module *m = meeting->choices->m;
    a = origin_of(m, a).base;
    b = origin_of(m, b).base;
    if (!may_give(meeting->choices, a, meeting->variables[0]) ||
        !may_give(meeting->choices, b, meeting->variables[1]))
        return false;
    const Inst *first = ir_inst(m, a), *second = ir_inst(m, b);
    bool in_step =
        first->op == second->op &&
        (first->op == OpPhi ? first->parent == second->parent
                            : first->op == OpSelect && first->args[0] == second->args[0]);
    if (!in_step || meeting->count == MOST_PAIRS)
        return true;
    for (uint32_t i = 0; i < meeting->count; i++)
        if (meeting->seen[i][0] == a && meeting->seen[i][1] == b)
            return false;
    meeting->seen[meeting->count][0] = a;
    meeting->seen[meeting->count++][1] = b;
    for (uint32_t i = 0; i < operand_count(first); i++) {
        Id other = first->op == OpPhi ? ir_phi_value(second, as_phi_entries(first)[i].from)
                                      : *operand(second, i);
        if (may_meet(meeting, *operand(first, i), other))
            return true;
    }
    return false;
}

bool choices_may_meet(const Choices *c, const Choice *a, Id a_variable, const Choice *b,
                      Id b_variable)
{
    Meeting meeting = {c, {a_variable, b_variable}, .count = 0};
    return may_meet(&meeting, a->id, b->id);
}
