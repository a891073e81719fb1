/* Control flow in Graphviz' language. */
#ifndef SPVKIT_JOBS_REFLECT_GRAPH_H
#define SPVKIT_JOBS_REFLECT_GRAPH_H

#include "ir/module.h"

/* Draws the functions that `name` selects (see spk_draw_cfg), and fails the job if there is none.
 * The module must be as it was read. `text` must not grow in the scratch arena. */
void graph_draw(const Module *m, Text *text, const char *name, bool with_instructions);

#endif
