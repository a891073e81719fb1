/* A difference counts only if A's own answer is well defined there. So when there is one, A is run
 * again: as it was, with rounding errors made at random, and with its undefined values defined.
 * Where those runs move the answer as far as B did, the difference says nothing about B. */
#include "jobs/verify/judge/compare.h"

#include "jobs/verify/judge/readings.h"
#include "jobs/verify/vulkan/rig.h"

enum {
    REPEATED_RUNS = 16, /* a race can go the same way many times */
    JITTERED_RUNS = 48,
    JITTER_ALLOWANCE = 3, /* times as far as any of them moved a result */
    SHOWN_DIFFERENCES = 8
};

/* Near zero the tolerance is that of a number this large. */
#define SMALLEST_SCALE 0.01

/* A result that rounding alone moves so far could be anything. */
#define CHAOTIC 0.02

static const char *const faults[] = {[POINT_BAD_SHIFT] = "shifts too far",
                                     [POINT_BAD_DIVISOR] = "divides by zero",
                                     [POINT_BAD_INDEX] = "indexes an array out of bounds"};

typedef enum Excuse {
    EXCUSE_NOT_FINITE,
    EXCUSE_SENSITIVE,
    EXCUSE_UNDEFINED,
    EXCUSE_COUNT
} Excuse;

struct Trial {
    const Plan *plan;
    const Observer *observer;
    Rig *rig;
    uint32_t variant;
    VkPipeline pipelines[MOST_VARIANTS][SIDE_COUNT][READING_COUNT];
    Snapshots round;
    uint8_t *again;
    WordVec differences; /* their offsets */
    uint64_t written, excused[EXCUSE_COUNT];
    uint32_t variant_count, writing_rounds, unstable_rounds;
    BitSet reached; /* the probe's blocks that the rounds so far came to */
    uint32_t reached_count;
    uint32_t rounds_by_fault[COUNT_OF(faults)];
    const char *instability; /* the report of the first such round */
    const char *doubt;       /* and of the first difference where A is known to be undefined */
};

/* The type in which a number may be compared loosely. An integer that is known to hold floats
 * counts as one only while it looks like one, which no small integer does. */
static Scalar loose_scalar(const Plan *plan, uint32_t offset, const uint8_t *memory)
{
    Cell cell = plan->cells.data[offset];
    if (cell.role != ROLE_RAW)
        return scalar_is_real(cell.scalar) ? cell.scalar : SCALAR_NONE;
    uint64_t bits = scalar_load_bits(SCALAR_U32, memory + offset) & INT32_MAX;
    bool looks_real = !bits || (bits >= UINT32_C(0x20000000) && bits < UINT32_C(0x60000000));
    return looks_real && plan->settings->tolerance > 0 ? SCALAR_F32 : SCALAR_NONE;
}

static double allowance(const Plan *plan, Scalar scalar, double a, double b)
{
    double tolerance = plan->settings->tolerance;
    if (!(tolerance > 0))
        return 0;
    if (!scalar_is_float(scalar))
        return MAX(tolerance, 1.5 * scalar_step(scalar));
    double scale = MAX(MAX(real_magnitude(a), real_magnitude(b)), SMALLEST_SCALE);
    return MAX(tolerance, 4 * scalar_step(scalar)) * scale;
}

bool numbers_agree(const Plan *plan, uint32_t offset, const uint8_t *one, const uint8_t *other)
{
    if (memcmp(one + offset, other + offset, scalar_size(plan->cells.data[offset].scalar)) == 0)
        return true;
    Scalar scalar = loose_scalar(plan, offset, one);
    if (scalar == SCALAR_NONE || scalar != loose_scalar(plan, offset, other))
        return false;
    double a = scalar_load(scalar, one + offset), b = scalar_load(scalar, other + offset);
    if (!real_is_finite(a) || !real_is_finite(b))
        return a != a && b != b;
    return real_magnitude(a - b) <= allowance(plan, scalar, a, b);
}

/* Appends the offset of each output number whose bits are not the same in both. */
static void find_changes(const Plan *plan, const uint8_t *one, const uint8_t *other,
                         WordVec *offsets)
{
    vec_foreach(Resource *, each, &plan->workload.resources) {
        uint32_t start = (*each)->offset, end = start + (*each)->size;
        if (!(*each)->is_output || memcmp(one + start, other + start, end - start) == 0)
            continue;
        for (uint32_t offset = start, size; offset < end; offset += MAX(size, 1)) {
            size = scalar_size(plan->cells.data[offset].scalar);
            if (memcmp(one + offset, other + offset, size) != 0)
                vec_push(plan->arena, offsets, offset);
        }
    }
}

