/* The allocator of a context that was given none. */
#ifndef SPVKIT_BASE_HEAP_H
#define SPVKIT_BASE_HEAP_H

#include <stddef.h>

void *heap_allocate(void *user, size_t size);
void heap_release(void *user, void *memory, size_t size);

#endif
