/* Moving work into the earlier stage. The later one's terms are found, cut.h chooses some, and each
 * of those gets a lane in a new variable. The old cells are unread afterwards, so pruning takes
 * them, and packing brings the new ones down from their locations above all others. */
#include "edit/import.h"
#include "edit/lanes.h"
#include "edit/values.h"
#include "jobs/pipeline/cut.h"
#include "jobs/pipeline/sites.h"

enum {
    RATES = 2,        /* for each vertex, and for each primitive */
    MOST_CELLS = 256, /* twice what any device can pass */
    HIGHEST_LOCATION = 1 << 20
};

/* A new variable of both stages. */
typedef struct Carrier {
    TermId terms[LOCATION_COMPONENTS];
    uint32_t count;
    Id variables[DIRECTION_COUNT];
} Carrier;

typedef struct Hoister {
    const Boundary *boundary;
    Stage *producer, *consumer;
    const PortSet *inputs;
    Terms *terms;
    CutProblem problem;
    Sites sites[RATES];
    const Cell *models[RATES]; /* an input, whose outer arrays the new variables take */
    TermId *cell_terms;
    IdVec computing; /* the instructions that have a term */

    VEC(Carrier) carriers;
    IndexMap lanes; /* from a term to its place among the carriers' lanes, plus one */
} Hoister;

static uint32_t rate_of(uint32_t flags)
{
    return flags & SLOT_PER_PRIMITIVE ? 1 : 0;
}

/* Finding the terms */

static bool steady_may_be_infinite(const Hoister *h, const Cell *output)
{
    Origin sole;
    return !output_sole_origin(h->producer, output, &sole) ||
           ir_op(h->producer->m, sole.value) != OpLoad;
}

static TermId add_cell(Hoister *h, uint32_t index)
{
    const Cell *input = &h->inputs->cells.data[index];
    const Cell *output = boundary_output_of(h->boundary, index);
    uint32_t flags = cell_class(h->boundary, input);
    if (!input->is_read || flags & (SLOT_PATCH | SLOT_PER_VERTEX) ||
        h->terms->terms.count > MOST_CELLS || !sites_admit(&h->sites[rate_of(flags)], output))
        return 0;
    h->models[rate_of(flags)] = input;
    Term term = {.variation = VARIES_BY_VERTEX, .flags = flags, .type = input->type, .cell = index};
    if (h->problem.is_steady[index]) {
        term.variation = VARIES_STEADILY;
        term.flags = 0;
        term.may_be_infinite = steady_may_be_infinite(h, output);
    } else if (cell_is_interpolated(h->boundary, input)) {
        term.variation = VARIES_SMOOTHLY;
    }
    return terms_add_cell(h->terms, term);
}

static void add_cells(Hoister *h)
{
    const Plan *plan = boundary_plan_in_place(h->boundary);
    if (plan_has_free_units(plan))
        plan = boundary_plan(h->boundary, false);
    h->cell_terms = arena_zeroed(h->boundary->arena, TermId, h->inputs->cells.count);
    for (uint32_t i = 0; i < h->inputs->cells.count; i++) {
        if (!tally_counts(plan, i))
            continue;
        h->cell_terms[i] = add_cell(h, i);
        if (!h->cell_terms[i])
            ++*tally_lanes(&h->problem.others, cell_class(h->boundary, &h->inputs->cells.data[i]),
                           h->problem.is_steady[i]);
    }
}

static void bind_access(Hoister *h, const PortAccess *access)
{
    const Module *m = h->consumer->m;
    uint32_t count = part_size(h->consumer, access->type);
    bool is_followed = ir_op(m, access->id) == OpLoad &&
                       ir_function_of(m, access->id) == h->consumer->function &&
                       origins_in(h->consumer, access->id) == count &&
                       (access->vertex || !h->inputs->ports.data[access->port].is_arrayed);
    for (uint32_t i = 0; i < count; i++) {
        TermId term = h->cell_terms[access->first + i];
        if (is_followed)
            terms_bind(h->terms, (Origin){access->id, i}, (Instance){term, access->vertex});
        else
            bitset_add(&h->problem.needed, term);
    }
}

static void need(Hoister *h, Origin origin)
{
    bitset_add(&h->problem.needed, terms_find(h->terms, origin).term);
}

static void need_operands(Hoister *h, const Inst *inst)
{
    ir_foreach_id(inst, ref) {
        uint32_t count =
            op_is_constant(ir_op(h->consumer->m, *ref)) ? 0 : origins_in(h->consumer, *ref);
        for (uint32_t i = 0; i < count; i++)
            need(h, (Origin){*ref, i});
    }
}

/* Those that cleaning up is sure to see through. */
static bool only_moves_lanes(const Module *m, const Inst *inst)
{
    return origin_passes_through(inst) &&
           (inst->op == OpCompositeExtract || ir_op(m, inst->type) == OpTypeVector);
}

