/* Timing two tools on the same inputs, and the report. */
#define _DEFAULT_SOURCE

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bench.h"

enum {
    OURS,
    PEER,
    LARGEST_INPUTS = 5, /* how many the peak memory is taken over */
    WORST_SHOWN = 3,
    LEAST_SPEEDUP = 20 /* inputs under it are counted */
};

typedef struct Row {
    const spk_input *input;
    Sample best[2];
    bool failed[2];
    double key; /* for sorting */
} Row;

typedef VEC(Row) RowVec;

static int by_key(const void *a, const void *b)
{
    double x = ((const Row *)a)->key, y = ((const Row *)b)->key;
    return (x > y) - (x < y);
}

static void sort_rows(RowVec *rows, double (*key)(const Row *))
{
    vec_foreach(Row, row, rows)
        row->key = key(row);
    qsort(rows->data, rows->count, sizeof *rows->data, by_key);
}

static double ratio(uint64_t a, uint64_t b)
{
    return (double)a / (double)MAX(b, 1);
}

static double speedup(const Row *row)
{
    return ratio(row->best[PEER].nanoseconds, row->best[OURS].nanoseconds);
}

static double shrinkage(const Row *row)
{
    return ratio(row->best[PEER].instructions + 1, row->best[OURS].instructions + 1);
}

static double smallness(const Row *row)
{
    return -(double)row->input->size;
}

static long peak_resident_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return usage.ru_maxrss / 1024;
#else
    return usage.ru_maxrss;
#endif
}

/* How much a new process grows while `side` runs on the first rows. Negative if it crashed. */
static double peak_megabytes(Bench *bench, const Comparison *comparison, Side side,
                             const RowVec *rows)
{
    int channel[2];
    if (pipe(channel) != 0)
        return -1;
    long growth = -1024;
#ifdef __GLIBC__
    malloc_trim(0); /* memory that was freed but is still resident would hide growth */
#endif
    pid_t child = fork();
    if (child == 0) {
        long before = peak_resident_kilobytes();
        for (uint32_t i = 0; i < rows->count && i < LARGEST_INPUTS; i++)
            side(bench, rows->data[i].input, comparison->user, &(Sample){0});
        growth = peak_resident_kilobytes() - before;
        _exit(write(channel[1], &growth, sizeof growth) < 0);
    }
    close(channel[1]);
    if (read(channel[0], &growth, sizeof growth) < 0)
        perror("read");
    close(channel[0]);
    waitpid(child, NULL, 0);
    return (double)growth * 1024 / 1e6;
}

/* The tools take turns at the whole corpus, so that both see the same machine and neither sees an
 * input twice running. A turn starts with cold caches, so each round starts at another input. */
static void run_rounds(Bench *bench, const Comparison *comparison, const Side *sides,
                       int side_count, RowVec *rows)
{
    for (uint32_t round = 0; round < bench->rounds; round++) {
        for (int side = 0; side < side_count; side++) {
            for (uint32_t i = 0; i < rows->count; i++) {
                Row *row = &rows->data[(i + round * (rows->count / bench->rounds)) % rows->count];
                Sample sample = {0};
                row->failed[side] |= !sides[side](bench, row->input, comparison->user, &sample);
                if (round == 0 || sample.nanoseconds < row->best[side].nanoseconds)
                    row->best[side] = sample;
            }
        }
    }
}

/* Returns whether we managed all that the peer did. */
static bool drop_failures(RowVec *rows)
{
    bool succeeded = true;
    uint32_t kept = 0;
    vec_foreach(Row, row, rows) {
        if (row->failed[PEER])
            printf("  left out, as the peer fails on it: %s\n", row->input->name);
        else if (row->failed[OURS])
            printf("  FAILED: %s\n", row->input->name);
        else
            rows->data[kept++] = *row;
        succeeded &= row->failed[PEER] || !row->failed[OURS];
    }
    rows->count = kept;
    return succeeded;
}

static void print_table(const RowVec *rows)
{
    printf("  %9s %10s %10s %7s %8s %8s  input\n", "bytes", "us", "peer us", "faster", "instrs",
           "peer's");
    vec_foreach(const Row, row, rows)
        printf("  %9zu %10.1f %10.1f %7.1f %8" PRIu64 " %8" PRIu64 "  %s\n", row->input->size,
               (double)row->best[OURS].nanoseconds / 1e3, (double)row->best[PEER].nanoseconds / 1e3,
               speedup(row), row->best[OURS].instructions, row->best[PEER].instructions,
               row->input->name);
}

