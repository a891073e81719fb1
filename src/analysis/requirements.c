#include "analysis/requirements.h"

#include <stdlib.h>

#include "base/text.h"
#include "ir/ir.h"

#define PREFIX "spvkit.requires "

/* NULL for any other instruction. */
static const char *text_of(const Module *m, Id id)
{
    const char *text = ir_op(m, id) == OpSourceExtension ? ir_string_arg(ir_inst(m, id), 0) : "";
    return starts_with(text, PREFIX) ? text : NULL;
}

static Id find(const Module *m, const char *text)
{
    ir_foreach(m, SECTION_SOURCES, id)
        if (text_of(m, id) && strcmp(text_of(m, id), text) == 0)
            return id;
    return 0;
}

void requirement_add(Module *m, spk_requirement requirement)
{
    Text text = {.arena = m->arena};
    text_printf(&text, PREFIX "%s", requirement.name);
    if (requirement.least || requirement.most)
        text_printf(&text, " %d %d", (int)requirement.least, (int)requirement.most);
    if (requirement.entry_point)
        text_printf(&text, " %s", requirement.entry_point);
    if (find(m, text_string(&text)))
        return;
    WordVec words = {0};
    ir_push_string(m->arena, &words, text_string(&text));
    ir_add(m, SECTION_SOURCES, OpSourceExtension, 0, words.data, words.count);
}

static const spk_requirement *parse(Arena *arena, const char *text)
{
    size_t length = strcspn(text, " ");
    spk_requirement requirement = {.name = arena_string(arena, text, length)};
    char *rest;
    requirement.least = (int32_t)strtol(text + length, &rest, 10);
    requirement.most = (int32_t)strtol(rest, &rest, 10);
    if (*rest)
        requirement.entry_point = arena_string(arena, rest + 1, strlen(rest + 1));
    return arena_copy(arena, &requirement, sizeof requirement);
}

RequirementVec requirements_of(const Module *m, Arena *arena)
{
    RequirementVec requirements = {0};
    ir_foreach(m, SECTION_SOURCES, id) {
        const char *text = text_of(m, id);
        if (text && find(m, text) == id) /* linking repeats them */
            vec_push(arena, &requirements, parse(arena, text + strlen(PREFIX)));
    }
    return requirements;
}
