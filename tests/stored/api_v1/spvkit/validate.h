/* Checking a module against the rules of SPIR-V and of the target environment. */
#ifndef SPVKIT_VALIDATE_H
#define SPVKIT_VALIDATE_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns SPK_OK for a valid module. SPK_SKIP_VALIDATION has no effect here.
 *
 * If `json` is NULL, errors go to the diagnostic callback. If not, they go into it instead, in the
 * form that docs/validation.md gives; it is filled for an invalid module too, and must be freed. */
SPK_API spk_status spk_validate(spk_context *context, const spk_input *input, spk_buffer *json);

#ifdef __cplusplus
}
#endif

#endif
