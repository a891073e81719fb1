/* Keeping pointer types right after a pointer was replaced by one into other memory. */
#ifndef SPVKIT_TRANSFORM_POINTERS_H
#define SPVKIT_TRANSFORM_POINTERS_H

#include "ir/ir.h"

/* Gives each access chain and pointer copy the storage class and pointee that follow from its base,
 * and converts what is loaded or stored where the layouts now differ. Returns whether any did. */
bool pointers_retype(Module *m, Id function);

#endif