static void print_line(const char *name, const double *values, int side_count, int decimals)
{
    printf("  %-18s", name);
    for (int side = 0; side < side_count; side++)
        printf(" %14.*f", decimals, values[side]);
    if (side_count > PEER && values[PEER] > 0)
        printf(" %10.3f", values[OURS] / values[PEER]);
    printf("\n");
}

static void print_totals(const RowVec *rows, const char *peer_name, int side_count,
                         const double *memory)
{
    double time[2] = {0}, rate[2] = {0}, bytes[2] = {0}, instructions[2] = {0};
    Sample input = {0};
    vec_foreach(const Row, row, rows) {
        sample_output(&input, row->input->data, row->input->size);
        for (int side = 0; side < side_count; side++) {
            time[side] += (double)row->best[side].nanoseconds / 1e6;
            bytes[side] += (double)row->best[side].bytes;
            instructions[side] += (double)row->best[side].instructions;
        }
    }
    for (int side = 0; side < side_count; side++)
        rate[side] = (double)input.bytes / 1e3 / time[side];

    printf("  %u inputs, %" PRIu64 " bytes", rows->count, input.bytes);
    if (input.instructions)
        printf(", %" PRIu64 " instructions", input.instructions);
    printf("\n  %-18s %14s", "", "spvkit");
    if (side_count > PEER)
        printf(" %14s %10s", peer_name, "ratio");
    printf("\n");
    print_line("time (ms)", time, side_count, 2);
    print_line("speed (MB/s)", rate, side_count, 2);
    if (instructions[OURS] > 0)
        print_line("instructions", instructions, side_count, 0);
    if (bytes[OURS] > 0)
        print_line("bytes", bytes, side_count, 0);
    print_line("peak memory (MB)", memory, side_count, 1);
}

static void print_spread(RowVec *rows)
{
    uint32_t shown = MIN(rows->count, WORST_SHOWN);
    sort_rows(rows, speedup);
    uint32_t slow = 0;
    while (slow < rows->count && rows->data[slow].key < LEAST_SPEEDUP)
        slow++;
    printf("  median input: %.1fx the peer's speed; %u of %u are under %dx\n",
           (rows->data[(rows->count - 1) / 2].key + rows->data[rows->count / 2].key) / 2, slow,
           rows->count, LEAST_SPEEDUP);
    for (const Row *row = rows->data; row < rows->data + shown; row++)
        printf("  least gain: %.1fx the peer's speed on %s\n", row->key, row->input->name);
    sort_rows(rows, shrinkage);
    for (const Row *row = rows->data; row < rows->data + shown && row->key < 1; row++)
        printf("  most loss: %" PRIu64 " instructions to the peer's %" PRIu64 " on %s\n",
               row->best[OURS].instructions, row->best[PEER].instructions, row->input->name);
}

bool compare(Bench *bench, const Comparison *comparison)
{
    const Side sides[] = {comparison->ours, comparison->peer};
    int side_count = comparison->peer && !bench->without_peer ? 2 : 1;
    RowVec rows = {0};
    vec_foreach(const spk_input, input, &comparison->inputs)
        vec_push(bench->arena, &rows, (Row){.input = input});
    if (!rows.count) {
        printf("  there is no input for this job\n");
        return false;
    }

    double memory[2] = {0};
    sort_rows(&rows, smallness);
    for (int side = 0; side < side_count; side++)
        memory[side] = peak_megabytes(bench, comparison, sides[side], &rows);
    for (uint32_t i = 0; i < rows.count; i++)
        rows.data[i].input = &comparison->inputs.data[i];

    run_rounds(bench, comparison, sides, side_count, &rows);
    bool succeeded = drop_failures(&rows);
    if (!rows.count)
        return false;
    if (bench->prints_table)
        print_table(&rows);
    print_totals(&rows, comparison->peer_name, side_count, memory);
    if (side_count > PEER)
        print_spread(&rows);
    return succeeded;
}
