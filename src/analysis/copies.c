#include "analysis/copies.h"

#include "analysis/constructs.h"
#include "analysis/convergence.h"
#include "analysis/counted_loop.h"
#include "analysis/decorations.h"
#include "analysis/layout.h"

enum {
    BUDGET_OF_AN_ACCESS = 512,
    FIRST_BUDGET = 1 << 14,
    DEEPEST_TRACE = 32,
    MOST_RECOMPUTED = 12 /* instructions of a loop, for one value */
};

struct Fill {
    Id store;
    Steps steps;
    BlockIndex loop; /* the outermost of those whose counters run through the steps that vary */
    bool is_understood;
};

/* Where reads with some steps come from, and what has to hold of each such read. */
struct Trace {
    Steps steps;
    Original original;
    Id first_load, first_store; /* for a loop that fills, its label */
    BlockIndex filled;          /* the block by which all the stores have run */
    uint32_t unchanged_until;
    bool needs_uniform_index;
};

typedef struct Tracer {
    Copy *copy;
    const Module *m;
    const Cfg *cfg;
    Trace *trace;
    BlockIndex read;
    uint32_t depth;

    /* For the store in hand. */
    Bindings counters;
    BlockIndex loop;
} Tracer;

Copy copy_make(const Writes *writes, Id local, Arena *arena)
{
    return (Copy){writes, arena, local, .budget = FIRST_BUDGET};
}

static bool spend(Copy *copy)
{
    return copy->budget && copy->budget--;
}

static void earn(Copy *copy)
{
    copy->budget += MIN(BUDGET_OF_AN_ACCESS, UINT32_MAX - copy->budget);
}

/* Stores */

static bool is_number(const Module *m, Id value, int64_t number)
{
    uint64_t bits;
    return ir_const_bits(m, value, &bits) &&
           sign_extend(bits, ir_scalar_width(m, ir_type_of(m, value))) == number;
}

/* Whether the counter takes the index of each element of `type`, upwards or downwards. */
static bool counts_through(const Module *m, const CountedLoop *loop, Id type)
{
    int64_t count = ir_element_count(m, type), sign = ir_op(m, loop->next) == OpIAdd ? 1 : -1;
    uint32_t op = ir_op(m, loop->comparison);
    if (is_number(m, loop->step, -sign))
        return count && is_number(m, loop->start, count - 1) &&
               (op == OpSGreaterThanEqual
                    ? is_number(m, loop->bound, 0)
                    : (op == OpSGreaterThan || op == OpINotEqual) && is_number(m, loop->bound, -1));
    if (!is_number(m, loop->step, sign) || !is_number(m, loop->start, 0))
        return false;
    if (op == OpULessThanEqual || op == OpSLessThanEqual)
        return count && is_number(m, loop->bound, count - 1);
    return (op == OpULessThan || op == OpSLessThan || op == OpINotEqual) &&
           (count ? is_number(m, loop->bound, count)
                  : loop->bound == type_length_constant(m, type));
}

/* Whether each step that varies is the counter of a loop around the store, so that together they
 * write every element. */
static bool find_filling_loops(const Copy *copy, Fill *fill)
{
    const Cfg *cfg = copy->writes->cfg;
    const Module *m = cfg->m;
    uint32_t open = 0;
    for (uint32_t i = 0; i < fill->steps.count; i++)
        open |= fill->steps.at[i] & STEP_VARIES ? 1u << i : 0;
    for (BlockIndex block = cfg_block_of(cfg, fill->store); open; block = fill->loop) {
        BlockIndex header = cfg->blocks[block].loop;
        CountedLoop loop;
        if (!header || !counted_loop_find(cfg, header, &loop) ||
            !cfg_dominates(cfg, block, loop.latch) ||
            (!fill->loop && cfg_is_loop_header(cfg, block)))
            return false;
        uint32_t at = 0;
        while (at < fill->steps.count && fill->steps.at[at] != (STEP_VARIES | loop.counter))
            at++;
        if (!(open >> at & 1) ||
            !counts_through(m, &loop,
                            steps_type(m, ir_pointee_of(m, copy->local), &fill->steps, at)))
            return false;
        open &= ~(1u << at);
        fill->loop = header;
    }
    return true;
}

/* A store that stands earlier in the loop also runs later, in the next round. */
static bool is_alone_in_loop(Copy *copy, const Fill *fill)
{
    for (uint32_t i = copy->fills.count; fill->loop && i-- > 0;) {
        const Fill *other = &copy->fills.data[i];
        if (cfg_block_of(copy->writes->cfg, other->store) < fill->loop)
            break;
        if (!spend(copy) || !steps_diverge(&other->steps, &fill->steps))
            return false;
    }
    return true;
}

