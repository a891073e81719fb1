/* Sizes, alignments and offsets in explicitly laid out memory, with specialization constants at
 * their defaults. Types must nest no deeper than LIMIT_TYPE_NESTING. */
#ifndef SPVKIT_ANALYSIS_LAYOUT_H
#define SPVKIT_ANALYSIS_LAYOUT_H

#include "analysis/constants.h"
#include "ir/ir.h"

/* Zero unless the type is an OpTypeArray. */
static inline Id type_length_constant(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeArray ? ir_as_array_type(m, type)->length : 0;
}

/* As ir_element_count, but a specialized length counts with its default. */
uint32_t type_default_length(const Module *m, Id type);

static inline bool type_is_array(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeArray || ir_op(m, type) == OpTypeRuntimeArray;
}

static inline Id innermost_element(const Module *m, Id type)
{
    while (type_is_array(m, type))
        type = ir_element_type(m, type, 0);
    return type;
}

/* What a struct says about a member. The last two hold for matrices at any depth of arrays. */
typedef struct MemberLayout {
    bool has_offset;
    uint32_t offset;
    uint32_t matrix_stride;
    bool row_major;
} MemberLayout;

/* One for each member, in time linear in the struct's decorations. */
MemberLayout *layout_members(const Module *m, Id struct_type, Arena *arena);

/* Zero if it has none. */
uint32_t layout_array_stride(const Module *m, Id array_type);

/* From the first byte to the end of the last scalar; a runtime array counts as empty. `member` is
 * the member that the type is, or is an element of. The result saturates. */
uint32_t layout_size(const Module *m, Id type, MemberLayout member);

/* What is left of a pointer's alignment after one index into `type`. An index that varies counts
 * as 1. Zero if the layout does not tell. */
uint32_t layout_alignment_after(const Module *m, Id type, uint32_t index, uint32_t alignment);

typedef enum PackingRule {
    PACKING_EXTENDED, /* std140 */
    PACKING_BASE,     /* std430 */
    PACKING_SCALAR,
    PACKING_COUNT
} PackingRule;

enum {
    LAYOUT_ROW = 16 /* the bytes of a vec4 */
};

/* Measures many types of a module, and each struct once. Starts as `(Ruler){m, .arena = arena}`. */
typedef struct Ruler {
    const Module *m;
    /* Sizes are as spirv-val takes them: a specialized array is empty, a matrix's last column is
     * padded, and a struct ends with the member that it declares last. */
    bool is_for_validation;
    bool
        relaxes_vectors; /* outside arrays they align as scalars, also for the struct around them */
    Arena *arena;
    IndexMap sizes, alignments[PACKING_COUNT]; /* of structs; a size is plus one */
} Ruler;

uint32_t ruler_size(Ruler *ruler, Id type, MemberLayout member);
uint32_t ruler_alignment(Ruler *ruler, Id type, MemberLayout member, PackingRule rule);

/* The bytes of a scalar, pointer or handle, or of a component of a vector or matrix. */
uint32_t layout_scalar_size(const Module *m, Id type);

/* The components of a matrix that lie side by side. */
uint32_t layout_matrix_lanes(const Module *m, Id matrix, MemberLayout member);

static inline uint64_t layout_round_up(uint64_t value, uint32_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

#endif
