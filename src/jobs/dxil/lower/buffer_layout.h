/* Recovers a struct for a structured buffer's element from the ways that it is accessed, so that
 * a vector is one load and needs no cast. DXIL itself has only byte offsets. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_BUFFER_LAYOUT_H
#define SPVKIT_JOBS_DXIL_LOWER_BUFFER_LAYOUT_H

#include "jobs/dxil/lower/translator.h"

enum {
    ROW_SIZE = 16
};

/* What starts at an even offset of the element. */
typedef struct LayoutSlot {
    uint8_t size;    /* of the number; zero if none starts here */
    bool is_covered; /* by a number that starts earlier */
    bool is_integer, joins_next;

    /* Once the layout is complete: */
    uint8_t lane, lane_count;
    uint16_t member;
} LayoutSlot;

typedef struct BufferLayout {
    LayoutSlot *slots;
    bool is_irregular; /* an offset is not constant, or two accesses disagree on sizes */
    bool is_bare;      /* the element is its one member, with no struct around it */
} BufferLayout;

/* Notes an access to `count` numbers in a row. */
void layout_note(Translator *t, BufferLayout *layout, uint32_t stride, const LlvmValue *offset,
                 const LlvmType *number, uint32_t count);

static inline bool layout_is_known(const BufferLayout *layout)
{
    return layout->slots && !layout->is_irregular;
}

static inline const LayoutSlot *layout_slot(const BufferLayout *layout, uint64_t offset)
{
    return &layout->slots[offset / 2];
}

/* Completes a known layout, and returns the element's type. */
Id layout_complete(Translator *t, BufferLayout *layout, uint32_t stride);

#endif
