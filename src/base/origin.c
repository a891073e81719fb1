#include "base/origin.h"

enum {
    LONGEST_EXCERPT_TAIL = 200
};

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

bool origin_point_at(const TextOrigin *origin, uint32_t instruction, Arena *arena,
                     spk_diagnostic *diagnostic)
{
    if (instruction >= origin->offsets.count)
        return false;
    const char *place = origin->text + origin->offsets.data[instruction];
    diagnostic_point_at(diagnostic, arena, origin->text, place);
    return true;
}
