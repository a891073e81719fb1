/* What a module asks of the program that uses it. */
#ifndef SPVKIT_REFLECT_H
#define SPVKIT_REFLECT_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Describes entry points, interfaces, resources, specialization constants and linkage as JSON, in
 * the form that docs/reflect.md gives. */
SPK_API spk_status spk_reflect(spk_context *context, const spk_input *input, spk_buffer *json);

/* Lists the input locations and built-ins that the module's entry points read, as text such as
 * "0,1,5,builtin:3". --eliminate-dead-output-stores takes it for the stage before. */
SPK_API spk_status spk_find_live_inputs(spk_context *context, const spk_input *input,
                                        spk_buffer *list);

#ifdef __cplusplus
}
#endif

#endif
