/* spvkit beside SPIRV-Tools, in one process. docs/performance.md gives the method. */
#ifndef SPVKIT_BENCH_BENCH_H
#define SPVKIT_BENCH_BENCH_H

#include <spirv-tools/libspirv.h>

#include "os/file.h"
#include "spvkit/spvkit.h"

typedef VEC(spk_input) InputVec;

typedef struct Bench {
    Arena *arena;
    StringVec paths; /* files and folders */
    uint32_t rounds;
    bool without_peer, prints_table;
    spk_context *context; /* for our side, with the target environment set */
    spv_target_env peer_env;
    spv_context peer_context;
} Bench;

/* Each job runs in a process of its own, and need not free anything. */
typedef struct Job {
    const char *name;
    const char *summary;
    bool is_default;
    bool (*run)(Bench *bench);
} Job;

#define JOB(name) extern const Job name##_job;
#include "jobs.def"
#undef JOB

/* Reads the files of the corpus whose names end in `suffix`. Their data is aligned for words. */
InputVec corpus_read(Bench *bench, const char *suffix);

/* The .spv files of the corpus that spirv-val accepts. */
InputVec corpus_valid_modules(Bench *bench);

/* One run of one tool on one input. */
typedef struct Sample {
    uint64_t nanoseconds;
    uint64_t bytes, instructions; /* of the output; 0 if they were not noted */
} Sample;

/* The least that reading the clock adds to a sample, which is taken off each. It is a
 * system call, and on a small shader a tenth of a job. */
uint64_t sample_clock_cost(void);

/* Put these around the call that is measured, with setting up and freeing outside. */
void sample_start(Sample *sample);
void sample_stop(Sample *sample);

/* Notes the size of the output, and its instructions if it is a module. Calls add up. */
void sample_output(Sample *sample, const void *data, size_t size);

/* One run of libSPIRV-Tools-opt. If `kept` is not NULL it gets the output, to destroy. */
bool peer_optimize(const Bench *bench, const spk_input *input, const char **flags, size_t count,
                   bool validates, Sample *sample, spv_binary *kept);

/* Runs one tool on one input, and returns whether it succeeded. */
typedef bool (*Side)(Bench *bench, const spk_input *input, const void *user, Sample *sample);

typedef struct Comparison {
    InputVec inputs;
    Side ours, peer; /* `peer` may be NULL */
    const char *peer_name;
    const void *user;
} Comparison;

/* Measures and prints. Inputs that the peer fails on are left out; one that only we fail on makes
 * the result false. */
bool compare(Bench *bench, const Comparison *comparison);

#endif
