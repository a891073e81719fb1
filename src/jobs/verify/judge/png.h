/* Writing PNG files, without compression. */
#ifndef SPVKIT_JOBS_VERIFY_JUDGE_PNG_H
#define SPVKIT_JOBS_VERIFY_JUDGE_PNG_H

#include "base/text.h"

/* `pixels` holds three bytes a pixel, row by row. Each is drawn as a square of side `zoom`. */
Text png_encode(Arena *arena, const uint8_t *pixels, uint32_t width, uint32_t height,
                uint32_t zoom);

#endif
