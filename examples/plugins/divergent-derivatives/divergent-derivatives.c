/* Warns of a derivative, or a sample that chooses its own level of detail, where some invocations
 * of a quad may not be running. The result is undefined there, and shows as seams or sparkles. */
#include <spvkit/plugin.h>

static void warn(spk_pass *pass, spk_id id)
{
    pass->report(pass, SPK_REPORT_WARNING, id, "a derivative is taken in divergent control flow");
    for (const spk_id *branch = pass->controlling_branches(pass, id); *branch; branch++)
        if (pass->value_divergence(pass, pass->operand(pass, *branch, 0), *branch) == SPK_DIVERGENT)
            pass->report(pass, SPK_REPORT_NOTE, *branch, "a quad may come apart here");
}

static void run(spk_pass *pass)
{
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            SPK_FOREACH(pass, block, id)
                if (pass->traits(pass, id) & SPK_TAKES_DERIVATIVES &&
                    pass->flow_divergence(pass, id) == SPK_DIVERGENT)
                    warn(pass, id);
}

SPK_PLUGIN_ENTRY(divergent_derivatives_plugin)
{
    static const spk_pass_info pass = {sizeof pass, "divergent-derivatives",
                                       "Warn of undefined derivatives", run, .place = "after-ssa"};
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "derivatives",
                                      "1.0",         &pass,          1};
    (void)host;
    return &plugin;
}