void copy_add_store(Copy *copy, Id store)
{
    const Module *m = copy->writes->cfg->m;
    Fill fill = {.store = store};
    earn(copy);
    if (steps_of_pointer(m, ir_as_store(m, store)->pointer, &fill.steps) == copy->local)
        fill.is_understood = find_filling_loops(copy, &fill) && is_alone_in_loop(copy, &fill);
    else
        fill.steps.count = 0;
    vec_push(copy->arena, &copy->fills, fill);
    copy->last = NULL;
}

/* Tracing values back to loads. A holder is a value, or zero for the local itself. */

static bool trace_holder(Tracer *t, Id holder, const Steps *steps, Original *original);

static void keep_earlier(const Tracer *t, Id *earliest, Id id)
{
    const Writes *writes = t->copy->writes;
    if (!*earliest || writes_position(writes, id) < writes_position(writes, *earliest))
        *earliest = id;
}

static bool is_invariant(const Tracer *t, Id value, uint32_t *budget)
{
    const Module *m = t->m;
    const Inst *inst = ir_inst(m, value);
    if (!t->loop || cfg_block_of(t->cfg, value) < t->loop)
        return true;
    if (!*budget || effects_on(m, value) & DECORATION_FORBIDS_EDITS)
        return false;
    --*budget;
    if (inst->op == OpLoad) {
        Id pointer = as_load(inst)->pointer;
        if (!access_is_plain(inst) || convergence_needs_uniform_index(m, pointer) ||
            memory_kind(t->copy->writes->memory, pointer_root(m, pointer)) != MEMORY_CONSTANT)
            return false;
    } else if (ir_effect(m, inst) < EFFECT_GUARDED) {
        return false;
    }
    ir_foreach_id(inst, ref)
        if (!is_invariant(t, *ref, budget))
            return false;
    return true;
}

static bool place_is_invariant(const Tracer *t, const Place *place)
{
    for (const Index *index = place->indices; index != place->indices + place->depth; index++)
        for (const Term *term = index->terms; term != index->terms + index->count; term++)
            if (!(term->of & STEP_VARIES) &&
                !is_invariant(t, term->of, &(uint32_t){MOST_RECOMPUTED}))
                return false;
    return is_invariant(t, place->base, &(uint32_t){MOST_RECOMPUTED});
}

static bool trace_load(Tracer *t, Id load, const Steps *steps, Original *original)
{
    const Module *m = t->m;
    const Inst *inst = ir_inst(m, load);
    Id pointer = as_load(inst)->pointer, type = inst->type;
    uint32_t alignment = load_alignment(inst);
    if (!access_is_plain(inst) || ir_pointee_of(m, pointer) != type ||
        !writes_position(t->copy->writes, load) ||
        !place_of_pointer(m, pointer, &t->counters, &original->place) ||
        !place_is_invariant(t, &original->place))
        return false;
    for (uint32_t i = 0; i < steps->count; i++) {
        uint32_t step = steps->at[i];
        if (alignment)
            alignment = layout_alignment_after(m, type, step & STEP_VARIES ? 1 : step, alignment);
        if (!place_append(&original->place, step) || (load_alignment(inst) && !alignment))
            return false;
        type = ir_element_type(m, type, step);
    }
    original->conversion = 0;
    original->alignment = alignment;
    original->is_non_uniform =
        pointer_is_non_uniform(m, pointer) || value_traits(m, load) & TRAIT_NON_UNIFORM;
    t->trace->needs_uniform_index |= convergence_needs_uniform_index(m, pointer);
    keep_earlier(t, &t->trace->first_load, load);
    return true;
}

/* How the offsets of a place move from one part to the next: by `stride`, and after each `period`
 * parts back and on by `leap`. */
typedef struct Pattern {
    uint32_t period, stride[DEEPEST_PLACE], leap[DEEPEST_PLACE];
} Pattern;

static bool fit_part(Pattern *p, const Place *first, const Place *part, uint32_t number)
{
    uint32_t moved[DEEPEST_PLACE] = {0};
    uint32_t strides = p->period ? number % p->period : number;
    uint32_t leaps = p->period ? number / p->period : 0;
    bool fits = true;
    for (uint32_t i = 0; i < first->depth; i++) {
        moved[i] = part->indices[i].offset - first->indices[i].offset;
        fits &= moved[i] == strides * p->stride[i] + leaps * p->leap[i];
    }
    if (fits || p->period || number > UINT16_MAX)
        return fits;
    memcpy(number == 1 ? p->stride : p->leap, moved, sizeof moved);
    p->period = number == 1 ? 0 : number;
    return true;
}

