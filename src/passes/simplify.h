/* Simplification of single functions, for passes that work in rounds. */
#ifndef SPVKIT_PASSES_SIMPLIFY_H
#define SPVKIT_PASSES_SIMPLIFY_H

#include "analysis/convergence.h"
#include "passes/pass.h"

typedef struct Simplifier Simplifier;

/* It lives in the pass's scratch arena. */
Simplifier *simplifier_create(Pass *pass);

Changes simplify_function(Simplifier *simplifier, Id function);

Changes simplify_cfg_function(Module *m, Convergence *convergence, Id function, Arena *scratch);

#endif
