#ifdef __linux__
#define _DEFAULT_SOURCE
#include <sys/mman.h>
#endif

#include "base/heap.h"

#include <stdlib.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    LARGE_BLOCK = 8 << 20 /* in smaller ones the last huge page would waste too much */
};

void *heap_allocate(void *user, size_t size)
{
    (void)user;
#ifdef MADV_HUGEPAGE
    /* With small pages, faults and address translation take a third of a large job's time. */
    void *memory;
    if (size >= LARGE_BLOCK && posix_memalign(&memory, HUGE_PAGE_SIZE, size) == 0) {
        (void)madvise(memory, size, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(size);
}

void heap_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}
