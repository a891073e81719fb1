/* Applying a recipe's edits to its steps. Insertions come first, in the order given, so that their
 * places may name a pass that is then replaced or disabled. */
#include "driver/recipe.h"

typedef struct Planner {
    Context *context;
    const Recipe *recipe;
    StepVec steps;
} Planner;

static const ValueType place_at_pass = {
    .fields = {{FIELD_CHOICE, .choices = CHOICES({"before", PLACE_BEFORE}, {"after", PLACE_AFTER})},
               {FIELD_TEXT, .sign = ':'},
               {FIELD_DECIMAL, ':', .is_optional = true, .least = 1, .most = UINT16_MAX}}};

Placement recipe_parse_place(Context *context, const Recipe *recipe, const char *text)
{
    text += *text == '@';
    Value value;
    if (value_parse(recipe->memory, &place_at_pass, text, &value))
        return (Placement){value.text, (PlaceKind)value.parts[0].number, value.parts[1].text,
                           (uint32_t)value.parts[2].number};
    if (!*text || strchr(text, ':'))
        fail(context, SPK_INVALID_ARGUMENT,
             "'%s' is no place; give a point such as start or end, before:PASS[:N] or "
             "after:PASS[:N]",
             text);
    return (Placement){value.text, PLACE_POINT, value.text, 0};
}

static void insert_step(Planner *p, uint32_t index, Step step)
{
    uint32_t moved = p->steps.count - index;
    vec_push(&p->context->arena, &p->steps, step);
    memmove(p->steps.data + index + 1, p->steps.data + index, moved * sizeof step);
    p->steps.data[index] = step;
}

/* Goes behind earlier insertions at the same place. */
static void insert_after(Planner *p, uint32_t anchor, Step step)
{
    const Step *steps = p->steps.data;
    uint32_t index = anchor + 1;
    while (!steps[anchor].follows_anchor && index < p->steps.count && steps[index].follows_anchor)
        index++;
    step.follows_anchor = true;
    insert_step(p, index, step);
}

static bool is_point(const Step *step, const char *name)
{
    return step->kind == STEP_POINT && (!name || strcmp(step->name, name) == 0);
}

static bool has_point(const StepVec *steps, const char *name)
{
    vec_foreach(const Step, step, steps)
        if (is_point(step, name))
            return true;
    return false;
}

/* Counts the steps that the place names, as far as the one that it means, which is `*anchor`. */
static uint32_t find_anchor(const Planner *p, const StepVec *steps, const Placement *place,
                            uint32_t *anchor)
{
    const Flag *pass = recipe_find_pass(p->recipe, place->name);
    uint32_t wanted = place->run ? place->run : place->kind == PLACE_BEFORE ? 1 : UINT32_MAX;
    uint32_t runs = 0;
    for (uint32_t i = 0; i < steps->count && runs < wanted; i++) {
        const Step *step = &steps->data[i];
        if (place->kind == PLACE_POINT ? is_point(step, place->name) : pass && step->pass == pass) {
            runs++;
            *anchor = i;
        }
    }
    return runs;
}

/* Where the recipe lacks the pass or point altogether, the first standard recipe that has it shows
 * where it would be. Searching away from it keeps "before" before and "after" after. */
static const char *nearest_point(const Planner *p, const Placement *place)
{
    bool goes_back = place->kind == PLACE_BEFORE;
    StepVec steps = p->steps;
    uint32_t at = UINT32_MAX;
    for (const Flag *standard = builtin_flags;
         !find_anchor(p, &steps, place, &at) && standard->kind == FLAG_RECIPE; standard++)
        steps = recipe_of_flag(p->context, standard->option.name, (PassSettings){0}).steps;
    for (; at < steps.count; at = goes_back ? at - 1 : at + 1)
        if (is_point(&steps.data[at], NULL) && has_point(&p->steps, steps.data[at].name))
            return steps.data[at].name;
    return goes_back ? "start" : "end";
}

