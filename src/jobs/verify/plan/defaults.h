/* The defaults of specialization constants, from which all variants start. They are changed in the
 * modules themselves, so that whatever is worked out from them holds for what is run. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_DEFAULTS_H
#define SPVKIT_JOBS_VERIFY_PLAN_DEFAULTS_H

#include "jobs/verify/plan/stage.h"
#include "jobs/verify/verify.h"

typedef struct Choice {
    uint32_t spec_id, value;
} Choice;

typedef VEC(Choice) ChoiceVec;

/* Those that the user chose lose their ids, and so stay as they are. */
void defaults_set_given(Context *context, const Request *request, const Side sides[SIDE_COUNT]);

/* GLSL's local_size_x_id makes a constant whose default is 1, and a shader that was written for
 * many invocations may hang on one. Adds a better width, if the stage is such a one. */
void defaults_choose_width(const Stage *compute, ChoiceVec *choices);

/* Applies what we chose, and drops each choice for which B has no constant. */
void defaults_set_chosen(Context *context, ChoiceVec *choices, const Side sides[SIDE_COUNT]);

#endif
