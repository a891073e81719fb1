/* Fast specialization: a module is read and optimized once, and each variant is made from that. */
#ifndef SPVKIT_VARIANTS_H
#define SPVKIT_VARIANTS_H

#include "optimize.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Once created, any number of threads may make variants from it at once. */
typedef struct spk_variants spk_variants;

/* `bits` is the value as it would lie in VkSpecializationInfo's data, zero-extended: a float's bit
 * pattern, or non-zero for true. Bits beyond the constant's width are ignored. */
typedef struct spk_spec_value {
    uint32_t id;
    uint64_t bits;
} spk_spec_value;

/* Validates `input` and runs `recipe` on it, or -O for NULL. The recipe's --preserve switches also
 * hold for the variants. The result takes its memory from the context's allocator, and may outlive
 * the context, the recipe and the input. */
SPK_API spk_status spk_variants_create(spk_context *context, const spk_recipe *recipe,
                                       const spk_input *input, spk_variants **variants);
SPK_API void spk_variants_destroy(spk_variants *variants);

/* Gives binary SPIR-V in which these constants have their values for good, after -O. As in Vulkan,
 * an id that the module lacks is ignored, and constants that are not named stay specializable. The
 * result is validated unless the context has SPK_SKIP_VALIDATION. */
SPK_API spk_status spk_variants_make(spk_context *context, const spk_variants *variants,
                                     const spk_spec_value *values, size_t count,
                                     spk_buffer *output);

/* Sets found[i] to whether `input` has the specialization constant that keys[i] stands for: an id
 * or a name, as before the '=' of --spec. spk_optimize and spk_link ignore a --spec for a constant
 * that they do not meet, since a recipe may serve many modules; this finds one that none has. */
SPK_API spk_status spk_find_spec_constants(spk_context *context, const spk_input *input,
                                           const char *const *keys, size_t count, int *found);

#ifdef __cplusplus
}
#endif

#endif
