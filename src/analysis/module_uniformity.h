/* Uniformity across calls, for a whole module. A snapshot.
 *
 * Each function is analysed twice. Callees go first, with uniform parameters, to learn what a call
 * adds to the divergence of its arguments. Then callers go first, and hand down their arguments and
 * how divergent their calls are. */
#ifndef SPVKIT_ANALYSIS_MODULE_UNIFORMITY_H
#define SPVKIT_ANALYSIS_MODULE_UNIFORMITY_H

#include "analysis/uniformity.h"

typedef struct ModuleUniformity ModuleUniformity;

/* It rests on the module's CFGs, and lasts until any code changes. */
const ModuleUniformity *module_uniformity_of(const Module *m, Arena *arena);

/* Of a value among the invocations that run `at` together, which is in the same function. */
Divergence module_uniformity_of_value(const ModuleUniformity *all, Id value, Id at);

/* Of the decision to run a function, block or instruction, from any entry point. */
Divergence module_uniformity_of_flow(const ModuleUniformity *all, Id id);

#endif
