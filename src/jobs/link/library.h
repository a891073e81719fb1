/* Giving linkage to a module's definitions: what `spvkit lib` and `--override` share. */
#ifndef SPVKIT_JOBS_LINK_LIBRARY_H
#define SPVKIT_JOBS_LINK_LIBRARY_H

#include "ir/module.h"

/* Fails the job if the module has words that the grammar lacks, and flattens decoration groups. */
void library_prepare(Module *m);

/* Whether it has an entry point, of a shader, a kernel or a graph. */
bool library_is_program(const Module *m);

/* The functions and global variables that have a name, in module order. */
IdVec library_symbols(const Module *m);

/* The functions that entry points name, with those that HLSL compilers wrap in them. */
BitSet library_entry_functions(const Module *m);

/* Whether a variable holds the program's own state, unlike a resource or a stage's interface. */
bool library_is_state(const Module *m, Id variable);

/* Makes `exports` exports, and `imports` imports without their definitions. The state that either
 * uses may now lie on both sides of a cut, so it is given LinkOnceODR linkage, under names that
 * only copies of this module share. */
void library_cut(Module *m, const IdVec *exports, const IdVec *imports);

#endif
