#include "jobs/verify/judge/search.h"

/* The effort is counted and not timed, so that a search ends alike on any machine. */
enum {
    MOST_TRIES = 2000,
    MOST_TRIES_IN_VAIN = 500,
    MOST_WORK = 1 << 25, /* iterations of all invocations, for each phase */
    LEAST_ALLOWANCE = 1 << 9,
    MOST_ALLOWANCE = 1 << 15,
    MOST_RAISES_IN_VAIN = 2,
    FEWEST_FOUND_ROUNDS = 30,
    LARGEST_ORDER = 10, /* of the powers of two that are tried */
    LARGEST_SIZE = 1 << 13,
    AMOUNT_ORDERS = 32
};

/* How a run went, from the least useful to the most. */
typedef enum Grade {
    GRADE_NONE,   /* it had to be stopped */
    GRADE_SILENT, /* it wrote nothing */
    GRADE_UNDEFINED,
    GRADE_GOOD
} Grade;

typedef struct Try {
    Round round;
    Grade grade;
    uint32_t written;
} Try;

typedef struct Search {
    const Plan *plan;
    const Probe *probe;
    RunProbe run;
    void *user;
    uint8_t *best;                  /* the best Grade of a run that came to each point */
    uint8_t amounts[AMOUNT_ORDERS]; /* and of one that wrote each power of two of numbers */
    BitSet seen, seen_safely;       /* by any run; by one that ended and kept within bounds */
    VEC(Try) kept;
    uint32_t *log; /* of the last run */
    uint32_t allowance, variant_count;
    uint32_t raises_in_vain[MOST_VARIANTS]; /* a specialization can make a loop endless */
    uint64_t work, random;
} Search;

static uint32_t pick(Search *s, uint32_t count)
{
    return (uint32_t)(scramble(++s->random) >> 32) % count;
}

static Try run_once(Search *s, Round round, uint32_t allowance)
{
    const uint8_t *after;
    Try tried = {.round = {.number = round.number, .knobs = round.knobs},
                 .written = s->run(s->user, &round, allowance, &after)};
    memcpy(s->log, after + s->probe->log->offset, s->probe->log->size);
    s->work += s->log[LOG_ITERATIONS];
    bool runs_away = false;
    for (uint32_t i = 0; i < s->probe->points.count; i++) {
        PointKind kind = log_has_point(s->log, i) ? s->probe->points.data[i].kind : POINT_NONE;
        runs_away |= kind == POINT_RUNAWAY;
        if (kind > POINT_RUNAWAY)
            tried.round.fault = MAX(tried.round.fault, kind);
    }
    for (uint32_t i = 0; i < s->probe->points.count; i++) {
        if (log_has_point(s->log, i))
            bitset_add(&s->seen, i);
        if (log_has_point(s->log, i) && !runs_away && tried.round.fault != POINT_BAD_INDEX)
            bitset_add(&s->seen_safely, i);
    }
    tried.grade = runs_away           ? GRADE_NONE
                  : !tried.written    ? GRADE_SILENT
                  : tried.round.fault ? GRADE_UNDEFINED
                                      : GRADE_GOOD;
    return tried;
}

/* Whether the log has a block that no run of that grade or better came to. */
static bool has_new_block(const Search *s, const uint32_t *log, Grade grade)
{
    for (uint32_t i = 0; i < s->probe->points.count; i++)
        if (s->probe->points.data[i].kind == POINT_BLOCK && log_has_point(log, i) &&
            s->best[i] < grade)
            return true;
    return false;
}

/* A run that has to be stopped costs all that it is allowed, so that starts small. It grows for
 * runs that were stopped on new ground, if they then end. */
static Try attempt(Search *s, Round round)
{
    uint32_t allowance = s->allowance,
             *raises_in_vain = &s->raises_in_vain[round.number % s->variant_count];
    Try tried = run_once(s, round, allowance);
    while (tried.grade == GRADE_NONE && allowance < MOST_ALLOWANCE &&
           *raises_in_vain < MOST_RAISES_IN_VAIN && has_new_block(s, s->log, GRADE_SILENT)) {
        allowance *= 4;
        tried = run_once(s, round, allowance);
    }
    if (tried.grade != GRADE_NONE)
        s->allowance = allowance;
    else if (allowance > s->allowance)
        ++*raises_in_vain;
    return tried;
}

