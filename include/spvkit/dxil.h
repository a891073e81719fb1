/* Translating compiled Direct3D 12 shaders. docs/dxil.md has the rules. Every other job also takes
 * DXIL as an input, and translates it with the default options. */
#ifndef SPVKIT_DXIL_H
#define SPVKIT_DXIL_H

#include "optimize.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SPK_DXIL_NO_D3D_GUARDS = 1 << 0, /* leave undefined what only Direct3D defines */
    SPK_DXIL_INVERT_Y = 1 << 1,
    SPK_DXIL_POSITION_W = 1 << 2,     /* SV_Position.w in a pixel shader is 1 / FragCoord.w */
    SPK_DXIL_BASE_VERTEX = 1 << 3,    /* SV_VertexID leaves out the draw's base */
    SPK_DXIL_BASE_INSTANCE = 1 << 4,  /* SV_InstanceID leaves out the draw's base */
    SPK_DXIL_SORT_LOCATIONS = 1 << 5, /* by semantic, in every stage */
    SPK_DXIL_UNKNOWN_IMAGE_FORMATS = 1 << 6,
    SPK_DXIL_MAXIMAL_RECONVERGENCE = 1 << 7,

    /* Departs from Direct3D where dxc -spirv does. Without it, POSITION_W, BASE_VERTEX,
     * BASE_INSTANCE and UNKNOWN_IMAGE_FORMATS always hold. */
    SPK_DXIL_DXC_DEFAULTS = 1 << 8
};

typedef enum spk_dxil_role {
    SPK_DXIL_REGISTER = 0,    /* a resource that has a register */
    SPK_DXIL_NO_REGISTER = 1, /* a library's resource that has none */
    SPK_DXIL_GLOBALS = 2,     /* the constant buffer $Globals */
    SPK_DXIL_COUNTER = 3,     /* the counter of the buffer described */
    SPK_DXIL_RESOURCE_HEAP = 4,
    SPK_DXIL_SAMPLER_HEAP = 5,
    SPK_DXIL_COUNTER_HEAP = 6
} spk_dxil_role;

/* Valid during the callback only. Releases add fields at the end; see spk_dxil_binding_size. */
typedef struct spk_dxil_binding {
    spk_dxil_role role;
    const char *name;   /* empty if it was stripped */
    char register_type; /* 'b', 't', 's' or 'u' */
    uint32_t register_index, space;
    uint32_t count; /* of descriptors; UINT32_MAX if it is unbounded */

    /* These hold the defaults, and the callback may change them. */
    uint32_t set, binding;
    uint32_t image_format; /* of a storage image or texel buffer, as SPIR-V numbers it */
} spk_dxil_binding;

/* The size of spk_dxil_binding in the library that is running, which may be older than this header.
 * A field may be read or changed if its offset is less. */
SPK_API size_t spk_dxil_binding_size(void);

/* Is called once for each binding. Those with registers come first; the default for the others is
 * the lowest binding that is still free. */
typedef void (*spk_dxil_binding_callback)(void *user, spk_dxil_binding *binding);

typedef struct spk_dxil_options {
    size_t size;                     /* sizeof(spk_dxil_options) */
    uint32_t flags;                  /* SPK_DXIL_* */
    const spk_recipe *recipe;        /* runs on the result; may be NULL */
    spk_dxil_binding_callback remap; /* a binding of UINT32_MAX fails the job */
    void *remap_user;
} spk_dxil_options;

/* `input` is a DXIL container or its bitcode. `options` may be NULL. */
SPK_API spk_status spk_translate_dxil(spk_context *context, const spk_dxil_options *options,
                                      const spk_input *input, spk_buffer *output);

#ifdef __cplusplus
}
#endif

#endif
