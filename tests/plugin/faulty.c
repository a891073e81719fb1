/* A plugin with the fault that FAULT names. */
#include <spvkit/plugin.h>

#define PASSES 1
#define NO_ENTRY 2
#define NEWER_ABI 3
#define DECLINES 4
#define BAD_NAME 5
#define CLASHES_WITH_OPTION 6

enum {
    OpReturnValue = 254,
    OpTypeBool = 20
};

static spk_id last_instruction(spk_pass *pass)
{
    return pass->last(pass, pass->last(pass, pass->first(pass, SPK_FUNCTIONS)));
}

static void return_a_value(spk_pass *pass)
{
    spk_id value = pass->constant(pass, pass->declare(pass, OpTypeBool, 0, NULL, 0), 1);
    pass->rewrite(pass, last_instruction(pass), OpReturnValue, 0, &value, 1);
}

static void use_a_stale_handle(spk_pass *pass)
{
    spk_id id = last_instruction(pass);
    pass->erase(pass, id);
    pass->opcode(pass, id);
}

static void say(spk_pass *pass)
{
    const char *text = pass->option(pass, "text");
    uint32_t level = pass->option(pass, "error") ? SPK_REPORT_ERROR : SPK_REPORT_NOTE;
    pass->report(pass, level, 0, "%s", text ? text : "hello");
}

#if FAULT == NO_ENTRY
SPK_PLUGIN_EXPORT const spk_plugin *misspelt_entry(const spk_host *host)
#else
SPK_PLUGIN_ENTRY(faulty_plugin)
#endif
{
    static const spk_option options[] = {
        {"text", "TEXT", "What to say"}, {"error", NULL, NULL}, {0}};
    static const spk_pass_info passes[] = {
        {.size = sizeof *passes, .name = "return-a-value", .run = return_a_value},
        {.size = sizeof *passes, .name = "use-a-stale-handle", .run = use_a_stale_handle},
        {.size = sizeof *passes,
         .name = FAULT == BAD_NAME              ? "say@end"
                 : FAULT == CLASHES_WITH_OPTION ? "plugin"
                                                : "say",
         .run = say,
         .options = options},
    };
    static const spk_plugin plugin = {
        sizeof plugin, FAULT == NEWER_ABI ? 1000 : SPK_PLUGIN_ABI, "faulty", NULL, passes, 3};
    return FAULT == DECLINES || host->abi < SPK_PLUGIN_ABI ? NULL : &plugin;
}
