/* The built-in passes and the standard recipes. */
#include "recipe/recipe.h"

const PassInfo builtin_passes[] = {
#define PASS(function, flag, options, revisit_after, help)                                         \
    {flag, function, options, revisit_after, help, NULL},
#include "passes/passes.def"
#undef PASS
    {0},
};

#define RUN(name)                                                                                  \
    {                                                                                              \
        STEP_PASS, name, NULL, NULL                                                                \
    }
#define REVISIT(name)                                                                              \
    {                                                                                              \
        STEP_REVISIT, name, NULL, NULL                                                             \
    }
#define POINT(name)                                                                                \
    {                                                                                              \
        STEP_POINT, name, NULL, NULL                                                               \
    }

static const Step for_speed[] = {
    POINT("after-inlining"),
    POINT("after-ssa"),
    POINT("before-cleanup"),
    {0},
};

const StandardRecipe standard_recipes[] = {
    {"-O", for_speed, "Optimize for speed"},
    {0},
};
