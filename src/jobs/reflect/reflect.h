/* A module's interface, as the public structures and from those as JSON. docs/reflect.md gives the
 * form. */
#ifndef SPVKIT_JOBS_REFLECT_REFLECT_H
#define SPVKIT_JOBS_REFLECT_REFLECT_H

#include "ir/module.h"
#include "spvkit/reflect.h"

/* All that it points at is in `result`. */
spk_reflection reflect_module(const Module *m, Arena *result);

/* json.c */
void reflect_write_json(const spk_reflection *reflection, Text *text);

#endif
