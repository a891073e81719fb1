#include "jobs/verify/plan/inputs.h"

#include "base/floats.h"

typedef struct Range {
    double low, high;
} Range;

typedef enum Integers {
    INTEGERS_FEW_POSITIVE,
    INTEGERS_FLAGS,
    INTEGERS_FEW,
    INTEGERS_SMALL,
    INTEGERS_SIGNED,
    INTEGERS_WIDE
} Integers;

/* No one distribution suits a gamma, a size, a weight and a switch, so rounds take turns. */
typedef struct Mood {
    Range parameters, data, vertices, texels;
    uint32_t whole_percent; /* of parameters, since modes are often passed as floats */
    uint32_t whole_count;
    Integers integers;
    double matrix_spread; /* around the identity, so that what is transformed stays in view */
} Mood;

static const Mood moods[] = {
    {{0.25, 1}, {0.1, 1}, {0, 1}, {0.02, 1}, 0, 0, INTEGERS_FEW_POSITIVE, 0.1},
    {{0.5, 2.5}, {-1, 1}, {-1, 1}, {0.02, 1}, 0, 0, INTEGERS_WIDE, 0.15},
    {{0.25, 2}, {0, 2}, {0, 1}, {0.02, 1}, 50, 4, INTEGERS_FEW, 0.1},
    {{1, 12}, {-4, 4}, {0, 1}, {0.02, 1}, 0, 0, INTEGERS_SMALL, 0.1},
    {{0.01, 0.5}, {0, 0.5}, {0, 1}, {0, 0.25}, 0, 0, INTEGERS_SIGNED, 0.05},
    {{0.1, 1.5}, {0, 1}, {0, 1}, {0.02, 1}, 50, 2, INTEGERS_FLAGS, 0.1},
    {{-1.5, 1.5}, {-2, 2}, {-1, 1}, {0, 2}, 0, 0, INTEGERS_WIDE, 0.7},
    {{12, 500}, {-20, 20}, {0, 1}, {0.02, 1}, 0, 0, INTEGERS_SMALL, 0.1},
    {{0.6, 1.4}, {0.4, 0.6}, {0, 1}, {0.5, 0.52}, 0, 0, INTEGERS_FEW, 0.1},
};

/* After those comes a round in which each parameter has a mood of its own, as it does in every
 * third cycle. Landmarks come in with the second. */
enum {
    MOOD_COUNT = COUNT_OF(moods)
};

static double within(Range range, uint64_t random)
{
    return range.low + (range.high - range.low) * (double)(random >> 11) * 0x1p-53;
}

static double real_value(const Mood *mood, Role role, uint64_t random)
{
    Range span = mood->vertices;
    double jitter = within((Range){0, 0.15 * (span.high - span.low)}, random);
    bool is_whole = (random & 0xFFFF) % 100 < mood->whole_percent;
    uint32_t whole = is_whole ? (uint32_t)(random >> 16) % mood->whole_count : 0;
    switch (role) {
    case ROLE_PARAMETER: return is_whole ? whole : within(mood->parameters, random);
    case ROLE_STEERING:
        if (is_whole)
            return MAX(whole, 1);
        return within((Range){MIN(MAX(mood->parameters.low, 0.25), 1),
                              MIN(mood->parameters.high, STEERING_LIMIT)},
                      random);
    case ROLE_BOUND: return is_whole ? MAX(whole, 1) : within((Range){1, STEERING_LIMIT}, random);
    case ROLE_TEXEL: return within(mood->texels, random);
    case ROLE_DIAGONAL:
    case ROLE_OFF_DIAGONAL:
        return (role == ROLE_DIAGONAL) +
               within((Range){-mood->matrix_spread, mood->matrix_spread}, random);
    case ROLE_LOW: return span.low + jitter;
    case ROLE_HIGH: return span.high - jitter;
    case ROLE_MIDDLE: return (span.low + span.high) / 2 + jitter;
    case ROLE_VARYING: return within(span, random);
    case ROLE_FOURTH: return within((Range){0.8, 1.2}, random);
    default: return within(mood->data, random);
    }
}

/* Random bits, or one time in four a value at which arithmetic tends to go wrong. */
static uint64_t wide_integer(uint32_t width, uint64_t random)
{
    uint64_t sign = UINT64_C(1) << (width - 1), choice = scramble(random + 1);
    const uint64_t edges[] = {0, 1, UINT64_MAX, sign, sign - 1, UINT64_C(1) << (random % width)};
    return choice % 4 ? random : edges[choice / 4 % COUNT_OF(edges)];
}

