/* A plugin that lets drivers sample textures at half precision, as mobile GPUs do faster. */
#include <spvkit/plugin.h>
#include <spvkit/spirv.h>

static void run(spk_pass *pass)
{
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            SPK_FOREACH(pass, block, id) {
                uint32_t opcode = pass->opcode(pass, id);
                if (opcode == SPK_OpImageSampleImplicitLod ||
                    opcode == SPK_OpImageSampleExplicitLod)
                    pass->decorate(pass, id, SPK_NO_MEMBER, SPK_DecorationRelaxedPrecision, NULL,
                                   0);
            }
}

SPK_PLUGIN_ENTRY(half_samples_plugin)
{
    static const spk_pass_info pass = {
        .size = sizeof pass,
        .name = "half-samples",
        .help = "Mark texture samples as RelaxedPrecision",
        .run = run,
    };
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "game", "1.0", &pass, 1};
    (void)host;
    return &plugin;
}
