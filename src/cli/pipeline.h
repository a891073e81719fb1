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
    ModuleFormat format;
} PipelineRequest;

/* The options that describe a pipeline, and so may stand in a manifest. */
extern const Option pipeline_request_options[];

/* Makes it from the arguments and inputs, or reports why they make none and returns false. */
bool pipeline_request_make(Cli *cli, PipelineRequest *request);

const char *pipeline_output_path(Arena *arena, const PipelineRequest *request, uint32_t input);

Output pipeline_output(Arena *arena, const PipelineRequest *request, uint32_t input,
                       const spk_buffer *module);

/* Reads the inputs and runs spk_pipeline_check. */
ExitStatus pipeline_request_check(spk_context *context, Log *log, const PipelineRequest *request);

ExitStatus pipeline_run_manifest(Cli *cli);

#endif