static void find_differences(const Plan *plan, const uint8_t *one, const uint8_t *other,
                             WordVec *offsets)
{
    offsets->count = 0;
    find_changes(plan, one, other, offsets);
    uint32_t kept = 0;
    vec_foreach(const uint32_t, offset, offsets)
        if (!numbers_agree(plan, *offset, one, other))
            offsets->data[kept++] = *offset;
    offsets->count = kept;
}

static bool is_finite_at(const Plan *plan, uint32_t offset, const uint8_t *memory)
{
    Scalar scalar = plan->cells.data[offset].scalar;
    return !scalar_is_float(scalar) || real_is_finite(scalar_load(scalar, memory + offset));
}

/* Infinities and NaNs do not count: they would agree whatever led to them. */
static uint32_t count_written(Trial *t)
{
    uint32_t count = 0;
    t->differences.count = 0;
    find_changes(t->plan, t->round.before, t->round.after[SIDE_A], &t->differences);
    vec_foreach(const uint32_t, offset, &t->differences)
        count += is_finite_at(t->plan, *offset, t->round.after[SIDE_A]);
    return count;
}

static void announce(const Trial *t, const char *action, uint32_t side)
{
    const char *step =
        arena_printf(t->plan->arena, "%s %s", action, t->plan->sides[side].side->name);
    t->observer->on_step(t->observer->user, step);
}

/* Zero if the reading makes no change to A. */
static VkPipeline compile(Trial *t, uint32_t side, Reading reading)
{
    VkPipeline *pipeline = &t->pipelines[t->variant][side][reading];
    if (!*pipeline) {
        Program program = plan_program(t->plan, side, t->variant);
        if (reading != READING_PLAIN && !program_reread(t->plan, &program, reading))
            return 0;
        announce(t, "compiling", side);
        *pipeline = rig_compile(t->rig, &program);
    }
    return *pipeline;
}

/* False, with nothing run, if the reading makes no change to A. */
static bool run(Trial *t, uint32_t side, Reading reading, const uint8_t *before, uint8_t *after)
{
    VkPipeline pipeline = compile(t, side, reading);
    if (!pipeline)
        return false;
    announce(t, "running", side);
    rig_run(t->rig, pipeline, before, after);
    plan_gather_captures(t->plan, side, after);
    return true;
}

static bool is_sensitive(const Trial *t, uint32_t offset)
{
    const uint8_t *a = t->round.after[SIDE_A], *b = t->round.after[SIDE_B];
    Scalar scalar = loose_scalar(t->plan, offset, a);
    if (numbers_agree(t->plan, offset, b, t->again))
        return true;
    if (scalar == SCALAR_NONE || scalar != loose_scalar(t->plan, offset, b))
        return false;
    double value = scalar_load(scalar, a + offset);
    double moved = real_magnitude(scalar_load(scalar, t->again + offset) - value);
    double gap = real_magnitude(scalar_load(scalar, b + offset) - value);
    return !real_is_finite(moved) || gap <= JITTER_ALLOWANCE * moved ||
           moved > CHAOTIC * MAX(real_magnitude(value), 1);
}

static bool is_excused(const Trial *t, Excuse excuse, uint32_t offset)
{
    const uint8_t *a = t->round.after[SIDE_A];
    switch (excuse) {
    case EXCUSE_NOT_FINITE: return !is_finite_at(t->plan, offset, a);
    case EXCUSE_SENSITIVE: return is_sensitive(t, offset);
    default: return !numbers_agree(t->plan, offset, a, t->again);
    }
}

static void apply_excuse(Trial *t, Excuse excuse)
{
    uint32_t kept = 0;
    vec_foreach(const uint32_t, offset, &t->differences)
        if (!is_excused(t, excuse, *offset))
            t->differences.data[kept++] = *offset;
    t->excused[excuse] += t->differences.count - kept;
    t->differences.count = kept;
}

static void excuse_differences(Trial *t)
{
    apply_excuse(t, EXCUSE_NOT_FINITE);
    for (uint32_t attempt = 0; attempt < JITTERED_RUNS && t->differences.count; attempt++) {
        inputs_choose_jitter(t->plan, attempt, t->round.before);
        if (!run(t, SIDE_A, READING_JITTERED, t->round.before, t->again))
            break;
        apply_excuse(t, EXCUSE_SENSITIVE);
    }
    for (Reading reading = READING_FILLED; reading <= READING_ZEROED; reading++)
        if (t->differences.count && run(t, SIDE_A, reading, t->round.before, t->again))
            apply_excuse(t, EXCUSE_UNDEFINED);
}