static bool raise_grade(uint8_t *best, Grade grade)
{
    bool is_better = grade > *best;
    *best = (uint8_t)MAX(*best, grade);
    return is_better;
}

/* Keeps the last try if it did better than all before in some way. */
static bool keep_if_new(Search *s, Try tried)
{
    bool is_new = false;
    for (uint32_t i = 0; i < s->probe->points.count; i++)
        if (log_has_point(s->log, i) && s->probe->points.data[i].kind < POINT_RUNAWAY)
            is_new |= raise_grade(&s->best[i], tried.grade);
    for (uint32_t order = 0; order < AMOUNT_ORDERS && tried.written >> order; order++)
        is_new |= raise_grade(&s->amounts[order], tried.grade);
    if (is_new) {
        Arena *arena = s->plan->arena;
        tried.round.log = arena_copy(arena, s->log, s->probe->log->size);
        tried.round.knobs =
            arena_copy(arena, tried.round.knobs, s->plan->knobs.count * sizeof(uint64_t));
        vec_push(arena, &s->kept, tried);
    }
    return is_new;
}

static uint64_t other_value(Search *s, const uint64_t *knobs, uint32_t knob)
{
    uint64_t value = knobs[knob] % LARGEST_SIZE, count = s->plan->knobs.count;
    uint64_t other = knobs[pick(s, (uint32_t)count)] % LARGEST_SIZE;
    switch (pick(s, 12)) {
    case 0: return 0;
    case 1: return 1;
    case 2: return pick(s, 32);
    case 3: return value + 1;
    case 4: return 2 * value;
    case 5: return value / 2;
    case 6: return other;
    case 7: return other * (1 + pick(s, 4));
    case 8: return ((uint64_t)1 << pick(s, LARGEST_ORDER + 1)) + 1 + pick(s, 3);
    case 9: return (uint64_t)3 << pick(s, LARGEST_ORDER);
    default: return (uint64_t)1 << pick(s, LARGEST_ORDER + 1);
    }
}

/* Later finds have come further, and are taken more often. */
static Round mutate(Search *s, uint64_t *knobs)
{
    uint32_t count = s->plan->knobs.count, one = pick(s, s->kept.count),
             other = pick(s, s->kept.count);
    Round round = s->kept.data[MAX(one, other)].round;
    memcpy(knobs, round.knobs, count * sizeof *knobs);
    for (uint32_t changes = 1 + pick(s, 1 + count / 4); changes--;) {
        uint32_t knob = pick(s, count);
        knobs[knob] = other_value(s, knobs, knob);
    }
    if (!pick(s, 4))
        round.number = pick(s, plan_round_count(s->plan));
    round.knobs = knobs;
    return round;
}

static bool is_complete(const Search *s)
{
    for (uint32_t i = 0; i < s->probe->points.count; i++)
        if (s->probe->points.data[i].kind < POINT_RUNAWAY && s->best[i] != GRADE_GOOD)
            return false;
    return true;
}

/* Adds the good ones that are not kept as finds. */
static void try_seeded(Search *s, uint64_t *knobs, RoundVec *rounds)
{
    const Plan *plan = s->plan;
    uint8_t *memory = arena_array(plan->arena, uint8_t, plan->workload.size);
    for (uint32_t number = 0; number < plan_round_count(plan) && s->work < MOST_WORK; number++) {
        Round round = {.number = number};
        inputs_fill(plan, &round, 0, memory);
        inputs_read_knobs(plan, memory, knobs);
        Try tried = attempt(s, (Round){.number = number, .knobs = knobs});
        if (!keep_if_new(s, tried) && tried.grade == GRADE_GOOD)
            vec_push(plan->arena, rounds, round);
    }
}

