/* Giving a type the offsets and strides that a buffer needs. */
#ifndef SPVKIT_EDIT_EXPLICIT_LAYOUT_H
#define SPVKIT_EDIT_EXPLICIT_LAYOUT_H

#include "analysis/layout.h"

/* A new struct with the same members, names and qualifiers, laid out by the rule. The arrays and
 * structs in it are copies too, so nothing that has the old types is affected. */
Id lay_out_struct(Module *m, Id type, PackingRule rule);

#endif