static uint64_t integer_value(const Mood *mood, Cell cell, uint64_t random)
{
    Integers integers = mood->integers;
    if (cell.role == ROLE_COUNTER)
        return 4 + random % 4;
    if (cell.role == ROLE_RAW && integers != INTEGERS_SMALL && integers != INTEGERS_FLAGS)
        return float_from_double(within(mood->data, random), 32);
    if (cell.role == ROLE_PICKING)
        integers = INTEGERS_FLAGS;
    else if (cell.role == ROLE_STEERING)
        integers = MIN(integers, INTEGERS_FEW);
    switch (integers) {
    case INTEGERS_FEW_POSITIVE: return 1 + random % (STEERING_LIMIT - 1);
    case INTEGERS_FLAGS: return random % 2;
    case INTEGERS_FEW: return random % STEERING_LIMIT;
    case INTEGERS_SMALL: return random % 32;
    case INTEGERS_SIGNED: return random % 2000 - (scalar_is_signed_integer(cell.scalar) ? 1000 : 0);
    default: return wide_integer(8 * scalar_size(cell.scalar), random);
    }
}

/* At a landmark, or a little to either side of it. */
static void visit_landmark(const Plan *plan, const Tested *tested, uint64_t random, uint8_t *memory)
{
    Cell cell = plan->cells.data[tested->offset];
    double value = tested->values[(random >> 8) % tested->count];
    double side = (double)((random >> 32) % 3) - 1;
    if (!scalar_is_real(cell.scalar))
        value += side;
    else if (value == 0)
        value = side * within((Range){0.1, 1}, scramble(random));
    else
        value += side * MIN(real_magnitude(value), 1) * within((Range){0.2, 1}, scramble(random));
    double least = cell.role == ROLE_BOUND ? 1 : 0;
    if (cell.role != ROLE_PARAMETER && (value < least || value > 2 * STEERING_LIMIT))
        return;
    if (scalar_is_real(cell.scalar))
        scalar_store(cell.scalar, memory + tested->offset, value);
    else
        scalar_store_bits(cell.scalar, memory + tested->offset, (uint64_t)(int64_t)value);
}

static void fill_seeded(const Plan *plan, uint32_t round, uint64_t address, uint8_t *memory)
{
    memcpy(memory, plan->fixed.data, plan->workload.size);
    uint32_t turn = round % (MOOD_COUNT + 1);
    bool is_mixed = turn == MOOD_COUNT || (round / (MOOD_COUNT + 1)) % 3 == 2;
    uint64_t round_key = scramble(((uint64_t)plan->settings->seed << 32 | round) + 1);
    vec_foreach(Resource *, each, &plan->workload.resources) {
        const Resource *resource = *each;
        const Cell *cells = plan->cells.data + resource->offset;
        uint64_t key = scramble(round_key + plan_meaning(plan, resource)->key);
        for (uint32_t offset = 0; offset < resource->size; offset++) {
            Cell cell = cells[offset];
            if (cell.role < ROLE_ADDRESS || bitset_has(&plan->is_given, resource->offset + offset))
                continue;
            uint8_t *number = memory + resource->offset + offset;
            uint64_t random = scramble(key + offset);
            const Mood *mood = &moods[turn % MOOD_COUNT];
            if (is_mixed && cell.role == ROLE_PARAMETER)
                mood = &moods[scramble(random) % MOOD_COUNT];
            if (cell.role == ROLE_ADDRESS)
                scalar_store_bits(SCALAR_U64, number,
                                  address + scalar_load_bits(SCALAR_U64, number));
            else if (scalar_is_real(cell.scalar))
                scalar_store(cell.scalar, number, real_value(mood, cell.role, random));
            else
                scalar_store_bits(cell.scalar, number, integer_value(mood, cell, random));
        }
    }
    vec_foreach(const Tested, tested, &plan->tested) {
        uint64_t random = scramble(round_key ^ scramble(tested->offset));
        if (round > MOOD_COUNT && random % 4)
            visit_landmark(plan, tested, random, memory);
    }
}

static void write_knobs(const Plan *plan, const uint64_t *knobs, uint8_t *memory)
{
    vec_foreach(const uint32_t, offset, &plan->knobs)
        scalar_store_bits(plan->cells.data[*offset].scalar, memory + *offset, *knobs++);
}

void inputs_fill(const Plan *plan, const Round *round, uint64_t address, uint8_t *memory)
{
    fill_seeded(plan, round->number, address, memory);
    if (round->knobs)
        write_knobs(plan, round->knobs, memory);
}

void inputs_read_knobs(const Plan *plan, const uint8_t *memory, uint64_t *knobs)
{
    vec_foreach(const uint32_t, offset, &plan->knobs)
        *knobs++ = scalar_load_bits(plan->cells.data[*offset].scalar, memory + *offset);
}

/* The word is both a multiplier and, as a float of 32 or 16 bits, what replaces a NaN. */
void inputs_choose_jitter(const Plan *plan, uint32_t attempt, uint8_t *memory)
{
    static const Range ranges[] = {{0.1, 1}, {-1, -0.1}, {1, 1000}, {-1000, -1}};
    uint64_t random = scramble(attempt + 1);
    double value = within(ranges[attempt % COUNT_OF(ranges)], random);
    uint64_t bits = (float_from_double(value, 32) & ~low_bits(16)) | float_from_double(value, 16);
    scalar_store_bits(SCALAR_U32, memory + plan->jitter->offset, bits | 1);
}
