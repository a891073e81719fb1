/* Which locations and components a stage's Input and Output variables take. Specialization
 * constants count with their defaults. Types must nest no deeper than LIMIT_TYPE_NESTING. */
#ifndef SPVKIT_ANALYSIS_INTERFACE_H
#define SPVKIT_ANALYSIS_INTERFACE_H

#include "ir/module.h"
#include "spvkit/reflect.h"

enum {
    INTERFACE_NONE = 0x7FFFFFFF,
    INTERFACE_MOST_LOCATIONS = 4096, /* of one variable; far more than any device has */
    LOCATION_COMPONENTS = 4
};

/* Decorations of the variable, or of a member that the slot is in. */
typedef enum SlotFlag {
    SLOT_FLAT = SPK_VARYING_FLAT,
    SLOT_NO_PERSPECTIVE = SPK_VARYING_NO_PERSPECTIVE,
    SLOT_CENTROID = SPK_VARYING_CENTROID,
    SLOT_SAMPLE = SPK_VARYING_SAMPLE,
    SLOT_PER_VERTEX = SPK_VARYING_PER_VERTEX,
    SLOT_PATCH = SPK_VARYING_PATCH,
    SLOT_PER_PRIMITIVE = SPK_VARYING_PER_PRIMITIVE,
    SLOT_INVARIANT = SPK_VARYING_INVARIANT,
    SLOT_INTERPOLATION =
        SLOT_FLAT | SLOT_NO_PERSPECTIVE | SLOT_CENTROID | SLOT_SAMPLE | SLOT_PER_VERTEX
} SlotFlag;

/* A built-in, or as much of a scalar or vector as lies in one location. */
typedef struct InterfaceSlot {
    Id variable;
    uint32_t member;   /* of the variable's own struct, or IR_NO_MEMBER */
    Id type;           /* the whole built-in, scalar or vector */
    uint32_t built_in; /* or INTERFACE_NONE */
    uint32_t location; /* INTERFACE_NONE for a built-in, and where a Location is missing */
    /* In 32-bit components: a 64-bit scalar takes two and a narrower one takes one. Only in an
     * invalid module do they pass the end of the location. */
    uint32_t component, component_count;
    uint32_t index; /* the Index decoration of a fragment output */
    uint32_t flags;
} InterfaceSlot;

typedef VEC(InterfaceSlot) SlotVec;

/* Whether the variable has an outer array, over vertices or primitives, that takes no locations. */
bool interface_is_arrayed(const Module *m, uint32_t model, Id variable);

/* The variable's type without that array. */
Id interface_type(const Module *m, uint32_t model, Id variable);

/* More than INTERFACE_MOST_LOCATIONS stands for any greater count. */
uint32_t interface_location_count(const Module *m, Id type);

/* Appends a variable's slots in the order of its scalars. False, with some missing, if it has too
 * many, an array of unknown length, or a type that no interface can hold. */
bool interface_add_slots(const Module *m, uint32_t model, Id variable, Arena *arena,
                         SlotVec *slots);

/* The same for each variable of an entry point's interface that is in `storage_class`. */
bool interface_slots(const Module *m, Id entry_point, uint32_t storage_class, Arena *arena,
                     SlotVec *slots);

/* A bit for each of the components that a slot takes. */
static inline uint32_t slot_component_mask(const InterfaceSlot *slot)
{
    uint64_t end = (uint64_t)slot->component + slot->component_count;
    return (uint32_t)(low_bits((uint32_t)MIN(end, LOCATION_COMPONENTS)) &
                      ~low_bits(slot->component));
}

#endif