static bool vary_by_pattern(Place *place, const Pattern *p, uint32_t step)
{
    uint16_t period = (uint16_t)p->period;
    for (uint32_t i = 0; i < place->depth; i++)
        if (!index_add_term(&place->indices[i], (Term){step, p->stride[i], period, false}) ||
            !index_add_term(&place->indices[i], (Term){step, p->leap[i], period, true}))
            return false;
    return true;
}

/* Goes from the place of the first part to that of the whole, if the parts are just those of it. */
static bool widen_to_whole(const Module *m, Original *original, const Pattern *p, Id type)
{
    Place *place = &original->place;
    uint32_t count = ir_element_count(m, type);
    if (!place->depth || p->period || original->conversion || original->alignment)
        return false;
    const Index *last = &place->indices[--place->depth];
    for (uint32_t i = 0; i < place->depth; i++)
        if (p->stride[i])
            return false;
    Id whole = place_type(m, place, place->depth);
    return !last->count && !last->offset && (count == 1 || p->stride[place->depth] == 1) &&
           ir_op(m, whole) == ir_op(m, type) && ir_element_count(m, whole) == count;
}

/* Tries each constant for the step `at`, which varies or is one past the last, into `type`. */
static bool trace_parts(Tracer *t, Id holder, const Steps *steps, uint32_t at, Id type,
                        Original *original)
{
    uint32_t count = ir_element_count(t->m, type);
    if (!count || at == DEEPEST_PLACE)
        return false;
    Steps each = *steps;
    each.count = MAX(steps->count, at + 1);
    each.at[at] = 0;
    if (!trace_holder(t, holder, &each, original))
        return false;
    Pattern pattern = {0};
    Original part;
    while (++each.at[at] < count) {
        if (!trace_holder(t, holder, &each, &part) || part.conversion != original->conversion ||
            !places_are_parallel(&original->place, &part.place) ||
            !fit_part(&pattern, &original->place, &part.place, each.at[at]))
            return false;
        original->alignment = MIN(original->alignment, part.alignment);
        original->is_non_uniform |= part.is_non_uniform;
    }
    return at < steps->count ? vary_by_pattern(&original->place, &pattern, steps->at[at])
                             : widen_to_whole(t->m, original, &pattern, type);
}

/* `count` steps, and then those of `steps` from `first` on. */
static bool trace_with_steps(Tracer *t, Id value, const uint32_t *before, uint32_t count,
                             const Steps *steps, uint32_t first, Original *original)
{
    Steps joined = {.count = count + steps->count - first};
    if (joined.count > DEEPEST_PLACE)
        return false;
    for (uint32_t i = 0; i < joined.count; i++)
        joined.at[i] = i < count ? before[i] : steps->at[i - count + first];
    return trace_holder(t, value, &joined, original);
}

static bool converts_by_lane(const Module *m, const Inst *inst)
{
    if (inst->op != OpBitcast)
        return inst->op >= OpConvertFToU && inst->op <= OpFConvert &&
               ir_scalar_width(m, inst->type);
    uint32_t width = ir_scalar_width(m, inst->type);
    return width && width == ir_scalar_width(m, ir_type_of(m, as_unary(inst)->value));
}

bool copy_may_hold(const Module *m, Id value)
{
    const Inst *inst = ir_inst(m, value);
    return inst->op == OpLoad || inst->op == OpCompositeExtract || inst->op == OpCopyObject ||
           inst->op == OpCopyLogical || ir_lists_parts(m, inst) || converts_by_lane(m, inst);
}

static bool trace_value(Tracer *t, Id value, const Steps *steps, Original *original)
{
    const Module *m = t->m;
    const Inst *inst = ir_inst(m, value);
    if (!copy_may_hold(m, value) || !inst->count || value_traits(m, value) & TRAIT_OTHER)
        return false;
    switch (inst->op) {
    case OpLoad: return trace_load(t, value, steps, original);
    case OpCompositeConstruct:
        if (!steps->count || steps->at[0] & STEP_VARIES)
            return trace_parts(t, value, steps, 0, inst->type, original);
        return steps->at[0] < inst->count &&
               trace_with_steps(t, inst->args[steps->at[0]], NULL, 0, steps, 1, original);
    case OpCompositeExtract:
    case OpCopyObject:
    case OpCopyLogical:
        if (!trace_with_steps(t, as_unary(inst)->value, inst->args + 1, inst->count - 1u, steps, 0,
                              original))
            return false;
        original->is_non_uniform |= (value_traits(m, value) & TRAIT_NON_UNIFORM) != 0;
        return true;
    default:
        if (!trace_holder(t, as_unary(inst)->value, steps, original) || original->conversion)
            return false;
        original->conversion = inst->op;
        return true;
    }
}

