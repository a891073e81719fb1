/* Running an instruction where it might not have run, as flattening a branch, hoisting out of a
 * loop and moving code between stages do.
 *
 * It is not safe for what is undefined for some operands, such as an integer division that a test
 * guards, nor for what depends on who else is running. No descriptor is read either: one that is
 * not accessed need not be bound, and a bound range need not cover what is not read. */
#ifndef SPVKIT_ANALYSIS_SPECULATION_H
#define SPVKIT_ANALYSIS_SPECULATION_H

#include "analysis/cfg.h"
#include "analysis/memory.h"

bool speculation_is_safe(const MemoryFacts *memory, Id id);

/* What is sure to run may run early without being speculated. For each block this gives the first
 * one whose end always leads to its start, or zero. */
BlockIndex *speculation_find_sure_paths(const Cfg *cfg, Arena *arena);

/* Whether an invocation that runs this instruction may never come to the next. */
bool speculation_may_stop_at(const Module *m, const Inst *inst);

#endif