static void explore(Search *s, uint64_t *knobs)
{
    s->work = 0;
    memset(s->raises_in_vain, 0, sizeof s->raises_in_vain);
    for (uint32_t order = 0; order <= LARGEST_ORDER && s->work < MOST_WORK; order += 2) {
        for (uint32_t i = 0; i < s->plan->knobs.count; i++)
            knobs[i] = (uint64_t)1 << order;
        keep_if_new(s, attempt(s, (Round){.knobs = knobs}));
    }
    uint32_t in_vain = 0;
    for (uint32_t tries = 0; tries < MOST_TRIES && s->kept.count && !is_complete(s); tries++) {
        in_vain = keep_if_new(s, attempt(s, mutate(s, knobs))) ? 0 : in_vain + 1;
        if (in_vain == MOST_TRIES_IN_VAIN || s->work >= MOST_WORK)
            break;
    }
}

/* A find that is undefined is worth running only for a branch that no good one takes. */
static bool is_worth_running(const Search *s, const Try *find)
{
    if (find->grade != GRADE_UNDEFINED)
        return find->grade == GRADE_GOOD;
    bool is_last_resort = s->amounts[0] != GRADE_GOOD;
    return (find->round.fault != POINT_BAD_INDEX || is_last_resort) &&
           has_new_block(s, find->round.log, GRADE_GOOD);
}

/* Each find is run as it was found, and then the good ones with other data. */
static void add_finds(Search *s, RoundVec *rounds)
{
    Arena *arena = s->plan->arena;
    RoundVec good = {0};
    vec_foreach(const Try, find, &s->kept) {
        if (is_worth_running(s, find))
            vec_push(arena, rounds, find->round);
        if (find->grade == GRADE_GOOD && s->plan->knobs.count)
            vec_push(arena, &good, find->round);
    }
    uint32_t wanted = good.count ? MAX(good.count, FEWEST_FOUND_ROUNDS) : 0, added = 0;
    for (uint32_t i = 0; i < 4 * wanted && added < wanted; i++) {
        Round round = good.data[good.count - 1 - i % good.count];
        round.number += 1 + i + i / good.count;
        Try tried = run_once(s, round, s->allowance);
        added += tried.grade == GRADE_GOOD;
        if (tried.grade == GRADE_GOOD)
            vec_push(arena, rounds, tried.round);
    }
}

static void sum_up(const Search *s, Findings *findings)
{
    for (uint32_t i = 0; i < s->probe->points.count; i++) {
        const Point *point = &s->probe->points.data[i];
        bool is_seen = bitset_has(&s->seen, i);
        findings->good_blocks += point->kind == POINT_BLOCK && s->best[i] == GRADE_GOOD;
        findings->lost_blocks +=
            point->kind == POINT_BLOCK && is_seen && !bitset_has(&s->seen_safely, i);
        if (point->kind == POINT_BAD_INDEX && is_seen)
            vec_push(s->plan->arena, &findings->short_lengths, point->length);
    }
}

Findings search_inputs(const Plan *plan, RunProbe run, void *user)
{
    Search s = {.plan = plan,
                .probe = plan->probe,
                .run = run,
                .user = user,
                .seen = bitset_make(plan->arena, 0),
                .seen_safely = bitset_make(plan->arena, 0),
                .allowance = LEAST_ALLOWANCE,
                .variant_count = plan_variant_count(plan),
                .random = (uint64_t)plan->settings->seed << 32};
    s.best = arena_zeroed(plan->arena, uint8_t, s.probe->points.count);
    s.log = arena_array(plan->arena, uint32_t, s.probe->log->size / sizeof(uint32_t));
    uint64_t *knobs = arena_array(plan->arena, uint64_t, plan->knobs.count + 1);
    Findings findings = {0};
    try_seeded(&s, knobs, &findings.rounds);
    if (plan->knobs.count)
        explore(&s, knobs);
    add_finds(&s, &findings.rounds);
    sum_up(&s, &findings);
    return findings;
}
