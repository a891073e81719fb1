/* What describe.h makes, as fields of the open JSON object. */
#ifndef SPVKIT_ANALYSIS_DESCRIBE_JSON_H
#define SPVKIT_ANALYSIS_DESCRIBE_JSON_H

#include "base/json.h"
#include "spvkit/reflect.h"

/* Structs go by their index. */
void describe_type_in_json(Json *json, const spk_type *type);

/* The blend index and the SPK_VARYING_* flags, as far as they are set. */
void describe_varying_in_json(Json *json, uint32_t index, uint32_t flags);

/* The fields "kind" and "count". */
void describe_descriptors_in_json(Json *json, spk_resource_kind kind, uint32_t count);

static inline void json_unless_absent(Json *json, const char *key, uint32_t value)
{
    json_optional(json, key, value != SPK_ABSENT, value);
}

#endif
