/* Vulkan lets no phi or select give a resource. choices.h turns them into numbers, and this pass
 * makes each use find its resource from those: by the index where all are elements of one array,
 * and otherwise in a branch for each variable.
 *
 *     t = c ? maps[i] : sky;        dx = ddx(uv);  dy = ddy(uv);
 *     t.Sample(s, uv);              tag == 0 ? maps[index].SampleGrad(s, uv, dx, dy)
 *                                            : sky.SampleGrad(s, uv, dx, dy);
 *
 * Where invocations may choose differently, an index is NonUniform and derivatives are taken before
 * the branch. Only the uses move, with the arithmetic between those that are close together, so
 * all else is run by the same invocations as before. */
#include "analysis/uniformity.h"
#include "base/bounds.h"
#include "edit/handles.h"
#include "edit/pointers.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/legalize/choices.h"
#include "passes/legalize/gradients.h"
#include "passes/pass.h"

enum {
    LONGEST_DERIVATION = 12, /* from a choice to a use */
    MOST_CHOICES = 4,        /* in one use, as of an image and its sampler */
    LONGEST_GAP = 12         /* instructions between two uses that share their branches */
};

/* Uses of the same choices that follow one another in a block. */
typedef struct Site {
    IdVec uses;
    const Choice *choices[MOST_CHOICES];
    uint32_t count;
    bool non_uniform[MOST_CHOICES]; /* the indices */
    bool needs_quad;                /* so it runs for every variable, and a select follows */
} Site;

typedef struct Chooser {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    Uniformity uniformity;
    uint32_t copied; /* instructions, in the whole module */

    /* For the function in hand. */
    Choices choices;
    IndexMap depths; /* for a choice one, and one more for each step that derives from it */
    VEC(Site) sites;

    /* For the site in hand. */
    const Site *site;
    const Alternative *taken[MOST_CHOICES];
    IndexMap copies;
    IdVec originals; /* those that `copies` holds */
} Chooser;

/* Finding the uses */

static uint32_t deepest_operand(const Chooser *c, const Inst *inst)
{
    uint32_t depth = 0;
    ir_foreach_id(inst, ref)
        depth = MAX(depth, map_get(&c->depths, *ref));
    return depth;
}

static bool has_value(const Module *m, Id id)
{
    return ir_type_of(m, id) && ir_op(m, ir_type_of(m, id)) != OpTypeVoid;
}

/* What passes the resource on cannot be helped by a branch, and is left to be reported. */
static bool is_movable_use(const Chooser *c, Id id, const Inst *inst)
{
    const Module *m = c->m;
    return inst->op != OpFunctionCall && !op_is_terminator(inst->op) &&
           !ir_is_debug_info(m, inst) &&
           !(inst->op == OpStore && map_get(&c->depths, as_store(inst)->value)) &&
           (!has_value(m, id) || type_allows_phi(m, inst->type));
}

/* False if there are too many. Recurses no deeper than LONGEST_DERIVATION. */
static bool gather_choices(const Chooser *c, const Inst *inst, Site *site)
{
    ir_foreach_id(inst, ref) {
        const Choice *choice = choices_find(&c->choices, *ref);
        uint32_t i = 0;
        while (i < site->count && site->choices[i] != choice)
            i++;
        if (choice && i == MOST_CHOICES)
            return false;
        if (choice && i == site->count)
            site->choices[site->count++] = choice;
        if (!choice && map_get(&c->depths, *ref) && !gather_choices(c, ir_inst(c->m, *ref), site))
            return false;
    }
    return true;
}

static bool diverges(const Chooser *c, Id number, BlockIndex b)
{
    return uniformity_of_value(&c->uniformity, number, b) != UNIFORM_DYNAMICALLY;
}

static bool index_diverges(const Chooser *c, const Choice *choice, BlockIndex b)
{
    vec_foreach(const Alternative, alternative, &choice->alternatives)
        for (uint32_t level = 0; level < MOST_LEVELS; level++)
            if (alternative->indices[level] == INDEX_VARIES &&
                diverges(c, choice->indices[level], b))
                return true;
    return false;
}

