#include "base/spelling.h"

enum {
    LONGEST_WORD = 127
};

static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Insertions, deletions, changes and swaps of neighbours each count one; case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t changed = above[j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
            row[j] = MIN(changed, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

Spelling spelling_start(const char *word, size_t length)
{
    return (Spelling){word, length, NULL, length / 3 + 2};
}

void spelling_consider(Spelling *spelling, const char *candidate)
{
    size_t length = strlen(candidate);
    if (length > LONGEST_WORD || spelling->length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(spelling->word, spelling->length, candidate, length);
    if (distance < spelling->distance) {
        spelling->distance = distance;
        spelling->best = candidate;
    }
}
