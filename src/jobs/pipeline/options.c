/* An option that the stages give nothing to act on is a mistake: a stage was forgotten, or the
 * option was meant for another pipeline. One that merely finds nothing to change is not. */
#include "jobs/pipeline/pipeline.h"

static void object(const Pipeline *p, const char *message)
{
    if (!(p->options->flags & SPK_PIPELINE_ONE_OF_MANY))
        fail(p->context, SPK_INVALID_ARGUMENT, "%s", message);
    report(p->context, SPK_WARNING, "%s", message);
}

static void expect(const Pipeline *p, uint32_t flag, bool holds, const char *option,
                   const char *reason)
{
    if (!holds && p->options->flags & flag & p->options->required_flags)
        object(p, arena_printf(&p->context->arena, "'%s' has no effect: %s", option, reason));
}

static void expect_defaults_to_apply(const Pipeline *p, const Usages *before)
{
    const spk_pipeline_options *options = p->options;
    if (!(options->required_flags & SPK_PIPELINE_KNOWN_VERTEX_INPUTS))
        return;
    for (size_t i = 0; i < options->vertex_default_count; i++) {
        uint32_t location = options->vertex_defaults[i].location;
        const char *reason = !(options->flags & SPK_PIPELINE_KNOWN_VERTEX_INPUTS)
                                 ? "without --vertex-inputs every attribute is supplied"
                             : pipeline_supplies_attribute(options, location)
                                 ? "--vertex-inputs says that it is supplied"
                             : !pipeline_declared_attribute(p, before, location)
                                 ? "the vertex stage has no attribute there"
                                 : NULL;
        if (reason)
            object(p, arena_printf(&p->context->arena,
                                   "'--vertex-default' has no effect on location %u: %s", location,
                                   reason));
    }
}

void pipeline_check_options(const Pipeline *p, const Usages *before)
{
    const Stage *first = p->stages, *last = p->stages + p->stage_count - 1;
    bool has_boundary = false, has_colors = last->model == ExecutionModelFragment;
    for (const Stage *stage = first; stage < last; stage++)
        has_boundary |= stage_feeds(stage, stage + 1);

    const char *no_boundary = "no stage passes variables to another that is given";
    expect(p, SPK_PIPELINE_KEEP_LOCATIONS, has_boundary, "--keep-locations", no_boundary);
    expect(p, SPK_PIPELINE_MOVE_UNIFORMS, has_boundary, "--move-uniforms", no_boundary);
    expect(p, SPK_PIPELINE_FILL_MISSING, has_boundary, "--fill-missing", no_boundary);
    expect(p, SPK_PIPELINE_EXACT, has_boundary, "--exact", no_boundary);

    const char *no_colors = "no fragment stage is given";
    expect(p, SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS, has_colors, "--color-attachments", no_colors);
    expect(p, SPK_PIPELINE_NO_ALPHA_TO_COVERAGE, has_colors, "--no-alpha-to-coverage", no_colors);
    expect(p, SPK_PIPELINE_NO_ALPHA_TO_COVERAGE,
           p->options->flags & SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS, "--no-alpha-to-coverage",
           "without --color-attachments every color stays");

    expect(p, SPK_PIPELINE_NO_FRAGMENT, pipeline_may_end_without_fragment(p), "--no-fragment",
           has_colors ? "a fragment stage is given"
                      : "the last stage given needs another after it");
    expect(p, SPK_PIPELINE_KNOWN_VERTEX_INPUTS, first->model == ExecutionModelVertex,
           "--vertex-inputs", "no vertex stage is given");
    expect_defaults_to_apply(p, before);
}
