/* What a parameter's decorations mean must outlive the parameter when its function is inlined. */
#ifndef SPVKIT_EDIT_ARGUMENTS_H
#define SPVKIT_EDIT_ARGUMENTS_H

#include "edit/builder.h"
#include "ir/ir.h"

/* Gives the memory behind each argument the qualifiers of its parameter, such as Coherent. Returns
 * false if the call has to stay, because of that or of any other decoration. The callee's own calls
 * must have been prepared, since that may have qualified its parameters. */
bool arguments_prepare_call(Module *m, Id call);

/* What is to stand for the parameter in the inlined body: the argument, a decorated copy of it, or
 * a pointer to a copy of what it points at. */
Id arguments_adapt(Builder *at, Id param, Id argument);

#endif
