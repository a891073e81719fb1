#include "bench.h"
#include "os/clock.h"
#include "spirv/grammar.h"

enum {
    MOST_DEBUG_SETS = 16,
    CALIBRATION_RUNS = 1000
};

uint64_t sample_clock_cost(void)
{
    static uint64_t least = UINT64_MAX;
    for (int runs = least == UINT64_MAX ? CALIBRATION_RUNS : 0; runs > 0; runs--) {
        uint64_t start = clock_cpu();
        uint64_t cost = clock_cpu() - start;
        least = MIN(least, cost);
    }
    return least;
}

void sample_start(Sample *sample)
{
    sample->nanoseconds -= clock_cpu();
}

void sample_stop(Sample *sample)
{
    sample->nanoseconds += clock_cpu();
    sample->nanoseconds -= MIN(sample->nanoseconds, sample_clock_cost());
    /* A virtual machine's CPU clock can stand still, and zero means a failure to some jobs. */
    sample->nanoseconds = MAX(sample->nanoseconds, 1);
}

static bool is_debug_set(const char *name)
{
    return starts_with(name, "NonSemantic.Shader.DebugInfo") ||
           starts_with(name, "OpenCL.DebugInfo") || strcmp(name, "DebugInfo") == 0;
}

/* The instructions inside functions, lines and debug instructions aside. This walks the words
 * itself, so that neither tool's reader has a say in the count. */
static uint64_t count_instructions(const uint32_t *words, size_t count)
{
    uint32_t debug_sets[MOST_DEBUG_SETS], debug_set_count = 0;
    uint64_t instructions = 0;
    bool in_functions = false;
    for (size_t at = SPIRV_HEADER_WORDS; at < count && words[at] >> 16; at += words[at] >> 16) {
        const uint32_t *instruction = words + at;
        uint32_t opcode = instruction[0] & 0xFFFF;
        if (opcode == OpExtInstImport && debug_set_count < MOST_DEBUG_SETS &&
            is_debug_set((const char *)(instruction + 2)))
            debug_sets[debug_set_count++] = instruction[1];
        bool is_debug = opcode == OpLine || opcode == OpNoLine;
        for (uint32_t i = 0; i < debug_set_count && opcode == OpExtInst; i++)
            is_debug |= instruction[3] == debug_sets[i];
        in_functions |= opcode == OpFunction;
        instructions += in_functions && !is_debug;
    }
    return instructions;
}

void sample_output(Sample *sample, const void *data, size_t size)
{
    const uint32_t *words = data;
    sample->bytes += size;
    if (size >= sizeof *words && words[0] == SPIRV_MAGIC)
        sample->instructions += count_instructions(words, size / sizeof *words);
}