/* From a store that writes all that the steps lead to. */
static bool trace_fill(Tracer *t, const Fill *fill, const Steps *steps, Original *original)
{
    const Cfg *cfg = t->cfg;
    BlockIndex done = fill->loop ? cfg->blocks[fill->loop].merge : cfg_block_of(cfg, fill->store);
    if (!cfg_dominates(cfg, done, t->read))
        return false;
    t->trace->filled = MAX(t->trace->filled, done);
    keep_earlier(t, &t->trace->first_store,
                 fill->loop ? cfg->blocks[fill->loop].label : fill->store);
    if (fill->loop)
        keep_earlier(t, &t->trace->first_load, cfg->blocks[fill->loop].label);

    t->loop = fill->loop;
    t->counters.count = 0;
    for (uint32_t i = 0; i < fill->steps.count; i++) {
        if (fill->steps.at[i] & STEP_VARIES) {
            t->counters.values[t->counters.count] = fill->steps.at[i] & ~STEP_VARIES;
            t->counters.steps[t->counters.count++] = steps->at[i];
        }
    }
    return trace_with_steps(t, ir_as_store(t->m, fill->store)->value, NULL, 0, steps,
                            fill->steps.count, original);
}

static bool trace_local(Tracer *t, const Steps *steps, Original *original)
{
    Copy *copy = t->copy;
    for (uint32_t i = copy->fills.count; i-- > 0 && spend(copy);) {
        const Fill *fill = &copy->fills.data[i];
        if (steps_diverge(&fill->steps, steps))
            continue;
        if (!fill->is_understood)
            return false;
        /* The store writes only a part if it goes deeper, or has a constant where the read varies.
         */
        uint32_t at = 0;
        while (at < MIN(fill->steps.count, steps->count) &&
               !(steps->at[at] & ~fill->steps.at[at] & STEP_VARIES))
            at++;
        if (at == fill->steps.count)
            return trace_fill(t, fill, steps, original);
        Id type = steps_type(t->m, ir_pointee_of(t->m, copy->local), steps, at);
        return trace_parts(t, 0, steps, at, type, original);
    }
    return false;
}

static bool trace_holder(Tracer *t, Id holder, const Steps *steps, Original *original)
{
    if (t->depth == DEEPEST_TRACE || !spend(t->copy))
        return false;
    t->depth++;
    bool found = holder ? trace_value(t, holder, steps, original) : trace_local(t, steps, original);
    t->depth--;
    return found;
}

/* Reads */

static Trace *find_trace(Copy *copy, const Steps *steps, BlockIndex read)
{
    Steps numbered = {.count = steps->count};
    for (uint32_t i = 0; i < steps->count; i++)
        numbered.at[i] = steps->at[i] & STEP_VARIES ? STEP_VARIES | i : steps->at[i];
    if (copy->last && memcmp(&copy->last->steps, &numbered, sizeof numbered) == 0)
        return copy->last;

    const Cfg *cfg = copy->writes->cfg;
    Trace *trace = arena_zeroed(copy->arena, Trace, 1);
    Tracer tracer = {copy, cfg->m, cfg, trace, .read = read};
    trace->steps = numbered;
    if (!trace_holder(&tracer, 0, &numbered, &trace->original))
        return NULL;
    trace->unchanged_until = writes_position(copy->writes, trace->first_load);
    return copy->last = trace;
}

static BlockIndex block_of(const Cfg *cfg, Id id)
{
    return ir_op(cfg->m, id) == OpLabel ? cfg_index(cfg, id) : cfg_block_of(cfg, id);
}

const Original *copy_find_original(Copy *copy, Id read, const Steps *steps, Id next_store)
{
    const Writes *writes = copy->writes;
    const Cfg *cfg = writes->cfg;
    BlockIndex block = cfg_block_of(cfg, read);
    earn(copy);
    Trace *trace = find_trace(copy, steps, block);
    if (!trace || !cfg_dominates(cfg, trace->filled, block) ||
        pointer_root(cfg->m, trace->original.place.base) == copy->local)
        return NULL;
    if (next_store && writes_position(writes, next_store) <
                          writes_horizon(writes, block_of(cfg, trace->first_store), read))
        return NULL;

    BlockIndex loaded = block_of(cfg, trace->first_load);
    uint32_t horizon = writes_horizon(writes, loaded, read);
    if (writes_may_change(writes, &trace->original.place, trace->unchanged_until, horizon,
                          &copy->budget))
        return NULL;
    trace->unchanged_until = MAX(trace->unchanged_until, horizon);

    /* All who come to a filling loop together go through it together. */
    if (ir_op(cfg->m, trace->first_load) == OpLabel)
        loaded = cfg->blocks[loaded].idom;
    return trace->needs_uniform_index && !convergence_carries(cfg, loaded, block)
               ? NULL
               : &trace->original;
}
