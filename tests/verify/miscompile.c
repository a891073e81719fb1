/* A plugin whose output is valid and wrong: it turns each integer product into a sum. */
#include <spvkit/plugin.h>

enum {
    OpIAdd = 128,
    OpIMul = 132
};

static void make_sum(spk_pass *pass, spk_id id)
{
    spk_id left = pass->operand(pass, id, 0), right = pass->operand(pass, id, 1);
    pass->rewrite(pass, id, OpIAdd, pass->type(pass, id), SPK_WORDS(left, right));
}

static void run(spk_pass *pass)
{
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            SPK_FOREACH(pass, block, id)
                if (pass->opcode(pass, id) == OpIMul)
                    make_sum(pass, id);
}

SPK_PLUGIN_ENTRY(miscompile_plugin)
{
    static const spk_pass_info pass = {.size = sizeof pass,
                                       .name = "miscompile",
                                       .help = "Add instead of multiplying",
                                       .run = run};
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "miscompile", "1.0", &pass, 1};
    (void)host;
    return &plugin;
}
