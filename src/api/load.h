/* The one way into a job for its inputs, and out of it for the modules that it makes.
 *
 * These lie in input.c, load.c and optimize.c, so that a static client links the Khronos
 * validator's loader and the optimizer only if it calls a job that has them. */
#ifndef SPVKIT_API_LOAD_H
#define SPVKIT_API_LOAD_H

#include "format/binary/binary.h"
#include "format/text/assemble.h"
#include "spvkit/optimize.h"
#include "validate/validate.h"

/* Checks the argument, and makes diagnostics carry its name. The others here start with this. */
void load_begin(Context *context, const spk_input *input);

/* An input in any form as SPIR-V words. Diagnostics from here on carry its name. */
Words load_words(Context *context, const spk_input *input);

/* The same, with a say in how text is assembled. */
Words load_words_with(Context *context, const spk_input *input, const AssembleOptions *options);

/* An input as IR, validated as far as the context's flags ask. */
Module *load_module(Context *context, const spk_input *input);

/* The same, validated to that level whatever the flags say. */
Module *load_module_at(Context *context, const spk_input *input, ValidationLevel level);

/* Fails the job with SPK_INVALID_OUTPUT unless a module that it made is valid. */
void check_output(const Module *m);

/* Lets inputs be raw HLSL if the recipe, which may be NULL, legalizes that. Returns the context's
 * former flags, to be restored once the recipe has run. */
uint32_t load_relax_for(Context *context, const spk_recipe *recipe);

/* Runs the recipe, restores those flags, and validates the result as they ask. */
void optimize_loaded(Module *m, const spk_recipe *recipe, uint32_t flags);

/* An input after a recipe, which may be NULL, with both validated as the context asks. */
Module *load_and_optimize(Context *context, const spk_recipe *recipe, const spk_input *input);

/* Writes a module into a buffer that the caller owns. */
void output_module(const Module *m, spk_buffer *output);

#endif
