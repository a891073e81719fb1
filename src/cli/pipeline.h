/* What the two forms of `pipeline` share. */
#ifndef SPVKIT_CLI_PIPELINE_H
#define SPVKIT_CLI_PIPELINE_H

#include "cli/frame.h"

enum {
    PIPELINE_MOST_INPUTS = 5
};

/* One pipeline, as the command line or a line of a manifest describes it. */
typedef struct PipelineRequest {
    const char *origin; /* "FILE:LINE", or NULL for the command line */
    StringVec inputs;
    const char *out_dir;
    spk_pipeline_options options;
    uint32_t shared_flags; /* meant for many pipelines, so that they need not suit this one */
    StringVec entry_points, specializations;
    VEC(spk_vertex_default) vertex_defaults;
} PipelineRequest;

/* The options that describe a pipeline, and so may stand in a manifest; NULL for any other. */
const Option *pipeline_request_option(const char *name, size_t length);

/* Reports a bad value and returns false. */
bool pipeline_request_set(Cli *cli, PipelineRequest *request, const Option *option,
                          const char *value);

/* Checks that each input has an output name of its own, and completes the options. */
bool pipeline_request_finish(Cli *cli, PipelineRequest *request);

const char *pipeline_output_path(Arena *arena, const PipelineRequest *request, uint32_t input);

/* Reads the inputs and runs spk_pipeline_check. */
ExitStatus pipeline_request_check(spk_context *context, Log *log, const PipelineRequest *request);

/* `common` has the options of the command line, which each line adds to. */
ExitStatus pipeline_run_manifest(Cli *cli, const PipelineRequest *common);

#endif
