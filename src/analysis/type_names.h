/* Types as a shader's source would spell them, for messages and listings. The types need not be
 * valid. What is very deep or long is cut short. */
#ifndef SPVKIT_ANALYSIS_TYPE_NAMES_H
#define SPVKIT_ANALYSIS_TYPE_NAMES_H

#include "ir/module.h"

typedef enum TypeStyle {
    STYLE_GLSL,
    STYLE_HLSL,
    STYLE_EXPANDED /* GLSL, with the members of named structs */
} TypeStyle;

/* Such as "vec3", "Light[4]" or "Private float&", where & marks a pointer. */
const char *type_text(const Module *m, Id type, TypeStyle style);

/* The same for several, with commas between them. */
const char *types_text(const Module *m, const Id *types, uint32_t count, TypeStyle style);

#endif
