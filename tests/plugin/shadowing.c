/* A plugin from another release: its names are taken now, and its places may be gone. */
#include <spvkit/plugin.h>

static void announce(spk_pass *pass)
{
    pass->report(pass, SPK_REPORT_NOTE, 0, "the plugin ran");
}

#define PASS(flag, where)                                                                          \
    {                                                                                              \
        .size = sizeof(spk_pass_info), .name = (flag), .place = (where), .run = announce           \
    }

SPK_PLUGIN_ENTRY(shadowing_plugin)
{
    /* clang-format off */
    static const spk_pass_info passes[] = {
        PASS("simplify", NULL),
        PASS("ccp", NULL),
        PASS("stats", NULL),
        PASS("point", NULL),
        PASS("werror", NULL),
        PASS("spec", NULL),
        PASS("after-vectorize", "after:vectorize"),
        PASS("before-vectorize", "before:vectorize"),
        PASS("after-ninth-inline", "after:inline:9"),
        PASS("before-unknown", "before:no-such-pass"),
        PASS("at-unknown", "no-such-point"),
        PASS("at-ssa", "after-ssa"),
    };
    /* clang-format on */
    static const spk_plugin plugin = {
        sizeof plugin, SPK_PLUGIN_ABI, "shadowing", NULL, passes, sizeof passes / sizeof *passes};
    (void)host;
    return &plugin;
}
