/* Types as dxc -spirv has them at a library's boundary: with signed integers, bools and matrices,
 * which DXIL's types have lost. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_SOURCE_TYPES_H
#define SPVKIT_JOBS_DXIL_LOWER_SOURCE_TYPES_H

#include "jobs/dxil/lower/translator.h"
#include "jobs/dxil/mangling.h"

typedef struct Boundary {
    const LlvmType *type;
    SourceType source;
    bool is_column_major; /* how DXIL orders the numbers of a matrix here */
} Boundary;

/* Of a function's result, at position zero, or of a parameter. */
Boundary dx_boundary_of(Translator *t, const LlvmFunction *function, uint32_t position,
                        SourceType source);

Id dx_source_type(Translator *t, Boundary boundary);

/* Whether the annotations say that the integer at this offset of a struct without padding is
 * unsigned. */
bool dx_is_unsigned_at(Translator *t, const LlvmType *type, uint64_t offset);

bool dx_crosses_unchanged(Translator *t, Boundary boundary);

/* Converts DXIL's form of a value to the source's, or back. */
Id dx_cross_boundary(Translator *t, Boundary boundary, Id value, bool to_source);

#endif
