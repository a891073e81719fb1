#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/context.h"
#include "bench.h"

static const Job *const jobs[] = {
#define JOB(name) &name##_job,
#include "jobs.def"
#undef JOB
};

static int print_usage(void)
{
    puts("Usage: bench_compare [OPTION]... FOLDER-OR-FILE...\n\n"
         "  --job NAME        what to measure; may be repeated, and 'all' is every job\n"
         "  --rounds N        each input counts with its best time of N (default: 3)\n"
         "  --target-env ENV  for both tools (default: spv1.6)\n"
         "  --no-peer         measure spvkit alone\n"
         "  --table           print a line for each input\n\n"
         "Jobs (* runs by default):");
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        printf("%c %-17s %s\n", jobs[i]->is_default ? '*' : ' ', jobs[i]->name, jobs[i]->summary);
    return 2;
}

static bool choose(bool *chosen, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        if (strcmp(jobs[i]->name, name) == 0 || strcmp(name, "all") == 0)
            chosen[i] = found = true;
    return found;
}

static bool set_target(Bench *bench, const char *name)
{
    return spk_set_target_env(bench->context, name) == SPK_OK &&
           spvParseTargetEnv(name, &bench->peer_env);
}

static bool parse(Bench *bench, bool *chosen, char **words)
{
    bool has_job = false;
    for (; *words; words++) {
        const char *word = words[0];
        bool is_right = true;
        if (strcmp(word, "--no-peer") == 0)
            bench->without_peer = true;
        else if (strcmp(word, "--table") == 0)
            bench->prints_table = true;
        else if (strcmp(word, "--job") == 0 && words[1])
            is_right = has_job = choose(chosen, *++words);
        else if (strcmp(word, "--rounds") == 0 && words[1])
            bench->rounds = (uint32_t)strtoul(*++words, NULL, 10);
        else if (strcmp(word, "--target-env") == 0 && words[1])
            is_right = set_target(bench, *++words);
        else if (*word != '-')
            vec_push(bench->arena, &bench->paths, word);
        else
            is_right = false;
        if (!is_right)
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(jobs) && !has_job; i++)
        chosen[i] = jobs[i]->is_default;
    return bench->paths.count && bench->rounds;
}

/* A process for each job keeps one job's heap out of the next one's figures. */
static bool run_job(Bench *bench, const Job *job)
{
    printf("\n%s: %s\n", job->name, job->summary);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        bench->peer_context = spvContextCreate(bench->peer_env);
        bool succeeded = job->run(bench);
        fflush(stdout);
        _exit(!succeeded);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return false;
    if (WIFSIGNALED(status))
        printf("  one of the tools crashed (signal %d); --no-peer tells which\n", WTERMSIG(status));
    return status == 0;
}

int main(int argc, char **argv)
{
    (void)argc;
    spk_context *memory = spk_context_create(NULL);
    Bench bench = {.arena = &memory->arena,
                   .rounds = 3,
                   .context = spk_context_create(NULL),
                   .peer_env = SPV_ENV_UNIVERSAL_1_6};
    bool chosen[COUNT_OF(jobs)] = {0};
    int status = 0;
    if (parse(&bench, chosen, argv + 1)) {
        printf("spvkit %s beside SPIRV-Tools %s; CPU time on one thread, best of %u\n",
               spk_version(), spvSoftwareVersionString(), bench.rounds);
        printf("Each time leaves out %u ns for reading the clock\n", (unsigned)sample_clock_cost());
        for (size_t i = 0; i < COUNT_OF(jobs); i++)
            if (chosen[i] && !run_job(&bench, jobs[i]))
                status = 1;
    } else {
        status = print_usage();
    }
    spk_context_destroy(bench.context);
    spk_context_destroy(memory);
    return status;
}
