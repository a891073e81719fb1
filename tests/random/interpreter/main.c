/* interpreter WORKGROUPS ROUNDS FILE...
 *
 * Prints a line for each workgroup of each file: "= " and a digest of what it wrote in all rounds,
 * or "! " and why it could not go on. Each round has other inputs and specialization constants. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_WORKGROUPS = 16,
    MOST_WORDS = 1 << 22
};

typedef struct Outcome {
    uint64_t digest;
    char fault[sizeof((Machine *)0)->fault];
} Outcome;

static bool try_loading(Machine *m, const uint32_t *words, size_t count, uint32_t round)
{
    if (setjmp(m->on_fault))
        return false;
    load_module(m, words, count, round);
    return true;
}

static bool try_running(Machine *m, uint32_t workgroup, uint32_t round, Outcome *outcome)
{
    if (setjmp(m->on_fault))
        return false;
    uint64_t digest = run_workgroup(m, workgroup, round);
    if (digest)
        outcome->digest = scramble(outcome->digest, digest);
    return true;
}

static void run_module(const uint32_t *words, size_t count, uint32_t workgroups, uint32_t rounds)
{
    Outcome outcomes[MOST_WORKGROUPS] = {{0}};
    for (uint32_t round = 0; round < rounds; round++) {
        Machine m = {0};
        bool is_loaded = try_loading(&m, words, count, round);
        for (uint32_t i = 0; i < workgroups; i++)
            if (!*outcomes[i].fault && !(is_loaded && try_running(&m, i, round, &outcomes[i])))
                memcpy(outcomes[i].fault, m.fault, sizeof m.fault);
        release_all(&m);
    }
    for (uint32_t i = 0; i < workgroups; i++) {
        if (*outcomes[i].fault)
            printf("! %s\n", outcomes[i].fault);
        else
            printf("= %llx\n", (unsigned long long)outcomes[i].digest);
    }
}

int main(int count, char **arguments)
{
    static uint32_t words[MOST_WORDS];
    uint32_t workgroups = count > 3 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 0;
    if (!workgroups || workgroups > MOST_WORKGROUPS) {
        fprintf(stderr, "usage: interpreter WORKGROUPS ROUNDS FILE...\n");
        return 2;
    }
    for (int i = 3; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        if (!file) {
            perror(arguments[i]);
            return 1;
        }
        size_t word_count = fread(words, sizeof *words, MOST_WORDS, file);
        fclose(file);
        run_module(words, word_count, workgroups, (uint32_t)strtoul(arguments[2], NULL, 10));
    }
    return 0;
}
