/* What a module asks of the program that uses it. docs/reflect.md explains each field. */
#ifndef SPVKIT_REFLECT_H
#define SPVKIT_REFLECT_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The library makes the structures of this header, and releases add fields at their ends. That is
 * why lists hold pointers. A field that is added says from which revision on it is there.
 *
 * Enumerants have SPIR-V's numbers, unless Vulkan's are named. Sizes and offsets are in bytes. A
 * name is NULL if the module gives none. */
#define SPK_REFLECTION_REVISION 1

/* In place of a number that the module does not give. */
#define SPK_ABSENT 0xFFFFFFFFu

typedef struct spk_type spk_type;

typedef struct spk_member {
    const char *name;
    const spk_type *type;
    uint32_t offset, size;  /* SPK_ABSENT and zero unless the struct is laid out */
    uint32_t matrix_stride; /* zero unless it is a laid-out matrix, or an array of those */
    int is_row_major;
} spk_member;

typedef struct spk_struct {
    const char *name;
    const spk_member *const *members;
    size_t member_count;
    uint32_t index; /* among the reflection's structs */
    uint32_t size;  /* zero unless it is laid out */
} spk_struct;

typedef struct spk_dimension {
    uint32_t length; /* zero for a runtime array */
    uint32_t stride; /* zero unless it is laid out */
    int is_specialized;
    uint32_t spec_id; /* SPK_ABSENT also for a length that is computed from others */
} spk_dimension;

typedef enum spk_type_kind {
    SPK_TYPE_OTHER = 0, /* floats with an encoding too */
    SPK_TYPE_VOID = 1,
    SPK_TYPE_BOOL = 2,
    SPK_TYPE_INT = 3,
    SPK_TYPE_UINT = 4,
    SPK_TYPE_FLOAT = 5,
    SPK_TYPE_STRUCT = 6,
    SPK_TYPE_POINTER = 7,
    SPK_TYPE_IMAGE = 8,
    SPK_TYPE_SAMPLER = 9,
    SPK_TYPE_SAMPLED_IMAGE = 10,
    SPK_TYPE_ACCELERATION_STRUCTURE = 11
} spk_type_kind;

/* The first three fields tell of what is innermost, below any arrays, matrix and vector. */
struct spk_type {
    const char *name; /* such as "float32" */
    spk_type_kind kind;
    uint32_t width;      /* of a number, in bits */
    uint32_t components; /* of a vector, or of a matrix's column; else zero */
    uint32_t columns;    /* of a matrix; else zero */
    const spk_struct *structure;
    const spk_type *pointee;                /* NULL for an untyped pointer, and after eight */
    const spk_dimension *const *dimensions; /* outermost first */
    size_t dimension_count;
    uint32_t storage_class; /* of a pointer; else SPK_ABSENT */
};

/* The decorations of an input or output. */
enum {
    SPK_VARYING_FLAT = 1 << 0,
    SPK_VARYING_NO_PERSPECTIVE = 1 << 1,
    SPK_VARYING_CENTROID = 1 << 2,
    SPK_VARYING_SAMPLE = 1 << 3,
    SPK_VARYING_PER_VERTEX = 1 << 4,
    SPK_VARYING_PATCH = 1 << 5,
    SPK_VARYING_PER_PRIMITIVE = 1 << 6,
    SPK_VARYING_INVARIANT = 1 << 7
};

/* An input or output variable, or a member of such a block. */
typedef struct spk_varying {
    const char *name;
    const char *block; /* the name of the block that it is a member of */
    const spk_type *type;
    uint32_t built_in, location; /* at least one is SPK_ABSENT */
    uint32_t component, location_count;
    uint32_t index;   /* 1 for the second source of blending */
    uint32_t flags;   /* SPK_VARYING_* */
    uint32_t arrayed; /* the length of the outer array that `type` leaves out, or SPK_ABSENT */
    int is_block_member;
    int is_used;
} spk_varying;

/* The numbers are those of VkDescriptorType. */
typedef enum spk_resource_kind {
    SPK_RESOURCE_SAMPLER = 0,
    SPK_RESOURCE_COMBINED_IMAGE_SAMPLER = 1,
    SPK_RESOURCE_SAMPLED_IMAGE = 2,
    SPK_RESOURCE_STORAGE_IMAGE = 3,
    SPK_RESOURCE_UNIFORM_TEXEL_BUFFER = 4,
    SPK_RESOURCE_STORAGE_TEXEL_BUFFER = 5,
    SPK_RESOURCE_UNIFORM_BUFFER = 6,
    SPK_RESOURCE_STORAGE_BUFFER = 7,
    SPK_RESOURCE_INPUT_ATTACHMENT = 10,
    SPK_RESOURCE_ACCELERATION_STRUCTURE = 1000150000,
    SPK_RESOURCE_OTHER = 0x7FFFFFFF
} spk_resource_kind;

