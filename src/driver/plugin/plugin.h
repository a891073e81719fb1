/* Taking in plugins, and running their passes. spvkit/plugin.h is their side of it. */
#ifndef SPVKIT_DRIVER_PLUGIN_PLUGIN_H
#define SPVKIT_DRIVER_PLUGIN_PLUGIN_H

#include "driver/plugin/services.h"
#include "os/library.h"
#include "passes/pass.h"
#include "spvkit/optimize.h"
#include "spvkit/plugin.h"

/* One pass of a checked descriptor. */
typedef struct PluginPass {
    const spk_plugin *plugin;
    const spk_pass_info *info;
} PluginPass;

/* The built-in passes that are written against the public header alone. */
const spk_plugin *builtin_plugin(const spk_host *host);

/* Opens a library and finds its entry function, or fails the job. The caller closes it. */
Library *plugin_open(Context *context, const char *path, spk_plugin_getter *entry);

/* Calls the entry function, and fails the job unless its descriptor is one that we can use. */
const spk_plugin *plugin_describe(Context *context, spk_plugin_getter entry);

/* The array's stride is the size that the plugin was built with. */
static inline const spk_pass_info *plugin_pass_info(const spk_plugin *plugin, size_t index)
{
    return (const void *)((const char *)plugin->passes + index * plugin->passes->size);
}

/* What a plugin's pass takes: "NAME,NAME=VALUE". */
extern const ValueType plugin_options_value;

/* Fails the job unless the pass declares each of the options. */
void plugin_check_options(Context *context, const spk_pass_info *info, const Value *options);

/* The value of one of them, "" if it has none, or NULL if it is not there. */
const char *plugin_find_option(const Value *options, const char *name);

/* Leaves a module that is valid, or fails the job once the plugin's frames are gone. */
Changes plugin_run(Pass *pass, const PluginPass *plugin, PluginServices *services);

#endif
