/* Moves the tests of loops back to the top.
 *
 * DXC turns each loop so that it is tested at the bottom, behind a guard that repeats the test:
 *
 *     if (0 < n) { i = 0; do { ...; } while (++i != n); }      for (i = 0; i < n; i++) ...;
 *
 * That costs a branch, or a second traversal if the test is a ray query's, and SwiftShader gets
 * values wrong that are used after such a loop. */
#ifndef SPVKIT_JOBS_DXIL_STRUCTURE_TOP_TESTS_H
#define SPVKIT_JOBS_DXIL_STRUCTURE_TOP_TESTS_H

#include "analysis/memory.h"

/* For a structured function whose values are in phis. It leaves behind instructions that nothing
 * uses. */
void move_tests_to_top(Module *m, const MemoryFacts *memory, Id function, Arena *arena);

#endif