static void look_at_instruction(Hoister *h, Id id, uint32_t lanes)
{
    Stage *stage = h->consumer;
    const Inst *inst = ir_inst(stage->m, id);
    uint32_t count = origins_in(stage, id);
    if (ir_is_debug_info(stage->m, inst) || inst->op == OpLoad || only_moves_lanes(stage->m, inst))
        return;
    Origin operands[MOST_FOLLOWED];
    if (!count || !origin_operands(stage, (Origin){id, 0}, operands)) {
        need_operands(h, inst);
        return;
    }
    bool has_term = false, skips_lanes = ir_op(stage->m, inst->type) == OpTypeVector &&
                                         ir_effect(stage->m, inst) == EFFECT_PURE;
    for (Origin origin = {id, 0}; origin.scalar < count; origin.scalar++) {
        if (skips_lanes && !(lanes >> origin.scalar & 1))
            continue;
        if (terms_find(h->terms, origin).term) {
            has_term = true;
            continue;
        }
        for (uint32_t i = origin_operands(stage, origin, operands); i--;)
            need(h, operands[i]);
    }
    if (has_term)
        vec_push(h->boundary->arena, &h->computing, id);
}

static void find_terms(Hoister *h)
{
    const Module *m = h->consumer->m;
    IndexMap read = ir_map(m, h->boundary->arena);
    lanes_find_read(m, h->consumer->function, &read, h->boundary->arena);
    vec_foreach(const PortAccess, access, &h->inputs->accesses)
        bind_access(h, access);
    ir_foreach_in_function(m, h->consumer->function, id)
        look_at_instruction(h, id, lanes_read(&read, id));
}

/* The new variables */

static uint32_t find_free_location(const Boundary *boundary)
{
    uint32_t end = 0;
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++)
        vec_foreach(const Cell, cell, &boundary_side(boundary, side)->cells)
            if (!cell_is_built_in(cell))
                end = MAX(end, MIN(cell->location, (uint32_t)HIGHEST_LOCATION) + 1);
    return end;
}

static const Term *first_term(const Hoister *h, const Carrier *carrier)
{
    return term_at(h->terms, carrier->terms[0]);
}

static void give_lane(Hoister *h, TermId id)
{
    const Term *term = term_at(h->terms, id);
    uint32_t index = 0;
    for (; index < h->carriers.count; index++) {
        const Term *other = first_term(h, &h->carriers.data[index]);
        if (h->carriers.data[index].count < LOCATION_COMPONENTS && other->type == term->type &&
            cut_class(other) == cut_class(term))
            break;
    }
    if (index == h->carriers.count)
        vec_push(h->boundary->arena, &h->carriers, (Carrier){.count = 0});
    Carrier *carrier = &h->carriers.data[index];
    map_set(&h->lanes, id, index * LOCATION_COMPONENTS + carrier->count + 1);
    carrier->terms[carrier->count++] = id;
}

/* As in "from_vertex_0". GLSL links by name, so both sides get the same. */
static const char *carrier_name(const Hoister *h, uint32_t index)
{
    Text name = {.arena = h->boundary->arena};
    text_printf(&name, "from %s %u", stage_name(stage_kind(h->producer->model)), index);
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] == ' ')
            name.data[i] = '_';
    return text_string(&name);
}

static void declare_carrier(Hoister *h, uint32_t index, uint32_t location)
{
    Carrier *carrier = &h->carriers.data[index];
    const Term *term = first_term(h, carrier);
    const Cell *input = h->models[rate_of(term->flags)];
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++) {
        Stage *stage = h->boundary->stages[side];
        Module *m = stage->m;
        const PortSet *ports = &stage->sides[side];
        const Cell *cell = side == INPUTS ? input : &ports->cells.data[input->partner];
        const Port *model = &ports->ports.data[cell->port];
        Id type = ir_type_vector(m, import_scalar(m, h->consumer->m, term->type), carrier->count);
        Id variable = ports_add_like(stage, model, type, ir_storage_of(m, model->variable));
        ir_decorate_with(m, variable, DecorationLocation, location);
        ports_decorate(m, variable, cut_class(term));
        if (ir_first(m, SECTION_NAMES))
            ir_set_name(m, variable, IR_NO_MEMBER, carrier_name(h, index));
        carrier->variables[side] = variable;
    }
}

static Id carrier_address(Builder *b, const Carrier *carrier, Direction side, Id vertex)
{
    Id variable = carrier->variables[side];
    return vertex ? build_access_chain(b, variable, &vertex, 1) : variable;
}

/* The earlier stage */

typedef struct SiteReader {
    const Boundary *boundary;
    const Sites *sites;
    uint32_t site;
    Builder builder;
} SiteReader;

static Id read_at_site(void *user, uint32_t cell)
{
    SiteReader *r = user;
    return sites_read(r->sites, r->site, boundary_output_of(r->boundary, cell), &r->builder);
}

