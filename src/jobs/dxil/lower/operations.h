/* The calls to dx.op.*. operations.def lists them, and op_*.c translate them by topic. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_OPERATIONS_H
#define SPVKIT_JOBS_DXIL_LOWER_OPERATIONS_H

#include "jobs/dxil/lower/translator.h"

typedef enum DxOpcode {
#define DX_OP(number, name, signature, handler, detail) Dx##name = (number),
#define DX_LACKS(number, name, feature) Dx##name = (number),
#include "jobs/dxil/lower/operations.def"
#undef DX_OP
#undef DX_LACKS
    DX_UNKNOWN_OPERATION,
    DX_NO_OPERATION
} DxOpcode;

/* The operands that a sample has after its offsets, in their order. */
enum {
    SAMPLE_COMPARE = 1 << 0,
    SAMPLE_BIAS = 1 << 1,
    SAMPLE_LEVEL = 1 << 2,
    SAMPLE_LEVEL_ZERO = 1 << 3,
    SAMPLE_GRADIENT = 1 << 4,
    SAMPLE_CLAMP = 1 << 5
};

enum {
    DX_MAX_ARGUMENTS = 20,
    DX_STATUS_MEMBER = 4, /* of what a load or sample returns */
    DX_STATUS_MAPPED = 1  /* its value if all was resident; otherwise it is zero */
};

typedef struct DxCall {
    const LlvmValue *value;
    DxOpcode opcode;
    uint32_t detail;
    LlvmValue *const *operands;      /* those after the opcode */
    uint32_t args[DX_MAX_ARGUMENTS]; /* the same, as the signature asks for them */
    uint32_t count;
    uint32_t literals;      /* a bit for each of those that is a number or a global */
    const LlvmType *number; /* the type of the first operand, or of its lanes */
    Id type;                /* of the result, or of its first member */
    uint32_t used;          /* the members that the handler must set */
    Id *members;
} DxCall;

/* DX_NO_OPERATION for any other value. */
DxOpcode dx_opcode(const LlvmValue *value);

/* Refuses a call that is not supported, or that does not fit its operation. */
void dx_check_operation(const Translator *t, const LlvmValue *call);

Id dx_translate_operation(Translator *t, const LlvmValue *value);

typedef Id DxHandler(Translator *t, DxCall *call);

/* Emits one case of an operation. `call` is its own copy. */
typedef Id DxCase(Translator *t, DxCall *call, uint32_t which, const void *user);

/* Emits the operation once for each of the selector's values, of which the first stands for any
 * other too. Gives the results to `call`, as a handler does. Derivatives must be taken before. */
Id dx_switch(Translator *t, DxCall *call, Id selector, const uint32_t *values, uint32_t count,
             DxCase *emit, const void *user);

/* Runs the handler for each resource that the call's handles may name (choices.c). */
Id dx_for_chosen_resources(Translator *t, DxCall *call, DxHandler *handler);

/* Turns a sample that takes derivatives into one that is given them. Leaves any other call. */
void dx_take_gradients(Translator *t, DxCall *call);

/* Sets each member that is used from a component of `vector`, which may also be one number. */
void dx_set_members(Translator *t, DxCall *call, Id vector, bool is_signed);

/* Selects by arguments that are a component, or a row and a column. */
Id dx_indexed_by_arguments(Translator *t, Id value, const Id *indices, uint32_t count);

/* The one variable of this storage class and type. */
Id dx_payload_variable(Translator *t, StorageClass storage, Id type);

/* Copies memory to that variable, since DXIL passes any and SPIR-V one of its own class. */
Id dx_copy_to_payload(Translator *t, StorageClass storage, const LlvmValue *pointer);

/* Emits OpTraceRayKHR, or with the slot of a hit object OpHitObjectTraceRayEXT. */
void dx_trace(Translator *t, const DxCall *call, Id hit_slot);

void dx_require_for_ray_flags(Translator *t, Id flags);

/* The ray query that is the call's first operand. */
Id dx_query_object(Translator *t, const DxCall *call);

/* A built-in input in the type that Vulkan gives it. */
Id dx_built_in_variable(Translator *t, BuiltIn built_in);

/* The type of a built-in, without any array around it. Adds the capability that it needs. */
Id dx_built_in_type(Translator *t, BuiltIn built_in);

/* Returns no value. An amplification shader launches its mesh shaders then. */
void dx_return(Translator *t);

/* Typed buffers are images to Vulkan. */
Id dx_load_texel(Translator *t, DxCall *call, const Id *coordinates, Id level_or_sample);
Id dx_store_texel(Translator *t, DxCall *call, const Id *coordinates, uint32_t first_value,
                  Id sample);
Id dx_texel_pointer(Translator *t, const LlvmValue *handle, const Id *coordinates);
Id dx_image_dimensions(Translator *t, DxCall *call);

/* A handler returns the result, or zero if there is none or it is a struct. */
#define DX_OP(number, name, signature, handler, detail)                                            \
    Id dx_op_##handler(Translator *t, DxCall *call);
#define DX_LACKS(number, name, feature)
#include "jobs/dxil/lower/operations.def"
#undef DX_OP
#undef DX_LACKS

#endif
