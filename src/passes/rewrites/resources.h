/* What the passes that reshape descriptors share. */
#ifndef SPVKIT_PASSES_REWRITES_RESOURCES_H
#define SPVKIT_PASSES_REWRITES_RESOURCES_H

#include "passes/pass.h"

typedef struct Slot {
    uint32_t set, binding;
} Slot;

/* False for anything but a variable with a set and a binding that passes may change. */
bool resource_slot(const Module *m, Id id, Slot *slot);

void resource_set_binding(Module *m, Id variable, uint32_t binding);

/* The same arrays around another element type. */
Id resource_rewrap_type(Module *m, Id type, Id element);

/* A new variable with the storage class and decorations of `model`, and its name plus `suffix`. */
Id resource_add_variable(Module *m, Id model, Id pointee, const char *suffix);

void resource_retype_variable(Module *m, Id variable, Id pointee);

/* Reads "A:B" at `*text` and moves past it; anything else fails the job. */
Slot resource_parse_pair(const Pass *pass, const char **text, const char *form);

/* Erases the debug instructions that name something erased. */
void resources_drop_debug_uses(Module *m, Id function);

/* To be called after adding, retyping or erasing global variables. */
Changes resources_settle(Pass *pass);

#endif
