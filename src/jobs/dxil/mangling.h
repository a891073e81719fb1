/* The names that DXC gives to functions and variables, in the manner of Microsoft's C++. */
#ifndef SPVKIT_JOBS_DXIL_MANGLING_H
#define SPVKIT_JOBS_DXIL_MANGLING_H

#include "base/vec.h"

/* What HLSL says about the numbers in a type, and LLVM does not. */
typedef struct SourceType {
    bool is_void, is_signed, is_bool;
} SourceType;

typedef VEC(SourceType) SourceTypeVec;

/* The name as the source has it, such as "Steps::longest". NULL counts as empty. */
const char *mangling_plain_name(Arena *arena, const char *mangled);

/* A function's result and then its parameters; nothing if the name does not tell. */
SourceTypeVec mangling_signature(Arena *arena, const char *name);

#endif
