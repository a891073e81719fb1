/* Pointing diagnostics at places in a text input. */
#ifndef SPVKIT_BASE_ORIGIN_H
#define SPVKIT_BASE_ORIGIN_H

#include "base/vec.h"

/* Where each instruction of a module starts in the text that it was assembled from. It is zeroed
 * for a module that came another way. */
typedef struct TextOrigin {
    const char *text;
    WordVec offsets;
} TextOrigin;

/* Sets the line, column and excerpt to those of `place` in the NUL-terminated `text`. */
void diagnostic_point_at(spk_diagnostic *diagnostic, Arena *arena, const char *text,
                         const char *place);

/* The same for the instruction with this index. False if the origin does not have it. */
bool origin_point_at(const TextOrigin *origin, uint32_t instruction, Arena *arena,
                     spk_diagnostic *diagnostic);

#endif
