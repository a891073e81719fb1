/* A binary module as hexadecimal text: the words or bytes of a C array, or a plain dump. */
#ifndef SPVKIT_FORMAT_TEXT_HEX_H
#define SPVKIT_FORMAT_TEXT_HEX_H

#include "base/context.h"
#include "base/text.h"

/* Appends the bytes. False unless the text starts with the magic number of SPIR-V. After that,
 * anything but numbers, comments, commas and braces fails the job. The text must end in a NUL. */
bool hex_decode(Context *context, const Text *text, Text *bytes);

#endif
