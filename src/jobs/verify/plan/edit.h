/* What the files that edit a shader for a run share. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_EDIT_H
#define SPVKIT_JOBS_VERIFY_PLAN_EDIT_H

#include "edit/builder.h"
#include "format/binary/binary.h"

/* A module of its own, which leaves the words as they are. */
Module *module_reread(Context *context, Words words);

/* A buffer in set 0 that has one member. Returns the variable. */
Id module_add_block(Module *m, uint32_t storage, Id member, uint32_t binding);

/* The same for a storage buffer that is a runtime array of words. */
Id module_add_words(Module *m, uint32_t binding);

/* The entry point of a compute shader that is known to be there. */
Id module_find_compute(const Module *m, const char *name);

/* Lists in each entry point the variables that were added. */
void module_update_interfaces(Module *m);

/* Asks the driver not to unroll any loop. */
void module_keep_loops(Module *m);

#endif