/* What code does with a resource. */
enum {
    SPK_ACCESS_READ = 1 << 0,
    SPK_ACCESS_WRITE = 1 << 1,
    SPK_ACCESS_ATOMIC = 1 << 2,
    SPK_ACCESS_COMPARE = 1 << 3
};

typedef struct spk_image {
    const spk_type *texel;
    uint32_t dimension, format;
    int is_arrayed, is_multisampled, is_depth;
} spk_image;

/* A variable that descriptors back. */
typedef struct spk_resource {
    const char *name;
    const spk_type *type;   /* of one descriptor */
    const spk_image *image; /* NULL unless the kind has one */
    uint32_t index;         /* among the reflection's descriptors */
    uint32_t set, binding;  /* either may be SPK_ABSENT */
    spk_resource_kind kind;
    uint32_t count; /* zero for a runtime array */
    int is_count_specialized;
    uint32_t count_spec_id;          /* or SPK_ABSENT */
    uint32_t access;                 /* SPK_ACCESS_*, of all functions */
    uint32_t size;                   /* of a buffer */
    uint32_t input_attachment_index; /* or SPK_ABSENT */
} spk_resource;

typedef struct spk_resource_use {
    const spk_resource *resource;
    uint32_t access; /* SPK_ACCESS_*, of one entry point */
} spk_resource_use;

typedef struct spk_push_block {
    const char *name;
    const spk_type *type;
    uint32_t index; /* among the reflection's push constants */
    uint32_t offset, size;
} spk_push_block;

typedef struct spk_execution_mode {
    const uint64_t *operands; /* all ones for a value that is not known */
    size_t operand_count;
    uint32_t mode;
} spk_execution_mode;

typedef struct spk_entry_point {
    const char *name;
    uint32_t model; /* the execution model */
    uint32_t stage; /* its VkShaderStageFlagBits; zero if Vulkan has none */
    int has_workgroup_size;
    uint32_t workgroup_size[3];
    uint32_t workgroup_size_spec_ids[3]; /* each may be SPK_ABSENT */
    const spk_execution_mode *const *modes;
    size_t mode_count;
    const spk_varying *const *inputs;
    size_t input_count;
    const spk_varying *const *outputs;
    size_t output_count;
    const spk_resource_use *const *descriptors;
    size_t descriptor_count;
    const spk_push_block *const *push_constants;
    size_t push_constant_count;
} spk_entry_point;

typedef struct spk_spec_constant {
    const char *name;
    const spk_type *type;
    uint64_t default_bits; /* zero-extended; 0 or 1 for a bool */
    int has_default;       /* zero for a value that spvkit cannot tell */
    uint32_t id;
} spk_spec_constant;

/* What the module needs of a device beyond its capabilities. docs/dxil.md lists the names. */
typedef struct spk_requirement {
    const char *name;
    const char *entry_point; /* NULL if it is for all */
    int32_t least, most;     /* both zero if it has no range */
} spk_requirement;

/* An import or an export. */
typedef struct spk_symbol {
    const char *name;
    const spk_type *type;                /* a function's result, or a variable's pointer type */
    const spk_member *const *parameters; /* only their names and types are set */
    size_t parameter_count;
    uint32_t linkage;
    int is_function;
} spk_symbol;

typedef struct spk_reflection {
    uint32_t revision;      /* SPK_REFLECTION_REVISION of the library that made it */
    uint32_t spirv_version; /* as in a module's header */
    const uint32_t *capabilities;
    size_t capability_count;
    const char *const *extensions;
    size_t extension_count;
    const spk_entry_point *const *entry_points;
    size_t entry_point_count;
    const spk_resource *const *descriptors;
    size_t descriptor_count;
    const spk_push_block *const *push_constants;
    size_t push_constant_count;
    const spk_spec_constant *const *spec_constants;
    size_t spec_constant_count;
    const spk_symbol *const *imports;
    size_t import_count;
    const spk_symbol *const *exports;
    size_t export_count;
    const spk_struct *const *structs;
    size_t struct_count;
    const spk_requirement *const *requirements;
    size_t requirement_count;
} spk_reflection;

/* The result holds all that it points at. Any number of threads may read it, and it may outlive the
 * context and the input. It is NULL after a failure. */
SPK_API spk_status spk_reflection_create(spk_context *context, const spk_input *input,
                                         spk_reflection **reflection);
SPK_API void spk_reflection_destroy(spk_reflection *reflection);

/* The same as JSON. */
SPK_API spk_status spk_reflect(spk_context *context, const spk_input *input, spk_buffer *json);

/* Lists the input locations and built-ins that the module's entry points read, as text such as
 * "0,1,5,builtin:3". --eliminate-dead-output-stores takes it for the stage before. */
SPK_API spk_status spk_find_live_inputs(spk_context *context, const spk_input *input,
                                        spk_buffer *list);

#ifdef __cplusplus
}
#endif

#endif
