/* An entry point's inputs and outputs. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_SIGNATURE_H
#define SPVKIT_JOBS_DXIL_LOWER_SIGNATURE_H

#include "jobs/dxil/lower/translator.h"

/* Where a signature element lives. */
typedef struct Port {
    const DxilElement *element;
    StorageClass storage;
    bool is_built_in, is_per_patch, is_per_primitive, is_per_vertex, is_evaluated;
    BuiltIn built_in;
    uint32_t location;
    uint32_t
        vertices; /* the length of the array over vertices or primitives; zero if there is none */

    /* Some built-ins are arrays of numbers. Clip and cull distances hold several elements each. */
    struct Port *owner; /* has the variable; may be the port itself */
    uint32_t first_number, number_count;

    /* If the rows' locations are not adjacent, each has a port, and this one has no variable. */
    struct Port *rows;

    Id variable;
} Port;

/* Stores to one row of an output, held back so that they can become one. */
typedef struct PendingStores {
    Port *port;
    Id vertex, row;
    Id values[4];
} PendingStores;

struct Interface {
    const DxilEntry *entry;
    Port *ports[DXIL_SIGNATURE_KINDS];
    IdVec variables; /* those that matter even if no code uses them */
    PendingStores pending;
    bool shades_each_sample;
    Id primitive_indices;         /* of a mesh shader */
    Id task_counts, task_payload; /* of an amplification shader, after DispatchMesh */
};

/* Makes it the translator's, whose stage must be set. */
void dx_make_interface(Translator *t, const DxilEntry *entry);

/* That of the current function, which must belong to an entry point. */
Interface *dx_interface(const Translator *t);

Id dx_port_variable(Translator *t, Port *port);

/* locations.c */

void dx_assign_locations(Translator *t, Interface *interface);

/* Such as TEXCOORD1. */
const char *dx_semantic_text(const Translator *t, const Port *port);

/* op_signature.c */

void dx_flush_outputs(Translator *t);

/* What a hull shader does that has no function for its control points. */
void dx_pass_control_point_through(Translator *t);

#endif
