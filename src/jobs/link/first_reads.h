/* Finding the Private variables that an entry point reads before it can have stored to them. */
#ifndef SPVKIT_JOBS_LINK_FIRST_READS_H
#define SPVKIT_JOBS_LINK_FIRST_READS_H

#include "ir/module.h"

typedef struct FirstRead {
    Id variable;
    /* The value may only be moved, as into an `inout` parameter, and be overwritten unseen. */
    bool may_be_copy;
} FirstRead;

typedef VEC(FirstRead) FirstReadVec;

/* For each entry point in order, those of `variables` that have a read which every path reaches
 * either without a store or after another such read. */
FirstReadVec *first_reads_find(const Module *m, const IdVec *variables, Arena *arena);

/* Whether the instruction only passes on its operands, whole or in parts. */
bool first_reads_is_move(const Module *m, const Inst *inst);

#endif
