/* An input need not be passed if the later stage can compute it: from uniforms, or from other
 * inputs. That runs for each fragment, so it is done only where it costs no more than passing the
 * value does, or where a little more on uniforms saves a location. */
#include "analysis/cost.h"
#include "edit/values.h"
#include "jobs/pipeline/known.h"
#include "jobs/pipeline/sensitivity.h"
#include "jobs/pipeline/tally.h"

enum {
    MOST_FAMILIES = 16,
    MOST_SCALINGS = 8,
    MOST_MEMBERS = 256 /* twice what any device can pass */
};

typedef struct Deriver {
    const Boundary *boundary;
    Stage *producer, *consumer;
    const PortSet *inputs, *outputs;
    Known *known;
    UniformMover *uniforms;
} Deriver;

static const Cell *input_at(const Deriver *d, uint32_t cell)
{
    return &d->inputs->cells.data[cell];
}

static bool is_open(const Deriver *d, uint32_t cell)
{
    const Cell *input = input_at(d, cell);
    return !d->known[cell].kind && input->is_read && !input->is_indexed &&
           cell_is_understood(d->boundary, input);
}

static uint32_t cost_of_cell(const Deriver *d, uint32_t cell)
{
    return cost_of_passing(cell_is_interpolated(d->boundary, input_at(d, cell)));
}

static void take_term(Deriver *d, uint32_t cell, Terms *terms, TermId term, uint32_t most_cost)
{
    if (term && term_at(terms, term)->whole_cost <= most_cost)
        d->known[cell] = (Known){KNOWN_TERM, .terms = terms, .term = term};
}

static void derive_from_uniforms(Deriver *d)
{
    bool is_exact = d->boundary->options->flags & SPK_PIPELINE_EXACT;
    Terms *terms = terms_start(d->boundary, OUTPUTS, d->uniforms);
    for (uint32_t i = 0; i < d->inputs->cells.count; i++) {
        Origin sole;
        if (!is_open(d, i) || (is_exact && cell_is_interpolated(d->boundary, input_at(d, i))) ||
            !output_sole_origin(d->producer, boundary_output_of(d->boundary, i), &sole))
            continue;
        TermId term = terms_find(terms, sole).term;
        if (!is_exact || term_at(terms, term)->kind != TERM_OPERATION)
            take_term(d, i, terms, term, COST_LOCATION);
    }
}

static bool may_round(const Deriver *d, uint32_t cell)
{
    return !sensitivity_forbids_rounding(sensitivity_of_input(d->consumer, cell),
                                         cell_is_interpolated(d->boundary, input_at(d, cell)));
}

/* Multiples of one value, which itself need not be passed */

typedef struct Line {
    Origin root;
    double scale, offset;
    bool has_sum;
} Line;

/* As the 1e-8 of (1 - x) + 1e-8 would be, which is there to keep that from zero. */
static bool is_absorbed(double term, double sum)
{
    return term != 0 && (float)(sum - term) == (float)sum;
}

/* Takes one operation with a constant off the root. */
static bool peel(Stage *stage, Line *line)
{
    Origin operands[MOST_FOLLOWED];
    uint32_t op = ir_op(stage->m, line->root.value);
    uint32_t count = origin_operands(stage, line->root, operands), variable = 0;
    double constant = 0;
    if (value_traits(stage->m, line->root.value) || !count || count > 2 ||
        sum_may_quantize(stage, line->root))
        return false;
    if (count == 2 && !origin_float(stage, operands[1], &constant) &&
        !origin_float(stage, operands[variable++], &constant))
        return false;

    Line next = {origin_trace(stage, operands[variable]), line->scale, line->offset,
                 line->has_sum || op == OpFAdd || op == OpFSub};
    if (op == OpFMul || op == OpVectorTimesScalar)
        next.scale *= constant;
    else if (op == OpFAdd || (op == OpFSub && variable))
        next.offset += line->scale * constant;
    else if (op == OpFSub)
        next.offset -= line->scale * constant;
    else if (op != OpFNegate)
        return false;
    if (op == OpFNegate || (op == OpFSub && variable))
        next.scale = -next.scale;
    if (!next.root.value || next.scale == 0 || !is_modest(next.scale) ||
        !is_modest(1 / next.scale) || !is_modest(next.offset) ||
        is_absorbed(line->offset, next.offset) ||
        is_absorbed(next.offset - line->offset, next.offset))
        return false;
    *line = next;
    return true;
}

