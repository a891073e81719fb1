/* Sizes and offsets in explicitly laid out memory, with specialization constants at their
 * defaults. Types must nest no deeper than LIMIT_TYPE_NESTING. */
#ifndef SPVKIT_ANALYSIS_LAYOUT_H
#define SPVKIT_ANALYSIS_LAYOUT_H

#include "analysis/constants.h"

/* As ir_element_count, but a specialized length counts with its default. */
uint32_t type_default_length(const Module *m, Id type);

static inline bool type_is_array(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeArray || ir_op(m, type) == OpTypeRuntimeArray;
}

static inline Id innermost_element(const Module *m, Id type)
{
    while (type_is_array(m, type))
        type = ir_arg(m, type, 0);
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

#endif
