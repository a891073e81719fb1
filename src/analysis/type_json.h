/* Types in reflection's JSON. Structs are listed once and named by index, which keeps the text
 * linear in the module and lets one point to itself. */
#ifndef SPVKIT_ANALYSIS_TYPE_JSON_H
#define SPVKIT_ANALYSIS_TYPE_JSON_H

#include "analysis/interface.h"
#include "base/json.h"

typedef struct Reflector {
    const Module *m;
    Arena *arena;
    Json json;
    IdVec structs;
    IndexMap struct_places; /* one more than the index */
} Reflector;

/* These add fields to the open object. A name that is missing or empty is null. */
void reflect_name(Reflector *r, Id target, uint32_t member);
void reflect_type(Reflector *r, Id type);

/* The blend index and the interpolation, rate and invariance, as far as they are set. */
void reflect_slot_flags(Reflector *r, const InterfaceSlot *slot);

/* The bytes from a block variable's first member to the end of its last. */
void reflect_block_range(Reflector *r, Id variable);

/* The field "structs", with each that was named so far and those that they name. */
void reflect_structs(Reflector *r);

/* The SpecId of a constant, or null. */
void reflect_spec_id(Reflector *r, const char *key, Id constant);

#endif
