/* The built-in passes and the standard recipes. */
#include "driver/recipe.h"

const PassInfo builtin_passes[] = {
#define PASS(function, flag, options, revisit_after, help)                                         \
    {flag, function, options, revisit_after, help, NULL},
#include "passes/passes.def"
#undef PASS
    {0},
};

/* clang-format off */
#define RUN(flag) {.kind = STEP_PASS, .name = (flag)}
#define RUN_WITH(flag, value) {.kind = STEP_PASS, .name = (flag), .options = (value)}
#define AGAIN(flag) {.kind = STEP_REVISIT, .name = (flag)}
#define AGAIN_WITH(flag, value) {.kind = STEP_REVISIT, .name = (flag), .options = (value)}
#define POINT(place) {.kind = STEP_POINT, .name = (place)}

static const Step for_speed[] = {
    RUN("merge-duplicates"),
    RUN("inline"),
    POINT("after-inlining"),
    RUN("private-to-local"),
    RUN("split-aggregates"),
    RUN("ssa"),
    POINT("after-ssa"),
    RUN("simplify"),
    RUN("propagate-constants"),
    AGAIN("split-aggregates"),
    AGAIN("ssa"),
    AGAIN("simplify"),
    RUN("unroll"),
    AGAIN("split-aggregates"),
    AGAIN("ssa"),
    AGAIN("simplify"),
    AGAIN("unroll"),
    AGAIN("split-aggregates"),
    AGAIN("ssa"),
    RUN("propagate-arrays"),
    AGAIN("simplify"),
    RUN("dead-components"),
    RUN("dead-code"),
    RUN("simplify-cfg"),
    RUN("if-convert"),
    RUN("vectorize"),
    AGAIN("simplify"),
    POINT("before-cleanup"),
    AGAIN("dead-code"),
    AGAIN("simplify-cfg"),
    {0},
};

/* Functions are simplified first, so that the inliner weighs what they really cost. */
static const Step for_size[] = {
    RUN("merge-duplicates"),
    RUN("dead-functions"),
    RUN("simplify-parameters"),
    RUN("split-aggregates"),
    RUN("ssa"),
    RUN("simplify"),
    RUN("dead-code"),
    RUN("simplify-parameters"),
    AGAIN("simplify"),
    AGAIN("dead-code"),
    RUN("simplify-cfg"),
    RUN_WITH("inline", "size"),
    POINT("after-inlining"),
    RUN("private-to-local"),
    RUN("split-aggregates"),
    RUN("ssa"),
    POINT("after-ssa"),
    RUN("simplify"),
    RUN("propagate-constants"),
    AGAIN("split-aggregates"),
    AGAIN("ssa"),
    AGAIN("simplify"),
    RUN("unroll"),
    AGAIN("split-aggregates"),
    AGAIN("ssa"),
    RUN("propagate-arrays"),
    AGAIN("simplify"),
    RUN("dead-components"),
    RUN("dead-code"),
    RUN("simplify-cfg"),
    RUN("if-convert"),
    RUN("vectorize"),
    AGAIN("simplify"),
    AGAIN("dead-code"),
    RUN("simplify-parameters"),
    RUN_WITH("inline", "size"),
    AGAIN("split-aggregates"),
    AGAIN("ssa"),
    AGAIN("simplify"),
    POINT("before-cleanup"),
    AGAIN("dead-code"),
    AGAIN("simplify-cfg"),
    {0},
};

/* A resource that is chosen by a branch gets its phi only after constant branches have gone. */
static const Step for_legality[] = {
    RUN("merge-duplicates"),
    RUN_WITH("inline", "legal"),
    POINT("after-inlining"),
    RUN("private-to-local"),
    RUN("split-aggregates"),
    RUN("ssa"),
    POINT("after-ssa"),
    RUN("simplify"),
    RUN("propagate-constants"),
    RUN("unroll"),
    AGAIN("split-aggregates"),
    AGAIN("ssa"),
    AGAIN("simplify"),
    AGAIN("unroll"),
    AGAIN("simplify"),
    AGAIN("split-aggregates"),
    RUN_WITH("ssa", "resources"),
    AGAIN("simplify"),
    RUN("fix-interpolation"),
    RUN("fix-texel-pointers"),
    RUN("propagate-arrays"),
    AGAIN("split-aggregates"),
    AGAIN_WITH("ssa", "resources"),
    AGAIN("simplify"),
    POINT("before-cleanup"),
    RUN("dead-code"),
    RUN("legalize-multidim-array"),
    RUN("dedupe-interlock-invocation"),
    RUN("simplify-cfg"),
    RUN("check-legal"),
    {0},
};
/* clang-format on */

const StandardRecipe standard_recipes[] = {
    {"-O", for_speed, "Optimize for speed", false},
    {"-Os", for_size, "Optimize for size", false},
    {"--legalize-hlsl", for_legality, "Make an HLSL compiler's raw output legal for Vulkan", true},
    {0},
};