/* NULL if more runs of A give the same. */
static const char *find_instability(Trial *t, uint32_t runs)
{
    const Plan *plan = t->plan;
    WordVec offsets = {0};
    while (runs-- && !offsets.count) {
        run(t, SIDE_A, READING_PLAIN, t->round.before, t->again);
        find_differences(plan, t->round.after[SIDE_A], t->again, &offsets);
    }
    if (!offsets.count)
        return NULL;
    Text text = {.arena = plan->arena};
    text_put(&text, "A differs from itself, so it has a race or reads something undefined\n  ");
    report_place(plan, offsets.data[0], &text);
    text_put(&text, ": first ");
    report_value(plan, offsets.data[0], t->round.after[SIDE_A], &text);
    text_put(&text, ", then ");
    report_value(plan, offsets.data[0], t->again, &text);
    return text_string(&text);
}

static const char *describe_differences(const Trial *t, uint32_t round)
{
    const Plan *plan = t->plan;
    Text text = {.arena = plan->arena};
    uint32_t count = t->differences.count;
    text_printf(&text, "%u %s in round %u", count, count == 1 ? "value differs" : "values differ",
                round + 1);
    for (uint32_t i = 0; i < MIN(count, SHOWN_DIFFERENCES); i++) {
        text_put(&text, "\n  ");
        report_place(plan, t->differences.data[i], &text);
        for (uint32_t side = 0; side < SIDE_COUNT; side++) {
            text_printf(&text, "%s %s ", side ? "," : ":", plan->sides[side].side->name);
            report_value(plan, t->differences.data[i], t->round.after[side], &text);
        }
    }
    if (plan->probe && plan->knobs.count) {
        text_put(&text, "\n  with");
        report_knobs(plan, t->round.before, &text);
    }
    if (t->variant)
        text_put(&text, "\n  specialization constants were not at their defaults");
    return text_string(&text);
}

static void note_coverage(Trial *t, const Round *round)
{
    t->rounds_by_fault[round->fault]++;
    for (uint32_t i = 0; round->log && i < t->plan->probe->points.count; i++)
        if (log_has_point(round->log, i) && t->plan->probe->points.data[i].kind == POINT_BLOCK)
            t->reached_count += bitset_add(&t->reached, i);
}

static uint32_t count_branches(const Probe *probe)
{
    uint32_t count = 0;
    vec_foreach(const Point, point, &probe->points)
        count += point->kind == POINT_BLOCK;
    return count;
}

static Outcome conclude(const Trial *t, const RoundVec *rounds)
{
    static const char *const reasons[] = {[EXCUSE_NOT_FINITE] = "where A has a NaN or an infinity",
                                          [EXCUSE_SENSITIVE] = "that rounding or a NaN can explain",
                                          [EXCUSE_UNDEFINED] = "where A uses an undefined value"};
    if (t->unstable_rounds && t->unstable_rounds >= t->writing_rounds)
        return (Outcome){SPK_UNDECIDED, t->instability};
    if (t->doubt)
        return (Outcome){SPK_UNDECIDED, t->doubt};
    if (!t->written)
        return (Outcome){SPK_UNDECIDED, "A wrote nothing that could be compared"};
    uint32_t count = rounds->count - t->unstable_rounds;
    bool is_blurred =
        2 * (t->excused[EXCUSE_SENSITIVE] + t->excused[EXCUSE_UNDEFINED]) > t->written;
    Text text = {.arena = t->plan->arena};
    text_printf(&text, "%s%llu %s in %u %s", is_blurred ? "too little is well defined: " : "",
                (unsigned long long)t->written, t->written == 1 ? "value" : "values", count,
                count == 1 ? "round" : "rounds");
    if (t->reached_count)
        text_printf(&text, ", which took %u of A's %u branches", t->reached_count,
                    count_branches(t->plan->probe));
    for (uint32_t fault = POINT_BAD_SHIFT; fault < COUNT_OF(faults); fault++)
        if (t->rounds_by_fault[fault])
            text_printf(&text, "; in %u of them A %s", t->rounds_by_fault[fault], faults[fault]);
    if (t->unstable_rounds)
        text_printf(&text, "; in %u more, A differs from itself", t->unstable_rounds);
    for (uint32_t excuse = 0; excuse < EXCUSE_COUNT; excuse++)
        if (t->excused[excuse])
            text_printf(&text, "; %llu %s %s", (unsigned long long)t->excused[excuse],
                        t->excused[excuse] == 1 ? "difference" : "differences", reasons[excuse]);
    return (Outcome){is_blurred ? SPK_UNDECIDED : SPK_EQUAL, text_string(&text)};
}

