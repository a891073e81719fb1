/* Pointing diagnostics at places in an input. */
#ifndef SPVKIT_BASE_ORIGIN_H
#define SPVKIT_BASE_ORIGIN_H

#include "base/vec.h"

typedef struct BinaryOrigin BinaryOrigin;

/* Where each instruction of a module starts in the input that it was read from. It is zeroed for a
 * module that came another way. */
typedef struct InputOrigin {
    const char *text;
    WordVec offsets; /* into that */
    BinaryOrigin *binary;
} InputOrigin;

/* The first word of each instruction must stay as it is. */
InputOrigin origin_of_binary(Arena *arena, const uint32_t *words, uint32_t count);

/* For the instruction with this index; zero if the origin is no binary that has it. */
uint32_t origin_word_offset(const InputOrigin *origin, uint32_t instruction);

/* Sets the line, column and excerpt to those of `place` in the NUL-terminated `text`. */
void diagnostic_point_at(spk_diagnostic *diagnostic, Arena *arena, const char *text,
                         const char *place);

/* The same for the instruction with this index. False if the origin does not have it. */
bool origin_point_at(const InputOrigin *origin, uint32_t instruction, Arena *arena,
                     spk_diagnostic *diagnostic);

#endif
