/* Printing diagnostics: `file: error: what, where`, then the instruction or the line at fault. */
#include "base/encoding.h"
#include "cli/frame.h"

/* Names and paths come from users' files, and must not steer a terminal or forge a line. */
static void put_harmless(Text *text, const char *string, size_t size)
{
    while (size) {
        uint32_t character;
        size_t length = utf8_decode(string, size, &character);
        bool is_control =
            (character < ' ' && character != '\t') || (character >= 0x7F && character < 0xA0);
        if (!length || is_control) {
            length = 1;
            text_printf(text, "\\x%02x", (uint8_t)*string);
        } else {
            text_append(text, string, length);
        }
        string += length;
        size -= length;
    }
}

static void put_part(Text *text, const char *prefix, const char *string)
{
    if (!string)
        return;
    text_put(text, prefix);
    put_harmless(text, string, strlen(string));
}

static void put_position(Text *text, const spk_diagnostic *diagnostic)
{
    if (diagnostic->source_line)
        text_printf(text, ":%u", diagnostic->source_line);
    if (diagnostic->source_line && diagnostic->source_column)
        text_printf(text, ":%u", diagnostic->source_column);
}

/* `column` counts bytes; the caret goes under the character that they lead to. */
static void put_caret(Text *text, const char *excerpt, uint32_t column)
{
    if (!column || column - 1 > strlen(excerpt))
        return;
    Text before = {.arena = text->arena};
    put_harmless(&before, excerpt, column - 1);
    text_put(text, "\n  ");
    for (size_t i = 0; i < before.size; i++)
        if ((before.data[i] & 0xC0) != 0x80)
            text_put_char(text, before.data[i] == '\t' ? '\t' : ' ');
    text_put_char(text, '^');
}

static void put_diagnostic(Text *text, const spk_diagnostic *diagnostic)
{
    static const char *const severities[] = {
        [SPK_NOTE] = ": note: ", [SPK_WARNING] = ": warning: ", [SPK_ERROR] = ": error: "};
    const char *input = diagnostic->input, *source = diagnostic->source_file;
    bool source_is_input = input && (source ? strcmp(source, input) == 0 : !!diagnostic->excerpt);

    put_part(text, "", input ? input : "spvkit");
    if (source_is_input)
        put_position(text, diagnostic);
    put_part(text, severities[diagnostic->severity], diagnostic->message);
    put_part(text, ", in function ", diagnostic->function);
    if (!source_is_input && (source || diagnostic->source_line)) {
        put_part(text, ", at ", source ? source : "<source>");
        put_position(text, diagnostic);
    }
    put_part(text, "\n  ", diagnostic->instruction);
    put_part(text, "\n  ", diagnostic->excerpt);
    if (diagnostic->excerpt)
        put_caret(text, diagnostic->excerpt, diagnostic->source_column);
    text_put_char(text, '\n');
}

static void flush_unless_held(Log *log)
{
    if (log->held)
        return;
    stream_write(STREAM_ERROR, log->text.data, log->text.size);
    log->text.size = 0;
}

static void on_diagnostic(void *user, const spk_diagnostic *diagnostic)
{
    Log *log = user;
    put_diagnostic(&log->text, diagnostic);
    flush_unless_held(log);
}

static void on_text(void *user, const char *text, size_t size)
{
    Log *log = user;
    text_append(&log->text, text, size);
    flush_unless_held(log);
}

void log_attach(Log *log, spk_context *context)
{
    spk_set_diagnostic_callback(context, on_diagnostic, log);
    spk_set_text_callback(context, on_text, log);
}

void log_say(Log *log, spk_severity severity, const char *file, const char *message)
{
    on_diagnostic(log, &(spk_diagnostic){.severity = severity, .input = file, .message = message});
}

ExitStatus cli_say_error(Cli *cli, const char *file, const char *message)
{
    log_say(&(Log){.text = {.arena = cli->arena}}, SPK_ERROR, file, message);
    return STATUS_FAILED;
}

ExitStatus cli_say_wrong_call(Cli *cli, const char *message)
{
    Log log = {.text = {.arena = cli->arena}, .held = true};
    log_say(&log, SPK_ERROR, cli->origin, message);
    if (!cli->origin)
        text_printf(&log.text, "See 'spvkit %s%s--help'.\n", cli->command ? cli->command->name : "",
                    cli->command ? " " : "");
    stream_write(STREAM_ERROR, log.text.data, log.text.size);
    return STATUS_WRONG_CALL;
}

ExitStatus cli_status(spk_status status)
{
    if (status == SPK_OK)
        return STATUS_DONE;
    return status == SPK_INVALID_ARGUMENT ? STATUS_WRONG_CALL : STATUS_FAILED;
}
