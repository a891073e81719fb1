/* Which parts of an Input or Output variable the code reads and writes. */
#ifndef SPVKIT_ANALYSIS_INTERFACE_USE_H
#define SPVKIT_ANALYSIS_INTERFACE_USE_H

#include "analysis/interface.h"
#include "analysis/uses.h"

typedef struct SlotRange {
    uint32_t first, end;
} SlotRange;

typedef struct InterfaceWrite {
    Id store; /* or a copy */
    SlotRange slots;
} InterfaceWrite;

typedef struct InterfaceUse {
    SlotVec slots;
    bool is_whole; /* as interface_add_slots returns it */
    bool *is_read; /* for each slot; a use that is not understood reads all that it reaches */
    VEC(InterfaceWrite) writes;
} InterfaceUse;

InterfaceUse interface_use(const Module *m, const Uses *uses, uint32_t model, Id variable,
                           Arena *arena);

/* The execution model of all the entry points that list the variable; INTERFACE_NONE if they
 * differ or none does. */
uint32_t interface_model(const Module *m, const Uses *uses, Id variable);

/* Whether transform feedback may capture it, or a member of it. */
bool interface_is_captured(const Module *m, Id variable);

#endif