static Line line_of(const Deriver *d, uint32_t cell)
{
    const CellStore *store = cell_only_store(d->outputs, boundary_output_of(d->boundary, cell));
    Line line = {store ? store->origin : (Origin){0}, 1, 0, false};
    for (uint32_t steps = 0; store && steps < MOST_SCALINGS && peel(d->producer, &line);)
        steps++;
    return line;
}

/* How many of the root's low bits the offset has pushed out. */
static double loss_of(const Line *line)
{
    double loss = line->offset / line->scale;
    return loss < 0 ? -loss : loss;
}

/* The one that has lost least gives the others, so none of them loses more than it had. */
static void derive_multiples(Deriver *d, const WordVec *family)
{
    Line *lines = arena_array(d->boundary->arena, Line, family->count);
    for (uint32_t i = 0; i < family->count; i++)
        lines[i] = line_of(d, family->data[i]);
    for (const Line *line = lines; line != lines + family->count; line++) {
        const Line *base = NULL;
        for (const Line *other = lines; line->root.value && other != lines + family->count; other++)
            if (other->root.value == line->root.value && other->root.scalar == line->root.scalar &&
                (!base || loss_of(other) < loss_of(base)))
                base = other;
        if (!base || base == line)
            continue;
        uint32_t cell = family->data[line - lines];
        double scale = line->scale / base->scale, offset = line->offset - scale * base->offset;
        if ((is_power_of_two(scale) && !line->has_sum && !base->has_sum) || may_round(d, cell))
            d->known[cell] = (Known){KNOWN_SCALED, .twin = family->data[base - lines],
                                     .scale = (float)scale, .offset = (float)offset};
    }
}

/* Functions of other outputs */

/* The term that it is at each of its stores, of the values that the others have there. */
static TermId find_common_term(const Deriver *d, Terms *terms, uint32_t cell)
{
    TermId common = 0;
    uint32_t place = 0;
    cell_foreach_store(d->outputs, boundary_output_of(d->boundary, cell), store)
    {
        Instance found = terms_expand(terms, store->origin);
        if (found.vertex != ++place || (common && common != found.term))
            return 0;
        common = found.term;
    }
    return common;
}

static void derive_functions(Deriver *d, Terms *terms, const WordVec *family)
{
    vec_foreach(const uint32_t, cell, family) {
        const Cell *input = input_at(d, *cell), *output = boundary_output_of(d->boundary, *cell);
        if (d->known[*cell].kind)
            continue;
        bool is_smooth = cell_is_interpolated(d->boundary, input);
        Term leaf = {.variation = is_smooth ? VARIES_SMOOTHLY : VARIES_BY_VERTEX,
                     .type = output->type,
                     .cell = *cell};
        Instance instance = {.term = terms_add_cell(terms, leaf)};
        cell_foreach_store(d->outputs, output, store)
        {
            instance.vertex++;
            if (!ir_is_constant(d->producer->m, store->origin.value))
                terms_bind(terms, store->origin, instance);
        }
    }
    vec_foreach(const uint32_t, cell, family) {
        TermId term = d->known[*cell].kind ? 0 : find_common_term(d, terms, *cell);
        if (term && (!term_at(terms, term)->rounds || may_round(d, *cell)))
            take_term(d, *cell, terms, term, cost_of_cell(d, *cell));
    }
}

static bool is_sure_to_be_stored_once(const Deriver *d, const Cell *output)
{
    const CellStore *store = cell_only_store(d->outputs, output);
    return store && stage_makes_one_vertex(d->producer) &&
           stage_always_runs(d->producer, store->id);
}

