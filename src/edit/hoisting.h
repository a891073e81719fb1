/* Moving values up to the end of an earlier block, within a budget of registers.
 *
 * A value that has moved up waits in registers for its users. If one of those follows it, that
 * mostly takes its place, so a long expression costs no more than its result. */
#ifndef SPVKIT_EDIT_HOISTING_H
#define SPVKIT_EDIT_HOISTING_H

#include "analysis/cfg.h"

/* It lives as long as one pass, and serves for any number of functions. */
typedef struct Hoisting {
    Module *m;
    IndexMap held; /* from a value to the registers that it is charged with */

    /* For the function in hand. */
    const Cfg *cfg;
    uint32_t *waiting; /* at the end of each block */
} Hoisting;

Hoisting hoisting_make(Module *m);
void hoisting_enter_function(Hoisting *hoisting, const Cfg *cfg, Arena *arena);

/* Moves an instruction to the end of `to`, unless more than `most` registers would then wait there.
 * The caller has made sure that it may run there. */
bool hoisting_try(Hoisting *hoisting, Id id, BlockIndex to, uint32_t most);

#endif
