/* A copy of A's compute shader that notes where it has been, and is safe to run on any input: its
 * loops end and its indices and addresses are within bounds. It tells which inputs suit A. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_PROBE_H
#define SPVKIT_JOBS_VERIFY_PLAN_PROBE_H

#include "format/binary/binary.h"
#include "jobs/verify/vulkan/workload.h"

/* Something that the probe looks out for. */
typedef enum PointKind {
    POINT_NONE,
    POINT_BLOCK,
    POINT_REPEAT,    /* a loop's body ran a second time */
    POINT_ACCESS,    /* an index was within a buffer's runtime array */
    POINT_RUNAWAY,   /* an invocation was stopped */
    POINT_BAD_SHIFT, /* this and the rest are undefined in A */
    POINT_BAD_DIVISOR,
    POINT_BAD_INDEX /* which can crash a driver */
} PointKind;

/* The words of a probe's log. */
enum {
    LOG_ALLOWANCE,  /* given to it: how many iterations an invocation may make, in all its loops */
    LOG_ITERATIONS, /* how many all of them made */
    LOG_WINDOW,     /* given too: the two words of the lowest address that A may use */
    LOG_POINTS = LOG_WINDOW + 2 /* from here on, a bit for each point that any came to */
};

typedef struct Point {
    PointKind kind;
    Id length; /* of the array, for POINT_BAD_INDEX */
} Point;

typedef struct Probe {
    const Module *m;
    Words code;
    VEC(Point) points;
    const Resource *log;
} Probe;

static inline bool log_has_point(const uint32_t *log, uint32_t point)
{
    return log[LOG_POINTS + point / 32] >> point % 32 & 1;
}

#endif
