/* Checking a module against the rules of SPIR-V and of the target environment. */
#ifndef SPVKIT_VALIDATE_H
#define SPVKIT_VALIDATE_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spk_limit {
    SPK_MAX_STRUCT_MEMBERS = 0,
    SPK_MAX_STRUCT_DEPTH = 1,
    SPK_MAX_LOCAL_VARIABLES = 2,
    SPK_MAX_GLOBAL_VARIABLES = 3,
    SPK_MAX_SWITCH_BRANCHES = 4,
    SPK_MAX_FUNCTION_ARGS = 5,
    SPK_MAX_CONTROL_FLOW_NESTING_DEPTH = 6,
    SPK_MAX_ACCESS_CHAIN_INDEXES = 7,
    SPK_MAX_ID_BOUND = 8
} spk_limit;

/* Replaces one of SPIR-V's universal limits, for every job that validates, though only
 * spk_validate counts variables and cases. Nesting and the id bound can only be lowered. */
SPK_API spk_status spk_set_limit(spk_context *context, spk_limit limit, uint32_t value);

typedef enum spk_descriptor {
    SPK_DESCRIPTOR_BUFFER = 0, /* acceleration structures too */
    SPK_DESCRIPTOR_IMAGE = 1,
    SPK_DESCRIPTOR_SAMPLER = 2,
    SPK_DESCRIPTOR_TENSOR = 3
} spk_descriptor;

/* The bytes that a device's descriptors take in a heap, for checking layouts. The alignment must be
 * a power of two. A size of 0, the default, means that they are not known. */
SPK_API spk_status spk_set_descriptor_layout(spk_context *context, spk_descriptor kind,
                                             uint32_t size, uint32_t alignment);

/* Returns SPK_OK for a valid module. SPK_SKIP_VALIDATION has no effect here.
 *
 * If `json` is NULL, errors go to the diagnostic callback. If not, they go into it instead, in the
 * form that docs/validation.md gives; it is filled for an invalid module too, and must be freed. */
SPK_API spk_status spk_validate(spk_context *context, const spk_input *input, spk_buffer *json);

#ifdef __cplusplus
}
#endif

#endif
