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

/* The four functions that change a recipe need a context with the allocator that made it, and leave
 * it as it was if they fail. */

/* Adds one flag as `spvkit opt` spells it: a standard recipe ("-O"), a pass ("--inline",
 * "--NAME=OPTIONS"), a switch ("--preserve-bindings", "--stats") or an edit ("--insert=NAME@end",
 * "--replace-pass=OLD=NEW", "--disable-pass=NAME"). No flag loads code. */
SPK_API spk_status spk_recipe_add(spk_context *context, spk_recipe *recipe, const char *flag);

/* Adds the flags in the contents of a recipe file. */
SPK_API spk_status spk_recipe_read(spk_context *context, spk_recipe *recipe, const spk_input *file);

/* Gives those flags instead, each followed by a NUL, for a program that has some of its own. They
 * are not checked, and "--NAME VALUE" comes as "--NAME=VALUE". */
SPK_API spk_status spk_recipe_split(spk_context *context, const spk_input *file, spk_buffer *flags);

/* A plugin's entry function, as SPK_PLUGIN_ENTRY in plugin.h defines it. */
struct spk_host;
struct spk_plugin;
typedef const struct spk_plugin *(*spk_plugin_getter)(const struct spk_host *host);

/* These make a plugin's passes known to later flags. The first is for one that is linked in. The
 * second opens the library at `path`, which stays loaded until the recipe is destroyed. */
SPK_API spk_status spk_recipe_add_plugin(spk_context *context, spk_recipe *recipe,
                                         spk_plugin_getter entry);
SPK_API spk_status spk_recipe_load_plugin(spk_context *context, spk_recipe *recipe,
                                          const char *path);

/* Whether "--NAME" is a pass, built in or of a plugin. */
SPK_API int spk_recipe_knows_pass(const spk_recipe *recipe, const char *name);

/* Edits may come before the passes that they name, so they are matched when the recipe runs. This
 * reports at once any that would not match. */
SPK_API spk_status spk_recipe_check(spk_context *context, const spk_recipe *recipe);

/* Every flag that spk_recipe_add takes, as text for a person. */
SPK_API spk_status spk_list_passes(spk_context *context, const spk_recipe *recipe,
                                   spk_buffer *text);

/* The passes of `recipe` in the order that they will run, as a recipe file. */
SPK_API spk_status spk_recipe_describe(spk_context *context, const spk_recipe *recipe,
                                       spk_buffer *text);

/* Runs `recipe` on `input` and gives binary SPIR-V. A NULL or empty recipe changes nothing. */
SPK_API spk_status spk_optimize(spk_context *context, const spk_recipe *recipe,
                                const spk_input *input, spk_buffer *output);

#ifdef __cplusplus
}
#endif

#endif
