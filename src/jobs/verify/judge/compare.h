/* Running both sides of a plan round after round, and judging what they wrote. */
#ifndef SPVKIT_JOBS_VERIFY_JUDGE_COMPARE_H
#define SPVKIT_JOBS_VERIFY_JUDGE_COMPARE_H

#include "jobs/verify/judge/search.h"
#include "jobs/verify/vulkan/device.h"

typedef struct Trial Trial;

/* Compiles both sides and chooses the rounds. What it makes are the device's temporaries. */
Trial *trial_prepare(Device *device, const Plan *plan, const Observer *observer,
                     Findings *findings);

Outcome trial_play(Trial *trial, const RoundVec *rounds);

/* In tune.c. Plans and plays two compute shaders, which it leaves as they are. */
Outcome compare_tuned(Device *device, const Request *request, const Observer *observer,
                      const Side sides[SIDE_COUNT]);

/* The memory of one round. */
typedef struct Snapshots {
    uint8_t *before, *after[SIDE_COUNT];
} Snapshots;

/* Whether the number at an offset is the same in both, within the plan's tolerance. */
bool numbers_agree(const Plan *plan, uint32_t offset, const uint8_t *one, const uint8_t *other);

/* In report.c. Names the number at an offset by its resource and element. */
void report_place(const Plan *plan, uint32_t offset, Text *text);
void report_value(const Plan *plan, uint32_t offset, const uint8_t *memory, Text *text);

/* Appends " NAME=VALUE" for each knob, as --value takes them. */
void report_knobs(const Plan *plan, const uint8_t *memory, Text *text);

/* Appends a name from a module, made harmless. */
void report_name(Text *text, const char *name);

/* Hands on A's, B's and their difference for each image that is an output. */
void report_pictures(const Plan *plan, const Snapshots *round, const Observer *observer);

#endif
