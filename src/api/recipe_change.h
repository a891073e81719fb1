/* The job that changes a recipe. */
#ifndef SPVKIT_API_RECIPE_CHANGE_H
#define SPVKIT_API_RECIPE_CHANGE_H

#include "driver/recipe.h"

typedef void (*RecipeChange)(Context *context, Recipe *recipe, const void *argument);

/* The recipe stays as it was if the change fails. */
spk_status change_recipe(Context *context, Recipe *recipe, RecipeChange change,
                         const void *argument);

#endif