/* Whether the code from the site's last use up to `id` could run in each of its branches. */
static bool can_join(const Chooser *c, const Site *site, const Site *next, Id id)
{
    const Module *m = c->m;
    if (site->needs_quad || next->needs_quad || site->count != next->count ||
        memcmp(site->choices, next->choices, sizeof site->choices) != 0)
        return false;
    for (uint32_t gap = 0; (id = ir_prev(m, id)) != vec_last(&site->uses);) {
        const Inst *inst = ir_inst(m, id);
        if (ir_is_debug_info(m, inst))
            continue;
        bool is_repeatable = derives_resource(m, inst) || ir_effect(m, inst) >= EFFECT_GUARDED;
        if (!id || ++gap > LONGEST_GAP || !is_repeatable)
            return false;
    }
    return true;
}

static void add_use(Chooser *c, Id id, BlockIndex b)
{
    Site site = {0};
    if (!gather_choices(c, ir_inst(c->m, id), &site))
        return;
    bool parts_quads = false, branches_apart = false;
    for (uint32_t i = 0; i < site.count; i++) {
        site.non_uniform[i] = index_diverges(c, site.choices[i], b);
        parts_quads |= site.non_uniform[i];
        branches_apart |= diverges(c, site.choices[i]->tag, b);
    }
    /* Not every device finds a level of detail where a quad's indices differ. */
    if (parts_quads || branches_apart)
        make_gradients_explicit(c->m, id);
    site.needs_quad = branches_apart && ir_op(c->m, id) == OpImageQueryLod;
    if (!c->sites.count || !can_join(c, &vec_last(&c->sites), &site, id))
        vec_push(c->scratch, &c->sites, site);
    vec_push(c->scratch, &vec_last(&c->sites).uses, id);
}

static void find_sites(Chooser *c, const Cfg *cfg)
{
    const Module *m = c->m;
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        ir_foreach(m, cfg->blocks[b].label, id) {
            const Inst *inst = ir_inst(m, id);
            uint32_t depth = deepest_operand(c, inst);
            if (choices_find(&c->choices, id))
                map_set(&c->depths, id, 1);
            else if (depth && derives_resource(m, inst))
                map_set(&c->depths, id, depth < LONGEST_DERIVATION ? depth + 1 : 0);
            else if (depth && is_movable_use(c, id, inst))
                add_use(c, id, b);
        }
    }
}

/* One branch */

static Id is_taken(Builder *b, const Choice *choice, const Alternative *alternative)
{
    return build_compare_with(b, OpIEqual, choice->tag, alternative->tag);
}

static Id build_index(Chooser *c, Builder *b, uint32_t which, uint32_t level)
{
    const Choice *choice = c->site->choices[which];
    const Alternative *taken = c->taken[which];
    Id index = choice->indices[level];
    if (c->site->needs_quad && choice->alternatives.count > 1) { /* it may be another array's */
        Id condition = is_taken(b, choice, taken);
        index = build_select(b, condition, index, ir_const_uint(c->m, 0));
    }
    bool non_uniform = c->site->non_uniform[which] || c->site->needs_quad;
    require_indexing(c->m, taken->variable, non_uniform);
    b->traits |= non_uniform ? TRAIT_NON_UNIFORM : 0;
    return non_uniform ? build_unary(b, OpCopyObject, index) : index;
}

static Id build_resource(Chooser *c, Builder at, uint32_t which)
{
    const Alternative *taken = c->taken[which];
    Id indices[MOST_LEVELS], type = ir_type_of(c->m, c->site->choices[which]->id);
    uint32_t count = 0;
    for (uint32_t level = MOST_LEVELS; level-- > 0;)
        if (taken->indices[level])
            indices[count++] = taken->indices[level] == INDEX_VARIES
                                   ? build_index(c, &at, which, level)
                                   : taken->indices[level];
    Id pointer = count ? build_access_chain(&at, taken->variable, indices, count) : taken->variable;
    return type_is_handle(c->m, type) ? build(&at, OpLoad, type, WORDS(pointer)) : pointer;
}

static void note_copy(Chooser *c, Id original, Id copy)
{
    map_set(&c->copies, original, copy);
    vec_push(c->scratch, &c->originals, original);
}

