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

/* One item of "NAME,NAME=VALUE". */
typedef struct GivenOption {
    const char *name, *value; /* `value` is NULL if there is no '=' */
    size_t name_length, value_length;
} GivenOption;

/* Returns the next item's text, or NULL after the last. */
static const char *take_option(const char *text, GivenOption *given)
{
    size_t length = strcspn(text, ",");
    *given = (GivenOption){.name = text, .name_length = strcspn(text, ",=")};
    if (given->name_length < length) {
        given->value = text + given->name_length + 1;
        given->value_length = length - given->name_length - 1;
    }
    return text[length] ? text + length + 1 : NULL;
}

static const spk_option *find_declared(Context *context, const spk_pass_info *info,
                                       const GivenOption *given)
{
    Spelling spelling = spelling_start(given->name, given->name_length);
    for (const spk_option *option = info->options; option->name; option++) {
        if (equals_span(option->name, given->name, given->name_length))
            return option;
        spelling_consider(&spelling, option->name);
    }
    fail(context, SPK_INVALID_ARGUMENT, "--%s has no option '%.*s'; %s", info->name,
         (int)given->name_length, given->name,
         spelling.best ? arena_printf(&context->arena, "did you mean '%s'?", spelling.best)
                       : "'spvkit passes' lists them");
}

void plugin_check_options(Context *context, const spk_pass_info *info, const char *text)
{
    while (text) {
        GivenOption given;
        text = take_option(text, &given);
        const spk_option *option = find_declared(context, info, &given);
        if (option->value && !given.value)
            fail(context, SPK_INVALID_ARGUMENT, "the option '%s' needs a value: --%s=%s=%s",
                 option->name, info->name, option->name, option->value);
        if (given.value && !option->value)
            fail(context, SPK_INVALID_ARGUMENT, "the option '%s' of --%s takes no value",
                 option->name, info->name);
    }
}

const char *plugin_find_option(Arena *arena, const char *text, const char *name)
{
    const char *value = NULL;
    while (text) {
        GivenOption given;
        text = take_option(text, &given);
        if (equals_span(name, given.name, given.name_length))
            value = given.value ? arena_string(arena, given.value, given.value_length) : "";
    }
    return value;
}
