/* A module's interface as JSON. docs/reflect.md gives the form. */
#ifndef SPVKIT_JOBS_REFLECT_REFLECT_H
#define SPVKIT_JOBS_REFLECT_REFLECT_H

#include "ir/module.h"

void reflect_module(const Module *m, Text *text);

#endif
