/* The order in which structured control flow is easiest to read. */
#ifndef SPVKIT_FORMAT_TEXT_BLOCK_ORDER_H
#define SPVKIT_FORMAT_TEXT_BLOCK_ORDER_H

#include "base/vec.h"

/* The offset of each instruction, with each function's blocks in this order: a header, the arms or
 * the body, the continue construct, the merge block. Unreachable blocks come last. The module need
 * not be valid, but its instructions' lengths must add up. */
WordVec block_order(Arena *arena, const uint32_t *words, size_t count);

#endif
