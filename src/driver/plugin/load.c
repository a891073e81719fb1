/* Opening a plugin, and checking its descriptor and the options that its passes are given. */
#include "base/spelling.h"
#include "driver/plugin/plugin.h"
#include "os/file.h"

/* Descriptors of the first version end with these fields; later ones may be absent. */
#define END_OF(Type, field) (offsetof(Type, field) + sizeof(((Type *)0)->field))
#define SMALLEST_PLUGIN END_OF(spk_plugin, pass_count)
#define SMALLEST_PASS_INFO END_OF(spk_pass_info, user)

Library *plugin_open(Context *context, const char *path, spk_plugin_getter *entry)
{
    FileKind kind = file_kind(&context->arena, path);
    if (kind != FILE_REGULAR)
        fail(context, SPK_INVALID_INPUT, "cannot load the plugin: %s",
             kind == FILE_MISSING ? "no such file" : "it is not a file");
    const char *error;
    Library *library = library_open_file(&context->arena, path, &error);
    if (!library)
        fail(context, SPK_INVALID_INPUT, "cannot load the plugin as a shared library: %s", error);
    *entry = (spk_plugin_getter)library_function(library, "spk_plugin_entry");
    if (*entry)
        return library;
    library_close(library);
    fail(context, SPK_INVALID_INPUT,
         "this library is not a spvkit plugin: it does not export spk_plugin_entry");
}

static bool is_word(const char *name)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    return name && *name && *name != '-' && !name[strspn(name, allowed)];
}

static const char *find_fault(const spk_plugin *plugin, size_t index)
{
    const spk_pass_info *info = plugin_pass_info(plugin, index);
    if (info->size < SMALLEST_PASS_INFO || info->size % sizeof(void *) ||
        info->size != plugin->passes->size)
        return "a size that is not sizeof(spk_pass_info)";
    if (!is_word(info->name))
        return "a name that is not made of letters, digits, '-' and '_'";
    for (const spk_option *option = info->options; option && option->name; option++)
        if (!is_word(option->name))
            return "an option whose name is not made of letters, digits, '-' and '_'";
    return info->run ? NULL : "no function to run";
}

const spk_plugin *plugin_describe(Context *context, spk_plugin_getter entry)
{
    static const spk_host host = {sizeof host, SPK_PLUGIN_ABI, SPVKIT_VERSION};
    const spk_plugin *plugin = entry(&host);
    if (!plugin)
        fail(context, SPK_UNSUPPORTED, "the plugin declined to load in spvkit %s", host.release);
    if (plugin->size < SMALLEST_PLUGIN || !plugin->abi || !plugin->name)
        fail(context, SPK_INVALID_INPUT, "the plugin's descriptor lacks its size, ABI or name");
    if (plugin->abi > host.abi)
        fail(context, SPK_UNSUPPORTED,
             "plugin '%s' needs ABI version %u, which is newer than the version %u of spvkit %s: "
             "update spvkit",
             plugin->name, plugin->abi, host.abi, host.release);
    if (!plugin->passes || !plugin->pass_count)
        fail(context, SPK_INVALID_INPUT, "plugin '%s' has no passes", plugin->name);
    for (size_t i = 0; i < plugin->pass_count; i++) {
        const char *fault = find_fault(plugin, i);
        if (fault)
            fail(context, SPK_INVALID_INPUT, "pass %zu of plugin '%s' has %s", i + 1, plugin->name,
                 fault);
    }
    return plugin;
}

const ValueType plugin_options_value = {
    "OPTIONS", "options, as in NAME,NAME=VALUE",
    .fields = {{.kind = FIELD_TEXT}, {FIELD_ANY_TEXT, '=', .is_optional = true}},
    .is_optional = true, .separators = ","};

static const spk_option *find_declared(Context *context, const spk_pass_info *info,
                                       const char *name)
{
    Spelling spelling = spelling_start(name, strlen(name));
    for (const spk_option *option = info->options; option->name; option++) {
        if (strcmp(option->name, name) == 0)
            return option;
        spelling_consider(&spelling, option->name);
    }
    fail(context, SPK_INVALID_ARGUMENT, "--%s has no option '%s'; %s", info->name, name,
         spelling.best ? arena_printf(&context->arena, "did you mean '%s'?", spelling.best)
                       : "'spvkit passes' lists them");
}

void plugin_check_options(Context *context, const spk_pass_info *info, const Value *options)
{
    vec_foreach(const Value, given, &options->items) {
        const spk_option *option = find_declared(context, info, given->parts[0].text);
        if (option->value && !given->parts[1].text)
            fail(context, SPK_INVALID_ARGUMENT, "the option '%s' needs a value: --%s=%s=%s",
                 option->name, info->name, option->name, option->value);
        if (given->parts[1].text && !option->value)
            fail(context, SPK_INVALID_ARGUMENT, "the option '%s' of --%s takes no value",
                 option->name, info->name);
    }
}

const char *plugin_find_option(const Value *options, const char *name)
{
    const char *value = NULL;
    vec_foreach(const Value, given, &options->items)
        if (strcmp(given->parts[0].text, name) == 0)
            value = given->parts[1].text ? given->parts[1].text : "";
    return value;
}
