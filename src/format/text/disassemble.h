/* The words of a module to assembly text. The module need not be valid. */
#ifndef SPVKIT_FORMAT_TEXT_DISASSEMBLE_H
#define SPVKIT_FORMAT_TEXT_DISASSEMBLE_H

#include "base/context.h"
#include "spvkit/text.h"

/* Appends the listing of `words`, which start with a whole header in the host's byte order. `flags`
 * are spk_disassemble's. Fails if the instructions' lengths do not add up to `count`. `text` must
 * not grow in the scratch arena. */
void disassemble(Context *context, Text *text, const uint32_t *words, size_t count, uint32_t flags);

#endif
