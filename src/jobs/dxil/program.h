/* What DXIL's metadata says about a module: entry points, signatures and resources. The
 * enumerations have DXIL's own numbers. */
#ifndef SPVKIT_JOBS_DXIL_PROGRAM_H
#define SPVKIT_JOBS_DXIL_PROGRAM_H

#include "jobs/dxil/llvm/llvm.h"

typedef enum DxilStage {
    DXIL_PIXEL,
    DXIL_VERTEX,
    DXIL_GEOMETRY,
    DXIL_HULL,
    DXIL_DOMAIN,
    DXIL_COMPUTE,
    DXIL_LIBRARY,
    DXIL_RAY_GENERATION,
    DXIL_INTERSECTION,
    DXIL_ANY_HIT,
    DXIL_CLOSEST_HIT,
    DXIL_MISS,
    DXIL_CALLABLE,
    DXIL_MESH,
    DXIL_AMPLIFICATION,
    DXIL_NODE
} DxilStage;

typedef enum DxilSemantic {
    SV_NONE,
    SV_VERTEX_ID,
    SV_INSTANCE_ID,
    SV_POSITION,
    SV_RENDER_TARGET_ARRAY_INDEX,
    SV_VIEWPORT_ARRAY_INDEX,
    SV_CLIP_DISTANCE,
    SV_CULL_DISTANCE,
    SV_OUTPUT_CONTROL_POINT_ID,
    SV_DOMAIN_LOCATION,
    SV_PRIMITIVE_ID,
    SV_GS_INSTANCE_ID,
    SV_SAMPLE_INDEX,
    SV_IS_FRONT_FACE,
    SV_COVERAGE,
    SV_INNER_COVERAGE,
    SV_TARGET,
    SV_DEPTH,
    SV_DEPTH_LESS_EQUAL,
    SV_DEPTH_GREATER_EQUAL,
    SV_STENCIL_REF,
    SV_DISPATCH_THREAD_ID,
    SV_GROUP_ID,
    SV_GROUP_INDEX,
    SV_GROUP_THREAD_ID,
    SV_TESS_FACTOR,
    SV_INSIDE_TESS_FACTOR,
    SV_VIEW_ID,
    SV_BARYCENTRICS,
    SV_SHADING_RATE,
    SV_CULL_PRIMITIVE,
    SV_COUNT
} DxilSemantic;

typedef enum DxilInterpolation {
    DXIL_INTERPOLATION_UNDEFINED,
    DXIL_CONSTANT,
    DXIL_LINEAR,
    DXIL_CENTROID,
    DXIL_NO_PERSPECTIVE,
    DXIL_NO_PERSPECTIVE_CENTROID,
    DXIL_SAMPLE,
    DXIL_NO_PERSPECTIVE_SAMPLE
} DxilInterpolation;

/* The type of a signature element or texel. A bool counts as 32 unsigned bits. */
typedef struct DxilComponent {
    uint8_t width;
    bool is_float, is_signed;
} DxilComponent;

typedef struct DxilElement {
    const char *name;
    DxilSemantic semantic;
    const uint32_t *semantic_indices; /* one for each row */
    DxilComponent component;
    DxilInterpolation interpolation;
    uint32_t rows, columns, stream;
} DxilElement;

typedef enum DxilSignatureKind {
    DXIL_INPUTS,
    DXIL_OUTPUTS,
    DXIL_PATCH_OR_PRIMITIVE,
    DXIL_SIGNATURE_KINDS
} DxilSignatureKind;

typedef struct DxilSignature {
    DxilElement *elements;
    uint32_t count;
} DxilSignature;

typedef struct DxilEntry {
    const char *name;
    DxilStage stage;
    const LlvmFunction *function; /* NULL for a hull shader that passes control points through */
    const LlvmFunction *patch_function;
    DxilSignature signatures[DXIL_SIGNATURE_KINDS];
    bool has_early_tests;
    uint32_t group_size[3];
    uint32_t least_wave_size, most_wave_size; /* zero if any will do */
    uint32_t input_vertices, output_vertices, output_primitives, instances;
    uint32_t output_topology, stream_mask, domain, partitioning;
} DxilEntry;

typedef enum DxilClass {
    DXIL_SRV,
    DXIL_UAV,
    DXIL_CBV,
    DXIL_SAMPLERS,
    DXIL_CLASSES
} DxilClass;

typedef enum DxilShape {
    DXIL_NO_SHAPE,
    DXIL_TEXTURE_1D,
    DXIL_TEXTURE_2D,
    DXIL_TEXTURE_2D_MS,
    DXIL_TEXTURE_3D,
    DXIL_TEXTURE_CUBE,
    DXIL_TEXTURE_1D_ARRAY,
    DXIL_TEXTURE_2D_ARRAY,
    DXIL_TEXTURE_2D_MS_ARRAY,
    DXIL_TEXTURE_CUBE_ARRAY,
    DXIL_TYPED_BUFFER,
    DXIL_RAW_BUFFER,
    DXIL_STRUCTURED_BUFFER,
    DXIL_CONSTANT_BUFFER,
    DXIL_SAMPLER,
    DXIL_TEXTURE_BUFFER,
    DXIL_ACCELERATION_STRUCTURE,
    DXIL_FEEDBACK_TEXTURE,
    DXIL_FEEDBACK_TEXTURE_ARRAY
} DxilShape;

#define DXIL_UNBOUNDED UINT32_MAX /* as a count; as a register, none is assigned yet */

typedef struct DxilResource {
    const char *name; /* may be empty */
    DxilClass resource_class;
    DxilShape shape;
    uint32_t id, space, first_register, count;
    bool is_array, is_coherent, is_ordered, has_counter;
    const LlvmValue *global; /* what a library's code calls it, or NULL */
    const LlvmType *type;    /* the HLSL class, whose first member is an element; or NULL */
    DxilComponent component;
    uint32_t component_count;
    uint32_t size; /* of a structured buffer's element or a constant buffer, in bytes */
} DxilResource;

typedef struct DxilProgram {
    Context *context;
    const LlvmModule *module;
    const LlvmModule *reflection; /* the one that has names and annotations; may be `module` */
    uint32_t hash;                /* of a library's bitcode */
    bool is_library, has_native_16_bits;
    VEC(DxilEntry) entries;
    VEC(DxilResource) resources;
} DxilProgram;

const DxilProgram *dxil_read_program(Context *context, Arena *arena, const void *data, size_t size);

/* Describes a resource by the second argument of AnnotateHandle. */
DxilResource dxil_annotated_resource(const DxilProgram *program, const LlvmValue *properties);

/* A number in a constant struct, or zero. */
uint32_t dxil_constant_member(const LlvmValue *constant, uint32_t index);

/* The number that is an operand of a node, or zero. */
uint32_t dxil_number(const LlvmModule *module, const LlvmMetadata *node, uint32_t index);

/* The value of a tag in a list of tags and values, or an empty node. */
const LlvmMetadata *dxil_tagged(const LlvmModule *module, const LlvmMetadata *list, uint32_t tag);

DxilComponent dxil_component(uint32_t component_type);

#endif
