/* Recipes, and the job that runs one on a module. */
#ifndef SPVKIT_OPTIMIZE_H
#define SPVKIT_OPTIMIZE_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A list of passes with their options. Once built, any number of threads may run it at once. */
typedef struct spk_recipe spk_recipe;

/* The recipe takes its memory from the context's allocator, and may outlive the context. */
SPK_API spk_status spk_recipe_create(spk_context *context, spk_recipe **recipe);
SPK_API void spk_recipe_destroy(spk_recipe *recipe);

/* Adds one flag as `spvkit opt` spells it: a standard recipe ("-O"), a pass ("--inline",
 * "--NAME=OPTIONS") or a switch ("--preserve-bindings", "--print-all", "--stats"). */
SPK_API spk_status spk_recipe_add(spk_context *context, spk_recipe *recipe, const char *flag);

/* Every flag that spk_recipe_add takes, as text for a person. */
SPK_API spk_status spk_list_passes(spk_context *context, const spk_recipe *recipe,
                                   spk_buffer *text);

/* The passes of `recipe` in the order that they will run, one flag a line. */
SPK_API spk_status spk_recipe_describe(spk_context *context, const spk_recipe *recipe,
                                       spk_buffer *text);

/* Runs `recipe` on `input` and gives binary SPIR-V. A NULL or empty recipe changes nothing. */
SPK_API spk_status spk_optimize(spk_context *context, const spk_recipe *recipe,
                                const spk_input *input, spk_buffer *output);

#ifdef __cplusplus
}
#endif

#endif
