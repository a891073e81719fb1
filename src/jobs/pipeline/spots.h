/* Places in uniform and push constant blocks, by byte offset. That is all that two stages'
 * declarations of one block need have in common. */
#ifndef SPVKIT_JOBS_PIPELINE_SPOTS_H
#define SPVKIT_JOBS_PIPELINE_SPOTS_H

#include "analysis/layout.h"

/* The structs of one module, each of which is looked into once. */
typedef struct Atlas {
    Ruler ruler;
    IndexMap places; /* from a struct to its place in `structs`, plus one */
    VEC(struct StructSpots) structs;
} Atlas;

static inline Atlas atlas_make(const Module *m, Arena *arena)
{
    return (Atlas){{m, .arena = arena}, .places = {.arena = arena}};
}

typedef struct Spot {
    const Module *m;
    Atlas *atlas;
    Id type;
    uint64_t offset;
    MemberLayout member;
    bool is_relaxed;
} Spot;

typedef struct ByteRange {
    uint64_t begin, end;
} ByteRange;

/* Where a pointer leads that pointer_is_in_bounds accepts. */
Spot spot_of_pointer(Atlas *atlas, Id pointer);

/* Goes to an element or member. */
void spot_step(Spot *spot, uint32_t index);

/* The element or member that would hold a byte of the block. It may be one that is not there. */
uint64_t spot_index_toward(const Spot *spot, uint64_t offset);

/* From its first scalar to the end of its last. */
ByteRange spot_bytes(Spot spot);

/* The push constants that an entry point is sure to need. A pipeline's layout gives a stage one
 * range, which need cover no more. It is empty if `begin` is not below `end`. */
ByteRange pushed_bytes(Atlas *atlas, Id entry_point);

#endif
