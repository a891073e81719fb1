/* Inputs that the user chose: numbers in a buffer, a buffer's whole contents, and specialization
 * constants. Names are looked up in A's modules, then in B's. A mistake in one fails the job with
 * SPK_INVALID_ARGUMENT. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_GIVEN_H
#define SPVKIT_JOBS_VERIFY_PLAN_GIVEN_H

#include "jobs/verify/plan/stage.h"
#include "jobs/verify/verify.h"

enum {
    EACH_DESCRIPTOR = 0x7FFFFFFF
};

/* A buffer as the modules know it before they are planned. */
typedef struct BufferName {
    bool is_push_constants;
    uint32_t set, binding, descriptor;
} BufferName;

typedef struct GivenBytes {
    const char *name; /* as the user wrote it */
    BufferName buffer;
    uint32_t offset, size;
    const uint8_t *bytes;
    bool is_whole; /* so it also gives the length of a runtime array */
} GivenBytes;

typedef VEC(GivenBytes) GivenBytesVec;

static inline bool given_is_for(const GivenBytes *given, BufferName buffer)
{
    const BufferName *own = &given->buffer;
    return own->is_push_constants == buffer.is_push_constants && own->set == buffer.set &&
           own->binding == buffer.binding &&
           (own->descriptor == EACH_DESCRIPTOR || buffer.descriptor == EACH_DESCRIPTOR ||
            own->descriptor == buffer.descriptor);
}

/* As users write it: "push", "0:2" or "0:2[1]". */
const char *buffer_address(Arena *arena, BufferName buffer);

/* Whole buffers come first, so that single values lie over them. */
GivenBytesVec given_resolve(Context *context, const Request *request, const Side sides[SIDE_COUNT]);

#endif