static void compute_at_site(Hoister *h, uint32_t rate, uint32_t index)
{
    const Site *site = &h->sites[rate].all.data[index];
    SiteReader reader = {h->boundary, &h->sites[rate], index,
                         stage_builder(h->producer, site->before)};
    Builder *b = &reader.builder;
    TermBuilder builder = {h->terms, b, read_at_site, .user = &reader};
    vec_foreach(const Carrier, carrier, &h->carriers) {
        if (rate_of(first_term(h, carrier)->flags) != rate)
            continue;
        Id lanes[LOCATION_COMPONENTS] = {0};
        for (uint32_t i = 0; i < carrier->count; i++)
            lanes[i] = terms_build(&builder, carrier->terms[i]);
        Id value = build_vector(b, lanes, carrier->count);
        build_store(b, carrier_address(b, carrier, OUTPUTS, site->vertex), value);
    }
}

/* The later stage */

static Id read_lane(const Hoister *h, Builder *b, Instance instance)
{
    uint32_t place = map_get(&h->lanes, instance.term) - 1;
    const Carrier *carrier = &h->carriers.data[place / LOCATION_COMPONENTS];
    Id pointer = carrier_address(b, carrier, INPUTS, ir_resolve(b->m, instance.vertex));
    return build_lane(b, build_load(b, pointer), place % LOCATION_COMPONENTS);
}

/* The lanes that stay come from a copy of the instruction. */
static void read_what_is_passed(Hoister *h, Id id)
{
    Module *m = h->consumer->m;
    Id type = ir_type_of(m, id), lanes[MOST_FOLLOWED] = {0}, rest = 0;
    uint32_t count = ir_op(m, type) == OpTypeMatrix ? 0 : ir_lane_count(m, type), passed = 0;
    Builder b = builder_before(m, id);
    for (uint32_t i = 0; i < count; i++) {
        Instance instance = terms_found(h->terms, (Origin){id, i});
        if (map_get(&h->lanes, instance.term)) {
            lanes[i] = read_lane(h, &b, instance);
            passed++;
        }
    }
    if (!passed)
        return;
    if (passed < count)
        rest = build_existing(&b, ir_clone(m, ir_inst(m, id)));
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = lanes[i] ? lanes[i] : build_extract(&b, rest, i);
    ir_replace(m, id, build_vector(&b, lanes, count));
}

static void carry_out(Hoister *h, const WordVec *chosen, uint32_t location)
{
    vec_foreach(const TermId, term, chosen)
        give_lane(h, *term);
    for (uint32_t i = 0; i < h->carriers.count; i++)
        declare_carrier(h, i, location + i);
    for (uint32_t rate = 0; rate < RATES; rate++)
        for (uint32_t i = 0; i < h->sites[rate].all.count; i++)
            compute_at_site(h, rate, i);
    vec_foreach(const Id, id, &h->computing)
        read_what_is_passed(h, *id);
    ir_resolve_code(h->consumer->m);
}

static bool may_hoist(const Boundary *boundary)
{
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++) {
        const Stage *stage = boundary->stages[side];
        if (stage->m->first_unknown || !stage->owns_function || stage_has_invariant_output(stage))
            return false;
    }
    return !(boundary->options->flags & (SPK_PIPELINE_EXACT | SPK_PIPELINE_KEEP_LOCATIONS));
}

Cleanups boundary_hoist(const Boundary *boundary)
{
    if (!may_hoist(boundary) || !boundary_side(boundary, INPUTS)->accesses.count)
        return (Cleanups){0};
    Hoister h = {boundary,
                 boundary->stages[OUTPUTS],
                 boundary->stages[INPUTS],
                 boundary_side(boundary, INPUTS),
                 terms_start(boundary, INPUTS, uniforms_start(boundary, INPUTS)),
                 .lanes = {.arena = boundary->arena}};
    h.problem = (CutProblem){boundary, h.terms, bitset_make(boundary->arena, 0),
                             .is_steady = boundary_find_steady(boundary)};
    for (uint32_t rate = 0; rate < RATES; rate++)
        h.sites[rate] = sites_find(h.producer, rate);
    add_cells(&h);
    if (!h.models[0] && !h.models[1])
        return (Cleanups){0};
    h.problem.may_pass_uniforms = h.models[0] != NULL;
    find_terms(&h);

    WordVec chosen = h.computing.count ? cut_choose(&h.problem) : (WordVec){0};
    uint32_t location = find_free_location(boundary);
    if (!chosen.count || location > HIGHEST_LOCATION || !boundary_packs_in_its_room(boundary))
        return (Cleanups){0};
    carry_out(&h, &chosen, location);
    return (Cleanups){.of = {[OUTPUTS] = CLEANUP_ALL, [INPUTS] = CLEANUP_VALUES}};
}
