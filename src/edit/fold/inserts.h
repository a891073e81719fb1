/* Looking back along a long chain of inserts in constant time. A large array that is filled an
 * element at a time makes one. */
#ifndef SPVKIT_EDIT_FOLD_INSERTS_H
#define SPVKIT_EDIT_FOLD_INSERTS_H

#include "edit/fold/fold.h"

/* An equal of `insert` or an earlier value in its chain that has the same at these indices. */
Id inserts_skip(Folder *f, Id insert, const uint32_t *indices, uint32_t count);

#endif
