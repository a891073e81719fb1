/* Lists such as "3=1.5 GAIN=2", which give values to specialization constants. */
#ifndef SPVKIT_BASE_ASSIGNMENTS_H
#define SPVKIT_BASE_ASSIGNMENTS_H

#include "base/vec.h"

typedef struct Assignment {
    const char *text; /* as it was written */
    const char *key;
    const char *value; /* NULL if the key, the sign or the value is missing */
} Assignment;

typedef VEC(Assignment) AssignmentVec;

/* Appends those of `text`, which white space or commas part. `sign` stands for the equals sign. */
void assignments_split(Arena *arena, const char *text, char sign, AssignmentVec *list);

#endif
