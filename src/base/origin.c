#include "base/origin.h"

enum {
    LONGEST_EXCERPT_TAIL = 200,
    HEADER_WORDS = 5
};

/* Most jobs report nothing, so instructions are found only as far as they are asked for. */
struct BinaryOrigin {
    Arena *arena;
    const uint32_t *words;
    uint32_t count, next;
    WordVec offsets;
};

InputOrigin origin_of_binary(Arena *arena, const uint32_t *words, uint32_t count)
{
    const BinaryOrigin binary = {arena, words, count, .next = HEADER_WORDS};
    return (InputOrigin){.binary = arena_copy(arena, &binary, sizeof binary)};
}

uint32_t origin_word_offset(const InputOrigin *origin, uint32_t instruction)
{
    BinaryOrigin *b = origin->binary;
    for (; b && b->offsets.count <= instruction && b->next < b->count;
         b->next += MAX(b->words[b->next] >> 16, 1))
        vec_push(b->arena, &b->offsets, b->next);
    return b && instruction < b->offsets.count ? b->offsets.data[instruction] : 0;
}

void diagnostic_point_at(spk_diagnostic *diagnostic, Arena *arena, const char *text,
                         const char *place)
{
    const char *line = text;
    diagnostic->source_line = 1;
    for (const char *end; (end = memchr(line, '\n', (size_t)(place - line))); line = end + 1)
        diagnostic->source_line++;
    size_t column = (size_t)(place - line), tail = strcspn(place, "\r\n");
    diagnostic->source_column = (uint32_t)column + 1;
    diagnostic->excerpt = arena_string(arena, line, column + MIN(tail, LONGEST_EXCERPT_TAIL));
}

bool origin_point_at(const InputOrigin *origin, uint32_t instruction, Arena *arena,
                     spk_diagnostic *diagnostic)
{
    if (instruction >= origin->offsets.count)
        return false;
    const char *place = origin->text + origin->offsets.data[instruction];
    diagnostic_point_at(diagnostic, arena, origin->text, place);
    return true;
}