NORETURN static void refuse_place(const Planner *p, const Edit *edit, uint32_t runs)
{
    Text reason = {.arena = &p->context->arena};
    if (edit->place.kind == PLACE_POINT) {
        vec_foreach(const Step, step, &p->steps)
            if (is_point(step, NULL))
                text_printf(&reason, "%s%s", reason.size ? ", " : "has no such point, only ",
                            step->name);
        if (!has_point(&p->steps, AFTER_PACKING))
            text_put(&reason, ", " AFTER_PACKING);
        if (!has_point(&p->recipe->steps, NULL))
            text_put(&reason, "; the others come with a standard recipe such as -O");
    } else {
        recipe_expect_pass(p->context, p->recipe, edit->place.name);
        text_printf(&reason, "does not run that pass%s", runs ? " so often" : "");
    }
    fail(p->context, SPK_INVALID_ARGUMENT, "cannot put '%s' at '%s': the recipe %s",
         edit->step.name, edit->place.text, text_string(&reason));
}

static void insert(Planner *p, const Edit *edit)
{
    Placement place = edit->place;
    uint32_t anchor = 0, runs = find_anchor(p, &p->steps, &place, &anchor);
    if (!runs || runs < place.run) {
        if (edit->kind != EDIT_DEFAULT)
            refuse_place(p, edit, runs);
        place = (Placement){.kind = PLACE_POINT, .name = nearest_point(p, &place)};
    }
    if (place.kind == PLACE_BEFORE)
        insert_step(p, anchor, edit->step);
    else if (place.kind == PLACE_AFTER)
        insert_after(p, anchor, edit->step);
    else
        for (uint32_t i = 0; i < p->steps.count; i++)
            if (is_point(&p->steps.data[i], place.name))
                insert_after(p, i, edit->step);
}

static bool is_named_by_user(const Recipe *recipe, const Flag *pass)
{
    vec_foreach(const Step, step, &recipe->steps)
        if (step->pass == pass)
            return true;
    vec_foreach(const Edit, edit, &recipe->edits)
        if (edit->kind == EDIT_DISABLE ? edit->old == pass
                                       : edit->kind != EDIT_DEFAULT && edit->step.pass == pass)
            return true;
    return false;
}

static bool inserts(const Recipe *recipe, const Edit *edit)
{
    if (edit->kind != EDIT_DEFAULT)
        return edit->kind == EDIT_INSERT;
    return has_point(&recipe->steps, NULL) && !is_named_by_user(recipe, edit->step.pass);
}

static void replace_or_disable(Planner *p, const Edit *edit)
{
    uint32_t kept = 0;
    bool found = false;
    vec_foreach(const Step, step, &p->steps) {
        Step next = step->pass == edit->old ? edit->step : *step;
        next.kind = step->kind;
        found |= step->pass == edit->old;
        if (step->pass != edit->old || edit->kind == EDIT_REPLACE)
            p->steps.data[kept++] = next;
    }
    p->steps.count = kept;
    if (!found && edit->kind == EDIT_REPLACE)
        fail(p->context, SPK_INVALID_ARGUMENT, "cannot replace '%s': the recipe does not run it",
             edit->old->option.name + 2);
}

StepVec recipe_plan(Context *context, const Recipe *recipe)
{
    if (!recipe->edits.count)
        return recipe->steps;
    Planner p = {.context = context, .recipe = recipe};
    vec_foreach(const Step, step, &recipe->steps)
        insert_step(&p, p.steps.count, *step);
    vec_foreach(const Edit, edit, &recipe->edits) {
        if (!inserts(recipe, edit))
            continue;
        /* A plain list of passes has a start and an end too. */
        if (!has_point(&p.steps, "start"))
            insert_step(&p, 0, (Step){.kind = STEP_POINT, .name = "start"});
        if (!has_point(&p.steps, "end"))
            insert_step(&p, p.steps.count, (Step){.kind = STEP_POINT, .name = "end"});
        if (strcmp(edit->place.text, AFTER_PACKING) == 0 && !has_point(&p.steps, AFTER_PACKING))
            insert_step(&p, p.steps.count, (Step){.kind = STEP_POINT, .name = AFTER_PACKING});
        insert(&p, edit);
    }
    vec_foreach(const Edit, edit, &recipe->edits)
        if (edit->old)
            replace_or_disable(&p, edit);
    return p.steps;
}

bool recipe_disables(const Recipe *recipe, const char *flag)
{
    if (recipe)
        vec_foreach(const Edit, edit, &recipe->edits)
            if (edit->kind == EDIT_DISABLE && edit->old == recipe_find_flag(NULL, flag))
                return true;
    return false;
}