/* Also copies what derives its operands from the choices, so it recurses as gather_choices does. */
static void copy_instruction(Chooser *c, Builder *b, Id id)
{
    Module *m = c->m;
    if (++c->copied > LIMIT_UNROLLED_INSTRUCTIONS)
        ir_fail(m, SPK_LIMIT_EXCEEDED, id,
                "a branch for each resource that may be chosen would take more than %d "
                "instructions; index an array of resources instead",
                LIMIT_UNROLLED_INSTRUCTIONS);
    Id copy = ir_clone(m, ir_inst(m, id));
    Inst *inst = ir_inst(m, copy);
    uint32_t traits = 0;
    ir_foreach_id(inst, ref) {
        bool is_chosen = map_get(&c->depths, *ref);
        if (is_chosen && !map_get(&c->copies, *ref))
            copy_instruction(c, b, *ref);
        *ref = map_get(&c->copies, *ref) ? map_get(&c->copies, *ref) : *ref;
        traits |= is_chosen ? value_traits(m, *ref) & TRAIT_NON_UNIFORM : 0;
    }
    ir_insert(m, b->block, b->before, copy);
    ir_copy_annotations(m, id, copy);
    if (derives_resource(m, inst))
        value_add_traits(m, copy, traits);
    if (op_is_access_chain(inst->op))
        pointers_retype_chain(m, inst);
    note_copy(c, id, copy);
}

static void copy_site(Chooser *c, Builder *b, Id *results)
{
    const Module *m = c->m;
    const Site *site = c->site;
    for (uint32_t i = 0; i < site->count; i++)
        note_copy(c, site->choices[i]->id, build_resource(c, *b, i));
    Id id = site->uses.data[0];
    for (uint32_t i = 0; i < site->uses.count; id = ir_next(m, id)) {
        bool is_use = id == site->uses.data[i];
        if (is_use || (!map_get(&c->depths, id) && !ir_is_debug_info(m, ir_inst(m, id))))
            copy_instruction(c, b, id);
        if (is_use)
            results[i++] = map_get(&c->copies, id);
    }
    while (c->originals.count)
        map_set(&c->copies, vec_pop(&c->originals), 0);
}

/* All branches. These recurse once for each choice of the site, and leave the value of each of its
 * uses in `results`. */

typedef VEC(const Alternative *) Alternatives;

static void dispatch(Chooser *c, Builder *b, uint32_t which, Id *results);

static Alternatives possible_alternatives(const Chooser *c, uint32_t which)
{
    const Choice *const *choices = c->site->choices;
    Alternatives possible = {0};
    vec_foreach(const Alternative, alternative, &choices[which]->alternatives) {
        uint32_t i = 0;
        while (i < which && choices_may_meet(&c->choices, choices[i], c->taken[i]->variable,
                                             choices[which], alternative->variable))
            i++;
        if (i == which)
            vec_push(c->scratch, &possible, alternative);
    }
    if (!possible.count)
        vec_push(c->scratch, &possible, choices[which]->alternatives.data);
    return possible;
}

static void select_among(Chooser *c, Builder *b, uint32_t which, Alternatives among, Id *result)
{
    Id so_far = 0;
    for (uint32_t i = 0; i < among.count; i++, so_far = *result) {
        c->taken[which] = among.data[i];
        dispatch(c, b, which + 1, result);
        if (!so_far)
            continue;
        Id condition = is_taken(b, c->site->choices[which], among.data[i]);
        Id lanes = build_vector(b, WORDS(condition, condition)); /* a query gives two numbers */
        *result = build_select(b, lanes, *result, so_far);
    }
}

