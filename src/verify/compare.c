/* A difference counts only if A's own answer is well defined there. So when there is one, A is run
 * again: as it was, with rounding errors made at random, and with its undefined values defined.
 * Where those runs move the answer as far as B did, the difference says nothing about B. */
#include "verify/compare.h"

#include "verify/inputs.h"
#include "verify/readings.h"
#include "verify/rig.h"

enum {
    JITTERED_RUNS = 48,
    JITTER_ALLOWANCE = 3, /* times as far as any of them moved a result */
    SHOWN_DIFFERENCES = 8
};

/* Near zero the tolerance is that of a number this large. */
#define SMALLEST_SCALE 0.01

/* A result that rounding alone moves so far could be anything. */
#define CHAOTIC 0.02

typedef enum Excuse {
    EXCUSE_NOT_FINITE,
    EXCUSE_SENSITIVE,
    EXCUSE_UNDEFINED,
    EXCUSE_COUNT
} Excuse;

typedef struct Trial {
    const Plan *plan;
    const Observer *observer;
    Rig *rig;
    uint32_t variant;
    VkPipeline pipelines[MOST_VARIANTS][SIDE_COUNT][READING_COUNT];
    Snapshots round;
    uint8_t *again;
    WordVec differences; /* their offsets */
    uint64_t written, excused[EXCUSE_COUNT];
} Trial;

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

/* NULL if a second run of A gives the same. */
static const char *find_instability(Trial *t)
{
    const Plan *plan = t->plan;
    WordVec offsets = {0};
    run(t, SIDE_A, READING_PLAIN, t->round.before, t->again);
    find_differences(plan, t->round.after[SIDE_A], t->again, &offsets);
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
    if (t->variant)
        text_put(&text, "\n  specialization constants were not at their defaults");
    return text_string(&text);
}

static Outcome conclude(const Trial *t)
{
    static const char *const reasons[] = {[EXCUSE_NOT_FINITE] = "where A has a NaN or an infinity",
                                          [EXCUSE_SENSITIVE] = "that rounding or a NaN can explain",
                                          [EXCUSE_UNDEFINED] = "where A uses an undefined value"};
    if (!t->written)
        return (Outcome){SPK_UNDECIDED, "A wrote nothing that could be compared"};
    uint32_t rounds = plan_round_count(t->plan);
    bool is_blurred =
        2 * (t->excused[EXCUSE_SENSITIVE] + t->excused[EXCUSE_UNDEFINED]) > t->written;
    Text text = {.arena = t->plan->arena};
    text_printf(&text, "%s%llu %s in %u %s", is_blurred ? "too little is well defined: " : "",
                (unsigned long long)t->written, t->written == 1 ? "value" : "values", rounds,
                rounds == 1 ? "round" : "rounds");
    for (uint32_t excuse = 0; excuse < EXCUSE_COUNT; excuse++)
        if (t->excused[excuse])
            text_printf(&text, "; %llu %s %s", (unsigned long long)t->excused[excuse],
                        t->excused[excuse] == 1 ? "difference" : "differences", reasons[excuse]);
    return (Outcome){is_blurred ? SPK_UNDECIDED : SPK_EQUAL, text_string(&text)};
}

/* Returns how many numbers A wrote, and leaves the differences. */
static uint32_t play_round(Trial *t, uint32_t round, uint32_t variant_count)
{
    const Snapshots *memory = &t->round;
    t->variant = round % variant_count;
    inputs_fill(t->plan, round, t->rig->memory.address, memory->before);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        run(t, side, READING_PLAIN, memory->before, memory->after[side]);
    uint32_t written = count_written(t);
    find_differences(t->plan, memory->after[SIDE_A], memory->after[SIDE_B], &t->differences);
    return written;
}

Outcome compare_sides(Device *device, const Plan *plan, const Observer *observer)
{
    Trial t = {.plan = plan, .observer = observer, .rig = rig_create(device, &plan->workload)};
    uint8_t **buffers[] = {&t.round.before, &t.round.after[SIDE_A], &t.round.after[SIDE_B],
                           &t.again};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        *buffers[i] = arena_array(plan->arena, uint8_t, plan->workload.size);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        compile(&t, side, READING_PLAIN);
    rig_allocate(t.rig);

    uint32_t variant_count = plan_variant_count(plan), fullest_round = 0, most_written = 0;
    for (uint32_t round = 0; round < plan_round_count(plan); round++) {
        uint32_t written = play_round(&t, round, variant_count);
        t.written += written;
        if (written > most_written) {
            most_written = written;
            fullest_round = round;
        }
        const char *instability = t.differences.count || !round ? find_instability(&t) : NULL;
        if (instability)
            return (Outcome){SPK_UNDECIDED, instability};
        if (t.differences.count && plan->settings->tolerance > 0)
            excuse_differences(&t);
        if (t.differences.count) {
            report_pictures(plan, &t.round, observer);
            return (Outcome){SPK_DIFFERENT, describe_differences(&t, round)};
        }
    }
    if (plan->settings->wants_pictures) {
        play_round(&t, fullest_round, variant_count);
        report_pictures(plan, &t.round, observer);
    }
    return conclude(&t);
}
