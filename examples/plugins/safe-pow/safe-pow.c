/* Makes pow(x, y) into pow(abs(x), y). For a negative x the result is undefined, and drivers
 * differ: some give NaN, which spreads over the picture. */
#include <spvkit/plugin.h>
#include <spvkit/spirv.h>

enum {
    BASE_OPERAND = 2 /* it follows the instruction set and the instruction's number */
};

static void protect(spk_pass *pass, spk_id power)
{
    spk_id base = pass->operand(pass, power, BASE_OPERAND);
    if (pass->glsl_opcode(pass, base) == SPK_GlslFAbs)
        return;
    spk_id magnitude =
        pass->build_glsl(pass, power, SPK_GlslFAbs, pass->type(pass, base), SPK_WORDS(base));
    if (pass->decoration(pass, power, SPK_NO_MEMBER, SPK_DecorationRelaxedPrecision, NULL))
        pass->decorate(pass, magnitude, SPK_NO_MEMBER, SPK_DecorationRelaxedPrecision, NULL, 0);
    pass->set_operand(pass, power, BASE_OPERAND, magnitude);
}

static void run(spk_pass *pass)
{
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            SPK_FOREACH(pass, block, id)
                if (pass->glsl_opcode(pass, id) == SPK_GlslPow)
                    protect(pass, id);
}

SPK_PLUGIN_ENTRY(safe_pow_plugin)
{
    static const spk_pass_info pass = {
        .size = sizeof pass,
        .name = "safe-pow",
        .help = "Make pow(x, y) into pow(abs(x), y)",
        .run = run,
    };
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "safe-pow", "1.0", &pass, 1};
    (void)host;
    return &plugin;
}
