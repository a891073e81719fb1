/* Giving a value another type. A value that has the type already is returned as it is. */
#ifndef SPVKIT_EDIT_CONVERT_H
#define SPVKIT_EDIT_CONVERT_H

#include "edit/builder.h"

/* Keeps the bits of each scalar: it casts a number, or copies an aggregate to one of the same
 * shape. Arrays of different lengths fail the job. */
Id build_reinterpret(Builder *b, Id type, Id value);

/* Between numbers of one kind and different widths, or of one size; or to and from a bool.
 * `is_signed` says how an integer or a bool is extended. */
Id build_convert(Builder *b, Id type, Id value, bool is_signed);

#endif
