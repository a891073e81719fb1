/* The input locations and built-ins that a module reads. */
#ifndef SPVKIT_JOBS_REFLECT_LIVE_INPUTS_H
#define SPVKIT_JOBS_REFLECT_LIVE_INPUTS_H

#include "base/text.h"
#include "ir/module.h"

/* Appends them in the form that --eliminate-dead-output-stores takes. */
void reflect_live_inputs(const Module *m, Text *list);

#endif
