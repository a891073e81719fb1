/* What the passes that reshape descriptors share. */
#ifndef SPVKIT_PASSES_REWRITE_RESOURCES_H
#define SPVKIT_PASSES_REWRITE_RESOURCES_H

#include "passes/pass.h"

typedef struct Slot {
    uint32_t set, binding;
} Slot;

/* False for anything but a variable with a set and a binding. */
bool resource_slot(const Module *m, Id id, Slot *slot);

/* Why a variable cannot get another type or be replaced, to follow "since"; NULL if it can. */
const char *resource_obstacle(const Module *m, Id variable);

/* Whether the pointer is to an array or struct of descriptors, not to one or into one. */
bool resources_are_several(const Module *m, Id pointer);

/* Makes the users of each copy of a pointer to several resources use that pointer itself. */
void resources_skip_copies(Module *m);

void resource_set_binding(Module *m, Id variable, uint32_t binding);

/* The same arrays around another element type. */
Id resource_rewrap_type(Module *m, Id type, Id element);

/* A new variable with the storage class and decorations of `model`, and its name plus `suffix`. */
Id resource_add_variable(Module *m, Id model, Id pointee, const char *suffix);

void resource_retype_variable(Module *m, Id variable, Id pointee);

/* Erases the debug instructions that name something erased. */
void resources_drop_debug_uses(Module *m, Id function);

/* To be called after adding, retyping or erasing global variables. */
Changes resources_settle(Pass *pass);

#endif
