/* Following values scalar by scalar. */
#ifndef SPVKIT_JOBS_PIPELINE_ORIGINS_H
#define SPVKIT_JOBS_PIPELINE_ORIGINS_H

#include "jobs/pipeline/stage.h"

enum {
    MOST_FOLLOWED = 64 /* scalars of one value */
};

/* How many scalars a value has; zero if it is no plain data, or too large to follow. */
static inline uint32_t origins_in(Stage *stage, Id value)
{
    uint32_t count = part_size(stage, ir_type_of(stage->m, value));
    return count <= MOST_FOLLOWED ? count : 0;
}

/* A word for each such scalar, zero unless set. Starts as `(OriginMap){stage}`. */
typedef struct OriginMap {
    Stage *stage;
    IndexMap firsts; /* from a value into `words`, plus one */
    WordVec words;
} OriginMap;

static inline uint32_t origin_map_get(const OriginMap *map, Origin origin)
{
    uint32_t first = map_get(&map->firsts, origin.value);
    return first ? map->words.data[first - 1 + origin.scalar] : 0;
}

/* Does nothing for a value that is not followed. */
void origin_map_set(OriginMap *map, Origin origin, uint32_t word);

/* The scalars that one scalar of an instruction on numbers is computed from, in the order of its
 * operands: one of each if it works by lane, and else all. Zero for any other instruction. */
uint32_t origin_operands(Stage *stage, Origin origin, Origin operands[MOST_FOLLOWED]);

/* Whether origin_trace looks through this instruction. */
bool origin_passes_through(const Inst *inst);

/* The value of a scalar that is a constant 32-bit float; false for any other. */
bool origin_float(Stage *stage, Origin origin, double *value);

Id origin_extract(Stage *stage, Builder *b, Origin origin);

#endif
