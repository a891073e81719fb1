#include "base/assignments.h"

static const char SEPARATORS[] = " \t\r\n,";

void assignments_split(Arena *arena, const char *text, char sign, AssignmentVec *list)
{
    while (*(text += strspn(text, SEPARATORS))) {
        const char *word = arena_string(arena, text, strcspn(text, SEPARATORS));
        const char *middle = strchr(word, sign);
        Assignment assignment = {word, word, NULL};
        if (middle && middle != word && middle[1]) {
            assignment.key = arena_string(arena, word, (size_t)(middle - word));
            assignment.value = middle + 1;
        }
        vec_push(arena, list, assignment);
        text += strlen(word);
    }
}
