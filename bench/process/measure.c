/* bench_measure RUNS COMMAND...: runs a command, and prints its median CPU and wall time in seconds
 * and its peak memory in bytes.
 *
 * A script cannot do this itself: a child's peak memory starts at the size of its parent. */
#define _DEFAULT_SOURCE

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "os/clock.h"

enum {
    MOST_RUNS = 10000,
#ifdef __APPLE__
    MAXRSS_UNIT = 1
#else
    MAXRSS_UNIT = 1024
#endif
};

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[(count - 1) / 2];
}

int main(int argc, char **argv, char **environment)
{
    size_t runs = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (runs == 0 || runs > MOST_RUNS) {
        fputs("Usage: bench_measure RUNS COMMAND...\n", stderr);
        return 2;
    }
    static double cpu[MOST_RUNS], wall[MOST_RUNS];
    long peak = 0;
    for (size_t run = 0; run < runs; run++) {
        pid_t child;
        int status;
        struct rusage usage;
        uint64_t start = clock_wall();
        if (posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environment) != 0 ||
            wait4(child, &status, 0, &usage) < 0 || status != 0) {
            fprintf(stderr, "%s failed\n", argv[2]);
            return 1;
        }
        wall[run] = (double)(clock_wall() - start) / 1e9;
        cpu[run] = seconds(usage.ru_utime) + seconds(usage.ru_stime);
        peak = MAX(peak, usage.ru_maxrss);
    }
    printf("%.6f %.6f %ld\n", median(cpu, runs), median(wall, runs), peak * MAXRSS_UNIT);
    return 0;
}
