/* --format: a module as it is, or as a C array. Of a user's names only letters, digits and '_'
 * reach the C text. */
#include "cli/frame.h"

enum {
    WORDS_A_LINE = 8,
    HIGHEST_MAGIC_BYTE = 0x07
};

const ValueType module_format_value = {"FORMAT", CHOICE_FIELD({"spv", false}, {"c", true})};

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_letter_or_digit(char c)
{
    return is_letter(c) || (c >= '0' && c <= '9');
}

static bool is_identifier(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!is_letter_or_digit(*c) && *c != '_')
            return false;
    return is_letter(*name) || *name == '_';
}

ExitStatus module_format_choose(Cli *cli)
{
    const char *name = cli_text(cli, "--array-name");
    cli->format = (ModuleFormat){cli_number(cli, "--format"), name, cli_text(cli, "--out-dir")};
    if (name && !cli->format.is_c)
        return cli_wrong_call(cli, "'--array-name' needs --format c");
    if (name && !cli_has(cli, "-o"))
        return cli_wrong_call(cli, "'--array-name' names one array, so it needs -o FILE");
    if (name && !is_identifier(name))
        return cli_wrong_call(cli, "'--array-name' needs a C identifier, not '%s'", name);
    return STATUS_DONE;
}

const char *module_format_path(Arena *arena, const ModuleFormat *format, const char *path)
{
    return format->is_c ? arena_printf(arena, "%s.h", path) : path;
}

/* It starts with a letter and ends with "_spv", so it is neither a keyword nor reserved. */
static const char *array_name(Arena *arena, const ModuleFormat *format, const char *path)
{
    bool is_below = format->out_dir && starts_with(path, format->out_dir);
    const char *file = is_below ? path + strlen(format->out_dir) : path_name(path);
    bool is_source = path_has_extension(arena, file, ".h .hpp .inc .inl .c .cpp");
    const char *end = is_source ? path_extension(file) : file + strlen(file);
    Text name = {.arena = arena};
    for (const char *c = file; c != end; c++) {
        if (!is_letter_or_digit(*c))
            continue;
        if (!name.size && !is_letter(*c))
            text_put(&name, "shader_");
        else if (name.size && !is_letter_or_digit(c[-1]))
            text_put_char(&name, '_');
        text_put_char(&name, *c);
    }
    if (!name.size)
        text_put(&name, "shader");
    if (name.size < 4 || strcmp(text_string(&name) + name.size - 4, "_spv") != 0)
        text_put(&name, "_spv");
    return text_string(&name);
}

Output module_format_output(Arena *arena, const ModuleFormat *format, const char *path,
                            const spk_buffer *module)
{
    if (!format->is_c)
        return (Output){path, module->data, module->size};
    const uint8_t *bytes = module->data;
    /* The array holds the words' values, in whichever order the module has their bytes. */
    size_t count = module->size / 4, lowest = count && bytes[0] == HIGHEST_MAGIC_BYTE ? 3 : 0;
    Text text = {.arena = arena};
    text_printf(&text,
                "/* SPIR-V, written by spvkit. */\n#include <stdint.h>\n\n"
                "static const uint32_t %s[] = {",
                format->array_name ? format->array_name : array_name(arena, format, path));
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        for (size_t byte = 0; byte < 4; byte++)
            word |= (uint32_t)bytes[4 * i + (byte ^ lowest)] << 8 * byte;
        text_printf(&text, "%s0x%08x,", i % WORDS_A_LINE ? " " : "\n    ", word);
    }
    text_put(&text, "\n};\n");
    return (Output){path, text.data, text.size};
}

bool cli_write_module(Cli *cli, const char *path, const spk_buffer *module)
{
    Output output = module_format_output(cli->arena, &cli->format, path, module);
    return cli_write(cli, path, output.data, output.size);
}
