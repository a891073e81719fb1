/* The parts of the public descriptions that reflection and the pipeline's report share. A
 * description points at nothing of its module. Each type and struct is described once, which keeps
 * it linear in the module and lets a struct point to itself. */
#ifndef SPVKIT_ANALYSIS_DESCRIBE_H
#define SPVKIT_ANALYSIS_DESCRIBE_H

#include "analysis/layout.h"
#include "analysis/resources.h"
#include "spvkit/reflect.h"

/* A copy in the arena of the structure that the rest initializes. */
#define DESCRIPTION(arena, Type, ...)                                                              \
    ((Type *)arena_copy(arena, &(Type){__VA_ARGS__}, sizeof(Type)))

typedef struct Describer {
    const Module *m;
    Arena *result; /* holds what is described */
    VEC(const spk_type *) types;
    VEC(spk_struct *) structs;
    IdVec struct_types;
    IndexMap type_places, struct_places; /* one more than the index */
    Ruler ruler;
} Describer;

Describer describer_make(const Module *m, Arena *result);

/* NULL stays NULL. */
const char *describe_text(const Describer *d, const char *text);

/* NULL if it is missing or empty. */
const char *describe_name(const Describer *d, Id target, uint32_t member);

/* The value of a decoration, or SPK_ABSENT. */
uint32_t describe_decoration(const Module *m, Id target, uint32_t kind);

/* A struct gets its index at once, and its members from describe_structs. */
const spk_type *describe_data_type(Describer *d, Id type);
void describe_structs(Describer *d);

/* Sets the offset and size: from a block variable's first member to the end of its last. */
void describe_block_range(const Module *m, Id variable, uint32_t *offset, uint32_t *size);

spk_resource_kind describe_resource_kind(DescriptorKind kind);

#endif