static void branch_among(Chooser *c, Builder *b, uint32_t which, Alternatives among, Id *results)
{
    Module *m = c->m;
    const Choice *choice = c->site->choices[which];
    Id function = ir_parent(m, b->block), merge = ir_add_block(m, function, b->block);
    Builder head = *b;
    uint32_t count = c->site->uses.count;
    WordVec *entries = arena_zeroed(c->scratch, WordVec, count), cases = {0};
    words_append(c->scratch, &cases, WORDS(choice->tag, 0));
    for (uint32_t i = 0; i < among.count; i++) {
        b->block = ir_add_block(m, function, b->block);
        if (i + 1 < among.count)
            words_append(c->scratch, &cases, WORDS(among.data[i]->tag, b->block));
        else
            cases.data[OPERAND_INDEX(SwitchOperands, otherwise)] = b->block;
        c->taken[which] = among.data[i];
        dispatch(c, b, which + 1, results);
        build(b, OpBranch, 0, WORDS(merge));
        for (uint32_t use = 0; use < count; use++)
            words_append(c->scratch, &entries[use], WORDS(results[use], b->block));
    }
    Id condition = among.count == 2 ? is_taken(&head, choice, among.data[0]) : 0;
    build(&head, OpSelectionMerge, 0, WORDS(merge, SelectionControlNoneMask));
    if (condition)
        build(&head, OpBranchConditional, 0, WORDS(condition, vec_last(&cases), cases.data[1]));
    else
        build(&head, OpSwitch, 0, cases.data, cases.count);
    b->block = merge;
    for (uint32_t use = 0; use < count; use++)
        if (has_value(m, results[use]))
            results[use] =
                build(b, OpPhi, ir_type_of(m, results[use]), entries[use].data, entries[use].count);
}

static void dispatch(Chooser *c, Builder *b, uint32_t which, Id *results)
{
    if (which == c->site->count) {
        copy_site(c, b, results);
        return;
    }
    Alternatives among = possible_alternatives(c, which);
    if (among.count == 1 || c->site->needs_quad)
        select_among(c, b, which, among, results);
    else
        branch_among(c, b, which, among, results);
}

static void move_site(Chooser *c, const Site *site)
{
    Module *m = c->m;
    Id first = site->uses.data[0], *results = arena_array(c->scratch, Id, site->uses.count);
    if (ir_heads_loop(m, ir_parent(m, first)))
        ir_split_loop_header(m, ir_parent(m, first));
    Builder b = builder_before(m, first);
    Id tail = ir_split_block(m, first);
    b.before = 0;
    c->site = site;
    dispatch(c, &b, 0, results);
    build(&b, OpBranch, 0, WORDS(tail));
    for (uint32_t i = 0; i < site->uses.count; i++) {
        if (has_value(m, site->uses.data[i]))
            ir_rewrite(m, site->uses.data[i], OpCopyObject, WORDS(results[i]));
        else
            ir_erase(m, site->uses.data[i]);
    }
}

/* It belongs in the entry block, of which only the start is sure to stay there. */
static void raise_function_definition(Module *m, Id function)
{
    Id entry = ir_entry_block(m, function), body = ir_block_body(m, entry);
    ir_foreach_safe(m, entry, id)
        if (id != body && ir_is_debug_op(m, ir_inst(m, id), ExtDebugFunctionDefinition))
            ir_insert_before(m, body, id);
}

static bool has_choice(const Module *m, Id function)
{
    ir_foreach_in_function(m, function, id)
        if ((ir_op(m, id) == OpPhi || ir_op(m, id) == OpSelect) &&
            type_is_resource(m, ir_type_of(m, id)))
            return true;
    return false;
}

static Changes choose_in_function(void *state, Id function)
{
    Chooser *c = state;
    Module *m = c->m;
    if (!has_choice(m, function))
        return 0;
    if (!c->memory.m) {
        c->memory = memory_facts(m, m->arena);
        c->uniformity = uniformity_make(&c->memory);
    }
    Cfg cfg = prune_after_branch_changes(m, function);
    pointers_retype(m, function);
    c->choices = choices_number(m, function, c->scratch);
    c->depths = c->copies = (IndexMap){.arena = c->scratch};
    c->originals = (IdVec){0};
    memset(&c->sites, 0, sizeof c->sites);
    uniformity_analyse(&c->uniformity, &cfg, c->scratch);
    find_sites(c, &cfg);
    raise_function_definition(m, function);
    /* Backwards, so that each split moves only what lies between two sites. */
    while (c->sites.count)
        move_site(c, &vec_pop(&c->sites));
    prune_after_branch_changes(m, function);
    handles_localize(m, function);
    return CHANGED_ALL;
}

Changes pass_choose_resources(Pass *pass)
{
    Chooser c = {.m = pass->m, .scratch = pass->scratch};
    return ir_is_structured(pass->m) ? pass_each_function(pass, choose_in_function, &c) : 0;
}