static void start_round(Trial *t, const Round *round)
{
    t->variant = round->number % t->variant_count;
    inputs_fill(t->plan, round, t->rig->memory.address, t->round.before);
}

/* Returns how many numbers A wrote, and leaves the differences. */
static uint32_t play_round(Trial *t, const Round *round)
{
    const Snapshots *memory = &t->round;
    start_round(t, round);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        run(t, side, READING_PLAIN, memory->before, memory->after[side]);
    uint32_t written = count_written(t);
    find_differences(t->plan, memory->after[SIDE_A], memory->after[SIDE_B], &t->differences);
    return written;
}

static uint32_t run_probe(void *user, const Round *round, uint32_t allowance, const uint8_t **after)
{
    Trial *t = user;
    start_round(t, round);
    scalar_store_bits(SCALAR_U32,
                      t->round.before + t->plan->probe->log->offset +
                          sizeof(uint32_t) * LOG_ALLOWANCE,
                      allowance);
    run(t, SIDE_A, READING_PROBED, t->round.before, t->round.after[SIDE_A]);
    *after = t->round.after[SIDE_A];
    return count_written(t);
}

/* Where the probe finds nothing, A may only take longer than it waits. */
static Findings choose_rounds(Trial *t)
{
    const Plan *plan = t->plan;
    Findings findings = {0};
    if (plan->probe)
        findings = search_inputs(plan, run_probe, t);
    else if (plan->workload.launch == LAUNCH_COMPUTE)
        t->observer->on_search_skipped(t->observer->user);
    if (findings.rounds.count || (plan->probe && plan->settings->must_search))
        return findings;
    for (uint32_t number = 0; number < plan_round_count(plan); number++)
        vec_push(plan->arena, &findings.rounds, (Round){.number = number});
    return findings;
}

/* Inputs that make A race with itself are set aside. Returns whether these do. */
static bool is_unstable(Trial *t, bool is_first)
{
    const char *instability = find_instability(t, t->differences.count ? REPEATED_RUNS : is_first);
    if (instability && !t->unstable_rounds++)
        t->instability = instability;
    return instability != NULL;
}

static const char *describe_doubt(const Trial *t, const Round *round, uint32_t index)
{
    return arena_printf(t->plan->arena, "they differ only on inputs with which A %s: %s",
                        faults[round->fault], describe_differences(t, index));
}

Outcome trial_play(Trial *t, const RoundVec *rounds)
{
    const Plan *plan = t->plan;
    const Round *fullest = NULL;
    uint32_t most_written = 0;
    for (uint32_t i = 0; i < rounds->count; i++) {
        const Round *round = &rounds->data[i];
        uint32_t written = play_round(t, round);
        if (is_unstable(t, i == 0)) {
            if (plan->settings->tolerance > 0)
                continue;
            return (Outcome){SPK_UNDECIDED, t->instability};
        }
        note_coverage(t, round);
        t->written += written;
        t->writing_rounds += written > 0;
        if (!fullest || written > most_written) {
            most_written = written;
            fullest = round;
        }
        if (t->differences.count && plan->settings->tolerance > 0)
            excuse_differences(t);
        if (t->differences.count && round->fault) {
            t->doubt = t->doubt ? t->doubt : describe_doubt(t, round, i);
        } else if (t->differences.count) {
            report_pictures(plan, &t->round, t->observer);
            return (Outcome){SPK_DIFFERENT, describe_differences(t, i)};
        }
    }
    if (plan->settings->wants_pictures && fullest) {
        play_round(t, fullest);
        report_pictures(plan, &t->round, t->observer);
    }
    return conclude(t, rounds);
}

Trial *trial_prepare(Device *device, const Plan *plan, const Observer *observer, Findings *findings)
{
    device_enable(device, &plan->features, plan->unwanted_feature);
    Trial *t = arena_zeroed(plan->arena, Trial, 1);
    *t = (Trial){.plan = plan,
                 .observer = observer,
                 .rig = rig_create(device, &plan->workload),
                 .variant_count = plan_variant_count(plan),
                 .reached = bitset_make(plan->arena, 0)};
    uint8_t **buffers[] = {&t->round.before, &t->round.after[SIDE_A], &t->round.after[SIDE_B],
                           &t->again};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        *buffers[i] = arena_array(plan->arena, uint8_t, plan->workload.size);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        compile(t, side, READING_PLAIN);
    if (plan->probe)
        compile(t, SIDE_A, READING_PROBED);
    rig_allocate(t->rig);
    *findings = choose_rounds(t);
    return t;
}
