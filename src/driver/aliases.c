/* spirv-opt's flags that are not the name of a pass here. docs/spirv-opt.md has a row for each. */
#include "driver/recipe.h"

typedef struct Alias {
    const char *name;
    const char *flags[2]; /* what it stands for */
    bool takes_number;    /* a limit of spirv-opt's, which the passes here do without */
} Alias;

static const Alias aliases[] = {
    {"ccp", {"--propagate-constants", "--simplify"}, false},
    {"cfg-cleanup", {"--simplify-cfg"}, false},
    {"combine-access-chains", {"--simplify"}, false},
    {"convert-local-access-chains", {"--split-aggregates"}, false},
    {"copy-propagate-arrays", {"--propagate-arrays"}, false},
    {"eliminate-dead-branches", {"--simplify"}, false},
    {"eliminate-dead-functions", {"--dead-functions"}, false},
    {"eliminate-dead-inserts", {"--dead-components"}, false},
    {"eliminate-dead-members", {"--dead-members"}, false},
    {"eliminate-insert-extract", {"--simplify"}, false},
    {"eliminate-local-multi-store", {"--ssa"}, false},
    {"eliminate-local-single-block", {"--ssa"}, false},
    {"eliminate-local-single-store", {"--ssa"}, false},
    {"fix-opextinst-opcodes", {NULL}, false},
    {"if-conversion", {"--if-convert"}, false},
    {"inline-entry-points-exhaustive", {"--inline"}, false},
    {"inline-entry-points-opaque", {"--inline"}, false},
    {"interp-fixup", {"--fix-interpolation"}, false},
    {"interpolate-fixup", {"--fix-interpolation"}, false},
    {"local-redundancy-elimination", {"--simplify"}, false},
    {"loop-unroll", {"--unroll", "--simplify-cfg"}, false},
    {"max-id-bound", {NULL}, true},
    {"merge-blocks", {"--simplify-cfg"}, false},
    {"reduce-load-size", {"--simplify"}, true},
    {"redundancy-elimination", {"--simplify"}, false},
    {"remove-duplicates", {"--merge-duplicates"}, false},
    {"remove-unused-interface-variables-pass", {"--remove-unused-interface-variables"}, false},
    {"scalar-replacement", {"--split-aggregates"}, true},
    {"simplify-instructions", {"--simplify"}, false},
    {"ssa-rewrite", {"--ssa"}, false},
    {"strength-reduction", {"--simplify"}, false},
    {"strip-reflect", {"--strip-nonsemantic"}, false},
    {"unify-const", {"--merge-duplicates"}, false},
    {"vector-dce", {"--dead-components"}, false},
    {"wrap-opkill", {"--wrap-kills"}, false},
};

static const char *const left_out[] = {
    "amd-ext-to-khr",  "code-sink",          "loop-fission",
    "loop-fusion",     "loop-peeling",       "loop-peeling-threshold",
    "loop-unswitch",   "remove-dont-inline", "replace-invalid-opcode",
    "workaround-1209",
};

static void add_alias(Context *context, Recipe *recipe, const Alias *alias, const char *value)
{
    if (value && !alias->takes_number)
        fail(context, SPK_INVALID_ARGUMENT, "--%s takes no value", alias->name);
    if (value && (!*value || value[strspn(value, "0123456789.")]))
        fail(context, SPK_INVALID_ARGUMENT, "--%s takes a number, not '%s'", alias->name, value);
    for (size_t i = 0; i < COUNT_OF(alias->flags) && alias->flags[i]; i++)
        recipe_add_flag(context, recipe, alias->flags[i]);
}

bool recipe_add_alias(Context *context, Recipe *recipe, const char *text)
{
    size_t length = strcspn(text, "=");
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (equals_span(aliases[i].name, text, length)) {
            add_alias(context, recipe, &aliases[i], text[length] ? text + length + 1 : NULL);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        if (equals_span(left_out[i], text, length))
            fail(context, SPK_INVALID_ARGUMENT,
                 "spirv-opt's --%s is not supported; leave it out, or run spirv-opt for that pass",
                 left_out[i]);
    return false;
}

void recipe_consider_aliases(Spelling *spelling)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        spelling_consider(spelling, aliases[i].name);
}
