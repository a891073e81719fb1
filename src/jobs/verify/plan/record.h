/* A flat layout for the numbers of a stage's interface. They are known by location and component
 * or by built-in, so the sides may group them into variables differently. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_RECORD_H
#define SPVKIT_JOBS_VERIFY_PLAN_RECORD_H

#include "jobs/verify/plan/plan.h"

/* One number of an interface. */
typedef struct Wire {
    uint32_t built_in, location; /* as in InterfaceSlot */
    uint32_t position;           /* the component, or the index in a built-in */
    bool is_patch;
    Scalar scalar; /* in the record, where it has at least 32 bits */
    uint32_t offset;
} Wire;

struct Record {
    VEC(Wire) wires;
    uint32_t size;
};

uint32_t slot_scalar_count(const Module *m, const InterfaceSlot *slot);

/* Whether it is a user's, or a built-in that one stage hands to the next. */
bool slot_is_passed_on(const InterfaceSlot *slot);

/* Adds a wire unless its like is there. */
void record_add_wire(Plan *plan, Record *record, Wire wire);
void record_add_slot(Plan *plan, Record *record, const Module *m, const InterfaceSlot *slot);

/* The wire of a slot's scalar number `index`, or NULL. */
const Wire *record_find(const Record *record, const Module *m, const InterfaceSlot *slot,
                        uint32_t index);

/* The wire that holds the byte at `offset` of the record. */
const Wire *record_wire_at(const Record *record, uint32_t offset);

/* An output buffer of `count` records, all blank. */
Resource *plan_add_records(Plan *plan, const Record *record, uint32_t count, const char *label);

#endif
