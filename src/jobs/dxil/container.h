/* The container that compiled Direct3D shaders come in: a header and a list of named parts. */
#ifndef SPVKIT_JOBS_DXIL_CONTAINER_H
#define SPVKIT_JOBS_DXIL_CONTAINER_H

#include "base/context.h"

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef struct DxilContainer {
    Bytes program;    /* bitcode; the copy with debug information, if there is one */
    Bytes reflection; /* bitcode with the names that were stripped from `program`, or empty */
} DxilContainer;

/* Whether the data starts as a container or as bare bitcode does. */
bool dxil_has_magic(const void *data, size_t size);

DxilContainer dxil_read_container(Context *context, const void *data, size_t size);

NORETURN void dxil_malformed(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
