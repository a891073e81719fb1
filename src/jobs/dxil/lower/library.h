/* Functions other than entry points: those that are called, exported or imported. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_LIBRARY_H
#define SPVKIT_JOBS_DXIL_LOWER_LIBRARY_H

#include "jobs/dxil/lower/translator.h"

/* The function that a call goes to. It gets its body in dx_translate_functions. */
Id dx_callee(Translator *t, const LlvmFunction *callee);

void dx_set_linkage(Translator *t, Id target, LinkageType linkage, const char *name);

/* Gathers a library's static initializers into one function. */
void dx_declare_initializer(Translator *t);

/* Makes a complete function start by running the library's static initializers, if it has any. */
void dx_initialize_before(Translator *t, Id function);

/* Translates a library's exports, and every function that has been called or comes to be. */
void dx_translate_functions(Translator *t);

#endif
