/* Optimizing the stages of a graphics pipeline together. docs/pipeline.md says what is done. */
#ifndef SPVKIT_PIPELINE_H
#define SPVKIT_PIPELINE_H

#include "optimize.h"
#include "reflect.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SPK_PIPELINE_KEEP_LOCATIONS = 1 << 0,      /* neither narrow nor move what stays */
    SPK_PIPELINE_MOVE_UNIFORMS = 1 << 1,       /* a stage may gain a uniform binding */
    SPK_PIPELINE_FILL_MISSING = 1 << 2,        /* an input that no output matches is zero */
    SPK_PIPELINE_EXACT = 1 << 3,               /* no rounding changes, and interpolation stays */
    SPK_PIPELINE_KNOWN_VERTEX_INPUTS = 1 << 4, /* `vertex_inputs` is set */
    SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS = 1 << 5, /* `color_attachments` is set */
    SPK_PIPELINE_NO_ALPHA_TO_COVERAGE = 1 << 6,
    /* As for a line of a manifest: a required flag that has no effect is only a warning, and a
     * specialization that no stage has is not even that. */
    SPK_PIPELINE_ONE_OF_MANY = 1 << 7,
    SPK_PIPELINE_NO_FRAGMENT = 1 << 8 /* no shader follows the last that is given */
};

/* The value of an attribute that the geometry does not supply, in place of (0, 0, 0, 1). */
typedef struct spk_vertex_default {
    uint32_t location;
    double value[4];
} spk_vertex_default;

typedef struct spk_pipeline_options {
    size_t size; /* of this structure; in the other fields zero means the default */
    uint32_t flags;
    uint32_t color_attachments; /* a bit for each location that has one */
    uint64_t vertex_inputs;     /* a bit for each location that the geometry supplies */
    const spk_vertex_default *vertex_defaults;
    size_t vertex_default_count;

    /* Of a module that has any of these entry points, the other graphics ones are dropped. */
    const char *const *entry_points;
    size_t entry_point_count;

    /* What each module gets on its own, first: each "ID=VALUE", then the recipe or else -O. */
    const char *const *specializations;
    size_t specialization_count;
    const spk_recipe *recipe;

    /* A flag that the stages give nothing to act on is ignored, unless it is also set here: then it
     * is SPK_INVALID_ARGUMENT. The vertex defaults go with SPK_PIPELINE_KNOWN_VERTEX_INPUTS. */
    uint32_t required_flags;
} spk_pipeline_options;

/* Takes the modules of one pipeline in any order, and gives one output for each. They are valid
 * only together. `table` sums up the savings for a person, and `report` is JSON that lists what
 * each stage still needs. Those two and `options` may be NULL. */
SPK_API spk_status spk_pipeline(spk_context *context, const spk_input *inputs, size_t count,
                                const spk_pipeline_options *options, spk_buffer *outputs,
                                spk_buffer *table, spk_buffer *report);

/* Reports each way in which the stages, as declared, break Vulkan's rules for matching interfaces.
 * Of the options only the entry points, specializations and required flags count, and whether the
 * recipe takes raw HLSL. */
SPK_API spk_status spk_pipeline_check(spk_context *context, const spk_input *inputs, size_t count,
                                      const spk_pipeline_options *options);

/* A module that was read, validated, specialized and optimized once, for many pipelines. Any number
 * of threads may use it at once, and it may outlive the context. */
typedef struct spk_prepared spk_prepared;

/* Of the options only the specializations and the recipe count. */
SPK_API spk_status spk_pipeline_prepare(spk_context *context, const spk_input *input,
                                        const spk_pipeline_options *options,
                                        spk_prepared **prepared);
SPK_API void spk_prepared_destroy(spk_prepared *prepared);

/* The rest of spk_pipeline. */
SPK_API spk_status spk_pipeline_finish(spk_context *context, const spk_prepared *const *modules,
                                       size_t count, const spk_pipeline_options *options,
                                       spk_buffer *outputs, spk_buffer *table, spk_buffer *report);

/* The report as structures, which grow as those of reflect.h do. A mask of stages is a
 * VkShaderStageFlags. */
#define SPK_PIPELINE_REPORT_REVISION 1

typedef struct spk_stage_totals {
    uint32_t input_locations, output_locations, bindings, instructions;
} spk_stage_totals;

/* As much of a scalar or vector as lies in one location. */
typedef struct spk_slot {
    const char *name;
    const spk_type *type; /* of a scalar */
    uint32_t location;
    uint32_t component, components; /* counted in 32 bits */
    uint32_t index;                 /* 1 for the second source of blending */
    uint32_t flags;                 /* SPK_VARYING_* */
} spk_slot;

typedef struct spk_binding {
    const char *name;
    uint32_t set, binding;
    spk_resource_kind kind;
    uint32_t count; /* zero if it is unbounded */
    uint32_t stages;
} spk_binding;

typedef struct spk_set_layout {
    const spk_binding *const *bindings; /* ascending */
    size_t binding_count;
    uint32_t set;
} spk_set_layout;

typedef struct spk_push_range {
    uint32_t stages, offset, size;
} spk_push_range;

typedef struct spk_stage_report {
    const char *input_name, *entry_point;
    uint32_t model; /* the execution model */
    uint32_t stage; /* its VkShaderStageFlagBits */
    const spk_stage_totals *before, *after;
    const spk_slot *const *inputs;
    size_t input_count;
    const spk_slot *const *outputs;
    size_t output_count;
    const spk_binding *const *bindings; /* one for each variable in use */
    size_t binding_count;
    const spk_push_range *push_constants; /* the block, or NULL */

    /* Beside the input. These bindings have no names. */
    const uint32_t *removed_attributes;
    size_t removed_attribute_count;
    const spk_binding *const *removed_bindings;
    size_t removed_binding_count;
    const spk_binding *const *gained_bindings;
    size_t gained_binding_count;
    int gained_push_constants;
} spk_stage_report;

typedef struct spk_pipeline_report {
    uint32_t revision;                     /* SPK_PIPELINE_REPORT_REVISION of the library */
    const spk_stage_report *const *stages; /* in the order that they run */
    size_t stage_count;

    /* The least pipeline layout for all stages. Sets ascend, and empty ones are left out. */
    const spk_set_layout *const *set_layouts;
    size_t set_layout_count;
    const spk_push_range *const *push_ranges;
    size_t push_range_count;
} spk_pipeline_report;

/* As spk_pipeline and spk_pipeline_finish. The report holds all that it points at, and may outlive
 * the context. It is NULL after a failure. */
SPK_API spk_status spk_pipeline_with_report(spk_context *context, const spk_input *inputs,
                                            size_t count, const spk_pipeline_options *options,
                                            spk_buffer *outputs, spk_pipeline_report **report);
SPK_API spk_status spk_pipeline_finish_with_report(spk_context *context,
                                                   const spk_prepared *const *modules, size_t count,
                                                   const spk_pipeline_options *options,
                                                   spk_buffer *outputs,
                                                   spk_pipeline_report **report);
SPK_API void spk_pipeline_report_destroy(spk_pipeline_report *report);

#ifdef __cplusplus
}
#endif

#endif
