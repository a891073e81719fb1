/* The built-in passes and the standard recipes. */
#include "recipe/recipe.h"

const PassInfo builtin_passes[] = {
#define PASS(function, flag, options, revisit_after, help)                                         \
    {flag, function, options, revisit_after, help, NULL},
#include "passes/passes.def"
#undef PASS
    {0},
};

/* From local variables to simplified values, unrolled loops and no dead code. */
#define SCALAR_STEPS                                                                               \
    {.kind = STEP_PASS, .name = "private-to-local"},                                               \
        {.kind = STEP_PASS, .name = "split-aggregates"}, {.kind = STEP_PASS, .name = "ssa"},       \
        {.kind = STEP_POINT, .name = "after-ssa"}, {.kind = STEP_PASS, .name = "simplify"},        \
        {.kind = STEP_PASS, .name = "propagate-constants"},                                        \
        {.kind = STEP_REVISIT, .name = "split-aggregates"}, {.kind = STEP_REVISIT, .name = "ssa"}, \
        {.kind = STEP_REVISIT, .name = "simplify"}, {.kind = STEP_PASS, .name = "unroll"},         \
        {.kind = STEP_REVISIT, .name = "split-aggregates"}, {.kind = STEP_REVISIT, .name = "ssa"}, \
        {.kind = STEP_PASS, .name = "propagate-arrays"},                                           \
        {.kind = STEP_REVISIT, .name = "simplify"},                                                \
        {.kind = STEP_PASS, .name = "dead-components"}, {.kind = STEP_PASS, .name = "dead-code"},  \
        {.kind = STEP_PASS, .name = "simplify-cfg"}, {.kind = STEP_PASS, .name = "if-convert"},    \
        {.kind = STEP_PASS, .name = "vectorize"},                                                  \
    {                                                                                              \
        .kind = STEP_REVISIT, .name = "simplify"                                                   \
    }

static const Step for_speed[] = {
    {.kind = STEP_PASS, .name = "merge-duplicates"}, {.kind = STEP_PASS, .name = "inline"},
    {.kind = STEP_POINT, .name = "after-inlining"},  SCALAR_STEPS,
    {.kind = STEP_POINT, .name = "before-cleanup"},  {.kind = STEP_REVISIT, .name = "dead-code"},
    {.kind = STEP_REVISIT, .name = "simplify-cfg"},  {0},
};

/* Functions are simplified first, so that the inliner weighs what they really cost. */
static const Step for_size[] = {
    {.kind = STEP_PASS, .name = "merge-duplicates"},
    {.kind = STEP_PASS, .name = "dead-functions"},
    {.kind = STEP_PASS, .name = "simplify-parameters"},
    {.kind = STEP_PASS, .name = "split-aggregates"},
    {.kind = STEP_PASS, .name = "ssa"},
    {.kind = STEP_PASS, .name = "simplify"},
    {.kind = STEP_PASS, .name = "dead-code"},
    {.kind = STEP_PASS, .name = "simplify-parameters"},
    {.kind = STEP_REVISIT, .name = "simplify"},
    {.kind = STEP_REVISIT, .name = "dead-code"},
    {.kind = STEP_PASS, .name = "simplify-cfg"},
    {.kind = STEP_PASS, .name = "inline", .options = "size"},
    {.kind = STEP_POINT, .name = "after-inlining"},
    SCALAR_STEPS,
    {.kind = STEP_REVISIT, .name = "dead-code"},
    {.kind = STEP_PASS, .name = "simplify-parameters"},
    {.kind = STEP_PASS, .name = "inline", .options = "size"},
    {.kind = STEP_REVISIT, .name = "split-aggregates"},
    {.kind = STEP_REVISIT, .name = "ssa"},
    {.kind = STEP_REVISIT, .name = "simplify"},
    {.kind = STEP_POINT, .name = "before-cleanup"},
    {.kind = STEP_REVISIT, .name = "dead-code"},
    {.kind = STEP_REVISIT, .name = "simplify-cfg"},
    {0},
};

/* A resource that is chosen by a branch gets its phi only after constant branches have gone. */
static const Step for_legality[] = {
    {.kind = STEP_PASS, .name = "merge-duplicates"},
    {.kind = STEP_PASS, .name = "inline", .options = "legal"},
    {.kind = STEP_POINT, .name = "after-inlining"},
    {.kind = STEP_PASS, .name = "private-to-local"},
    {.kind = STEP_PASS, .name = "split-aggregates"},
    {.kind = STEP_PASS, .name = "ssa"},
    {.kind = STEP_POINT, .name = "after-ssa"},
    {.kind = STEP_PASS, .name = "fix-interpolation"},
    {.kind = STEP_PASS, .name = "simplify"},
    {.kind = STEP_PASS, .name = "propagate-constants"},
    {.kind = STEP_PASS, .name = "unroll"},
    {.kind = STEP_REVISIT, .name = "split-aggregates"},
    {.kind = STEP_PASS, .name = "ssa", .options = "resources"},
    {.kind = STEP_REVISIT, .name = "simplify"},
    {.kind = STEP_PASS, .name = "fix-texel-pointers"},
    {.kind = STEP_PASS, .name = "propagate-arrays"},
    {.kind = STEP_REVISIT, .name = "split-aggregates"},
    {.kind = STEP_REVISIT, .name = "ssa", .options = "resources"},
    {.kind = STEP_REVISIT, .name = "simplify"},
    {.kind = STEP_POINT, .name = "before-cleanup"},
    {.kind = STEP_PASS, .name = "dead-code"},
    {.kind = STEP_PASS, .name = "legalize-multidim-array"},
    {.kind = STEP_PASS, .name = "dedupe-interlock-invocation"},
    {.kind = STEP_PASS, .name = "simplify-cfg"},
    {.kind = STEP_PASS, .name = "check-legal"},
    {0},
};

const StandardRecipe standard_recipes[] = {
    {"-O", for_speed, "Optimize for speed", false},
    {"-Os", for_size, "Optimize for size", false},
    {"--legalize-hlsl", for_legality, "Make an HLSL compiler's raw output legal for Vulkan", true},
    {0},
};
