/* The stages that a partial pipeline lacks. Those in front read what they hand on from a buffer,
 * and those behind write down what they are handed. Each is made for one side's neighbour. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_SUPPLY_H
#define SPVKIT_JOBS_VERIFY_PLAN_SUPPLY_H

#include "jobs/verify/plan/record.h"

/* A storage buffer of records. */
typedef struct Table {
    const Record *record;
    const Resource *buffer;
    uint32_t binding;
    uint32_t patch_size; /* a patch's own numbers are in the record of its first vertex */
} Table;

enum {
    PAINTED_PAGE_SIZE = MAX_ATTACHMENTS * 16,
    MOST_PATCH_VERTICES = 32,
    LARGEST_PAYLOAD = 1 << 16
};

/* `kind` is KIND_VERTEX or KIND_CONTROL. With no `consumer` the stage does nothing. */
Stage *supply_feeder(Plan *plan, StageKind kind, const Stage *consumer, const Table *table);

/* An evaluation shader that stores each patch of a control shader. */
Stage *supply_patch_recorder(Plan *plan, const Stage *control, const Table *table);

/* A fragment shader that writes the bits of a record to colour attachments, FragCoord first. If
 * they cannot hold it, columns of pixels take turns to show a page of it. */
Stage *supply_painter(Plan *plan, const Stage *producer, const Record *record);

static inline uint32_t painted_pages(const Record *record)
{
    return (record->size + PAINTED_PAGE_SIZE - 1) / PAINTED_PAGE_SIZE;
}

/* In graphics.c: where in its record lies what the painter put at an offset of an attachment. */
uint32_t painted_offset(const Plan *plan, const Resource *image, uint32_t offset);

/* The task payload that a stage uses, or zero. */
Id stage_payload(const Stage *stage);

/* A task shader for a mesh shader or the reverse. Both claim the cells of `table->buffer`. */
Stage *supply_payload_stage(Plan *plan, const Stage *neighbour, const Table *table);

/* In feedback.c. Captures the vertices of the last stage, if transform feedback can. */
bool plan_capture_vertices(Plan *plan, StageKind last);

/* Also there. Gives buffers to the transform feedback that the last stage itself declares. */
void plan_declared_feedback(Plan *plan, StageKind last);

#endif
