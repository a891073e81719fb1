/* A module's header, as the comments that start its text. */
#ifndef SPVKIT_FORMAT_TEXT_HEADER_H
#define SPVKIT_FORMAT_TEXT_HEADER_H

#include "base/text.h"

typedef struct TextHeader {
    uint32_t version, generator, bound, schema;
} TextHeader;

void header_put(Text *text, const TextHeader *header);

/* Reads the comments before the first instruction. Fields that they do not give are zero. */
TextHeader header_parse(const char *text);

#endif