/* A family is passed alike, and each vertex gets all of it from one run through the code. */
static bool are_family(const Deriver *d, uint32_t a, uint32_t b)
{
    const Cell *x = boundary_output_of(d->boundary, a), *y = boundary_output_of(d->boundary, b);
    return cell_class(d->boundary, input_at(d, a)) == cell_class(d->boundary, input_at(d, b)) &&
           (outputs_are_stored_together(d->outputs, x, y) ||
            (is_sure_to_be_stored_once(d, x) && is_sure_to_be_stored_once(d, y)));
}

static void derive_from_inputs(Deriver *d)
{
    WordVec families[MOST_FAMILIES] = {{0}};
    for (uint32_t i = 0; i < d->inputs->cells.count; i++) {
        if (!is_open(d, i) || !cell_is_plain(d->boundary, input_at(d, i)) ||
            !output_is_traced(d->outputs, boundary_output_of(d->boundary, i)))
            continue;
        WordVec *family = families;
        while (family != families + MOST_FAMILIES && family->count &&
               !are_family(d, family->data[0], i))
            family++;
        if (family != families + MOST_FAMILIES && family->count < MOST_MEMBERS)
            vec_push(d->boundary->arena, family, i);
    }
    for (const WordVec *family = families; family != families + MOST_FAMILIES; family++) {
        if (family->count < 2)
            continue;
        Terms *terms = terms_start(d->boundary, OUTPUTS, d->uniforms);
        if (!terms_compute_alike(terms))
            return;
        if (cell_is_interpolated(d->boundary, input_at(d, family->data[0])))
            derive_multiples(d, family);
        derive_functions(d, terms, family);
    }
}

/* What is worth it */

static uint32_t excess_cost(const Deriver *d, uint32_t cell)
{
    const Known *known = &d->known[cell];
    uint32_t cost = known->kind == KNOWN_TERM ? term_at(known->terms, known->term)->whole_cost : 0;
    return cost - MIN(cost, cost_of_cell(d, cell));
}

/* Gives up the costly ones, dearest first, that fit into the locations which are needed anyway. */
static void keep_what_fits(Deriver *d)
{
    uint32_t count = d->inputs->cells.count, dearest = 0;
    for (uint32_t i = 0; i < count; i++)
        dearest = MAX(dearest, excess_cost(d, i));
    if (!dearest)
        return;
    const Plan *plan = boundary_plan(d->boundary, false);
    const bool *is_steady = boundary_find_steady(d->boundary);
    Tally tally = {{0}, {0}};
    for (uint32_t i = 0; i < count; i++)
        if (tally_counts(plan, i) && !d->known[i].kind && input_at(d, i)->is_read)
            ++*tally_lanes(&tally, cell_class(d->boundary, input_at(d, i)), is_steady[i]);
    uint32_t needed = tally_locations(&tally);
    for (uint32_t excess = dearest; excess; excess--) {
        for (uint32_t i = 0; i < count; i++) {
            if (excess_cost(d, i) != excess || !tally_counts(plan, i))
                continue;
            uint16_t *lanes =
                tally_lanes(&tally, cell_class(d->boundary, input_at(d, i)), is_steady[i]);
            ++*lanes;
            if (tally_locations(&tally) > needed)
                --*lanes;
            else
                d->known[i] = (Known){0};
        }
    }
}

void boundary_derive(const Boundary *boundary, Known *known)
{
    Deriver d = {boundary,
                 boundary->stages[OUTPUTS],
                 boundary->stages[INPUTS],
                 boundary_side(boundary, INPUTS),
                 boundary_side(boundary, OUTPUTS),
                 known,
                 uniforms_start(boundary, OUTPUTS)};
    derive_from_uniforms(&d);
    if (!(boundary->options->flags & SPK_PIPELINE_EXACT))
        derive_from_inputs(&d);
    keep_what_fits(&d);
}
