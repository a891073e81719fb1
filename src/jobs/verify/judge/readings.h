/* Other ways to read a program, each as legal as the device's own. A result that they change is one
 * that the program leaves open. */
#ifndef SPVKIT_JOBS_VERIFY_JUDGE_READINGS_H
#define SPVKIT_JOBS_VERIFY_JUDGE_READINGS_H

#include "jobs/verify/plan/plan.h"

typedef enum Reading {
    READING_PLAIN,
    /* Each inexact float is off by a few units in the last place, and each NaN or infinity is some
     * number. The word in `Plan.jitter` picks which. */
    READING_JITTERED,
    READING_FILLED, /* undefined values and variables without an initializer are not zero */
    READING_ZEROED,
    READING_PROBED, /* see probe.h */
    READING_COUNT
} Reading;

/* Replaces the program's code. False if the reading makes no change to it. */
bool program_reread(const Plan *plan, Program *program, Reading reading);

/* In jitter.c. */
bool module_add_jitter(const Plan *plan, Module *m);

#endif
