/* The function table, and the guards that stop a failure before it reaches a plugin's frames. */
#include "driver/plugin/host.h"

_Static_assert((int)SPK_CAPABILITIES == SECTION_CAPABILITIES &&
                   (int)SPK_IMPORTS == SECTION_IMPORTS &&
                   (int)SPK_ENTRY_POINTS == SECTION_ENTRY_POINTS &&
                   (int)SPK_SOURCES == SECTION_SOURCES && (int)SPK_NAMES == SECTION_NAMES &&
                   (int)SPK_DECORATIONS == SECTION_DECORATIONS &&
                   (int)SPK_GLOBALS == SECTION_GLOBALS && (int)SPK_FUNCTIONS == SECTION_END - 1 &&
                   (int)SPK_NO_MEMBER == IR_NO_MEMBER,
               "plugins hold these numbers, so a change to the IR's needs a translation here");

static const Id no_ids[] = {0};

/* While a plugin runs, the context's way out is its host's `escape`. Each guard aims that at its
 * own frame. */
#define ENTER(name, fallback)                                                                      \
    if (host_of(pass)->status)                                                                     \
        return fallback;                                                                           \
    host_of(pass)->call = name;                                                                    \
    if (setjmp(host_of(pass)->owner->escape)) {                                                    \
        host_note_failure(host_of(pass), host_of(pass)->m->context->failure);                      \
        return fallback;                                                                           \
    }

static Host *editor_of(spk_pass *pass)
{
    Host *h = host_of(pass);
    if (h != h->owner)
        host_fail(h, 0, "a neighbouring stage can only be read");
    return h;
}

/* `name` is only ever pasted or quoted: handed on, it could meet a symbol's renaming macro. */
#define GUARD(Result, name, parameters, arguments, fallback)                                       \
    static Result guard_##name(spk_pass *pass, UNWRAP parameters)                                  \
    {                                                                                              \
        ENTER(#name, fallback)                                                                     \
        return host_##name(host_of(pass), UNWRAP arguments);                                       \
    }
#define EDIT(Result, name, parameters, arguments, fallback)                                        \
    static Result guard_##name(spk_pass *pass, UNWRAP parameters)                                  \
    {                                                                                              \
        ENTER(#name, fallback)                                                                     \
        return host_##name(editor_of(pass), UNWRAP arguments);                                     \
    }
#define EDIT_VOID(name, parameters, arguments)                                                     \
    static void guard_##name(spk_pass *pass, UNWRAP parameters)                                    \
    {                                                                                              \
        ENTER(#name, )                                                                             \
        host_##name(editor_of(pass), UNWRAP arguments);                                            \
    }

/* These have a wrapper below. */
static void guard_report(spk_pass *pass, uint32_t level, Id at, const char *format,
                         va_list arguments)
{
    ENTER("report", )
    host_report(host_of(pass), level, at, format, arguments);
}

EDIT_VOID(add_if, (Id at, Id condition, bool with_else, spk_if *made),
          (at, condition, with_else, made))
GUARD(const uint32_t *, binary, (size_t * count), (count), NULL)
GUARD(spk_pass *, neighbour, (Id entry_point, uint32_t side, Id *theirs),
      (entry_point, side, theirs), NULL)

#define QUERY(...)
#include "driver/plugin/calls.def"

static void report_formatted(spk_pass *pass, uint32_t level, Id at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    guard_report(pass, level, at, format, arguments);
    va_end(arguments);
}

static void clear_and_add_if(spk_pass *pass, Id at, Id condition, bool with_else, spk_if *made)
{
    if (made)
        *made = (spk_if){0};
    guard_add_if(pass, at, condition, with_else, made);
}

static const uint32_t *clear_and_write(spk_pass *pass, size_t *count)
{
    if (count)
        *count = 0;
    return guard_binary(pass, count);
}

static spk_pass *clear_and_find_neighbour(spk_pass *pass, Id entry_point, uint32_t side, Id *theirs)
{
    if (theirs)
        *theirs = 0;
    return guard_neighbour(pass, entry_point, side, theirs);
}

const spk_pass host_table = {
    .size = sizeof(spk_pass),
    .report = report_formatted,
    .add_if = clear_and_add_if,
    .binary = clear_and_write,
    .neighbour = clear_and_find_neighbour,
#define QUERY(Result, name, ...) .name = query_##name,
#define GUARD(Result, name, ...) .name = guard_##name,
#define EDIT(Result, name, ...) .name = guard_##name,
#define EDIT_VOID(name, ...) .name = guard_##name,
#include "driver/plugin/calls.def"
};
