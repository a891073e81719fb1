/* Functions and global variables as people name them. */
#ifndef SPVKIT_JOBS_LINK_NAMES_H
#define SPVKIT_JOBS_LINK_NAMES_H

#include "analysis/type_names.h"

/* Separates a shared variable's name from the mark of the module that it was cut out of. */
#define SHARED_MARK "#"

/* The linkage name, or else the debug name, or else "". */
const char *symbol_name(const Module *m, Id symbol);

/* The length of a name without glslang's encoding of the parameters, as in "tint(vf3;f1;". */
static inline size_t symbol_base_length(const char *name)
{
    return strcspn(name, "(");
}

const char *symbol_base_name(const Module *m, Id symbol);

/* The name with that encoding, or NULL if the module has none. */
const char *symbol_mangled_name(const Module *m, Id symbol);

/* Such as "vec3 tint(vec3&, float)", where & marks a pointer, or "Private float gain". */
const char *symbol_signature(const Module *m, Id symbol, TypeStyle style);

static inline bool pattern_is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?") != NULL;
}

/* Whether the pattern gives the symbol's linkage name, its debug name, either without the encoding
 * of parameters, or that with the parameter types in GLSL's or HLSL's words. */
bool symbol_matches(const Module *m, Id symbol, const char *pattern);

/* "; did you mean 'NAME'?" for the symbol that is spelled most like `name`, or "". */
const char *symbol_suggest(const Module *m, const IdVec *symbols, const char *name);

#endif
