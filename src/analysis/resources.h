/* A module's descriptors, and what its code does with its variables. */
#ifndef SPVKIT_ANALYSIS_RESOURCES_H
#define SPVKIT_ANALYSIS_RESOURCES_H

#include "analysis/resource_flow.h"

typedef enum DescriptorKind {
    DESCRIPTOR_SAMPLER,
    DESCRIPTOR_COMBINED_IMAGE_SAMPLER,
    DESCRIPTOR_SAMPLED_IMAGE,
    DESCRIPTOR_STORAGE_IMAGE,
    DESCRIPTOR_UNIFORM_TEXEL_BUFFER,
    DESCRIPTOR_STORAGE_TEXEL_BUFFER,
    DESCRIPTOR_UNIFORM_BUFFER,
    DESCRIPTOR_STORAGE_BUFFER,
    DESCRIPTOR_INPUT_ATTACHMENT,
    DESCRIPTOR_ACCELERATION_STRUCTURE,
    DESCRIPTOR_OTHER
} DescriptorKind;

/* The args of an OpTypeImage. */
typedef struct ImageType {
    Id sampled_type;
    uint32_t dim, depth, arrayed, multisampled, sampled, format;
} ImageType;

typedef struct Descriptor {
    Id variable;
    DescriptorKind kind;
    bool has_binding;
    uint32_t set, binding;
    uint32_t count;  /* zero for a runtime array */
    Id type;         /* of one descriptor */
    ImageType image; /* all zero unless the kind has one */
} Descriptor;

/* False if the instruction is no variable that a descriptor backs. */
bool descriptor_view(const Module *m, Id variable, Descriptor *descriptor);

/* Vulkan's name for it in lower case, as in "storage_buffer". */
const char *descriptor_kind_name(DescriptorKind kind);

typedef enum Access {
    ACCESS_NAMED = 1 << 0, /* what Vulkan calls static use */
    ACCESS_READ = 1 << 1,
    ACCESS_WRITE = 1 << 2,
    ACCESS_ATOMIC = 1 << 3,
    ACCESS_COMPARE = 1 << 4,       /* an image or sampler in a depth comparison */
    ACCESS_SAMPLE_INTEGER = 1 << 5 /* and in sampling that cannot be filtered */
} Access;

/* The functions that an entry point runs; for zero, all that have a body. */
IdVec functions_of_entry_point(const Module *m, Id entry_point, Arena *arena);

/* The Access marks of each variable, from those functions. */
Flow access_analyze(const Module *m, Id entry_point, Arena *arena);

/* The links and marks of one function, for a flow that is yet to spread. */
void access_follow_function(Flow *flow, Id function);

typedef struct WorkgroupSize {
    uint32_t size[3]; /* with specialization constants at their defaults */
    Id constants[3];  /* zero where it is a literal */
} WorkgroupSize;

/* False if the entry point has none. */
bool workgroup_size(const Module *m, Id entry_point, WorkgroupSize *workgroup);

/* The same from its two execution modes and the constant below, each of which may be zero. */
bool workgroup_size_from(const Module *m, uint32_t model, Id literal, Id by_id, Id constant,
                         WorkgroupSize *workgroup);

/* The constant that is the WorkgroupSize built-in, which overrides any execution mode; or zero. */
Id workgroup_size_constant(const Module *m);

#endif
