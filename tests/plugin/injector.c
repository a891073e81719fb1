/* Passes for the tests of injected code and of the point after packing. */
#include <spvkit/plugin.h>
#include <spvkit/spirv.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_BYTES = 1 << 16
};

static spk_library *read_library(spk_pass *pass)
{
    const char *path = pass->option(pass, "library");
    void *bytes = pass->allocate(pass, MOST_BYTES);
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    size_t size = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    return pass->add_library(pass, path, bytes, size);
}

/* Makes each use of one GLSL.std.450 instruction into a call with the same arguments. */
static void substitute(spk_pass *pass)
{
    uint32_t opcode = (uint32_t)strtoul(pass->option(pass, "glsl"), NULL, 10);
    spk_library *library = read_library(pass);
    if (pass->option(pass, "bind"))
        pass->bind_library(pass, library, pass->option(pass, "bind"), 0,
                           pass->free_binding(pass, 0));
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            SPK_FOREACH(pass, block, id)
                if (pass->glsl_opcode(pass, id) == opcode)
                    pass->replace(pass, id,
                                  pass->call_library(pass, id, library, pass->option(pass, "with"),
                                                     pass->operands(pass, id) + 2,
                                                     pass->operand_count(pass, id) - 2));
}

static void tell_neighbour(spk_pass *pass, spk_id entry_point, uint32_t side, uint32_t storage)
{
    spk_id theirs;
    spk_pass *other = pass->neighbour(pass, entry_point, side, &theirs);
    if (!other) {
        pass->report(pass, SPK_REPORT_NOTE, 0, "side %u: none (%u)", side, theirs);
        return;
    }
    pass->report(pass, SPK_REPORT_NOTE, 0, "side %u: stage %u in %s with %u locations", side,
                 other->operand(other, theirs, 0),
                 other == pass ? "this module" : other->input_name,
                 other->free_location(other, theirs, storage));
    if (pass->option(pass, "edit"))
        other->erase(other, theirs);
    if (pass->option(pass, "stale"))
        other->opcode(other, other->id_bound(other));
    if (pass->failed(pass) != other->failed(other))
        abort();
}

/* With `vary`, the vertex stage gets one more output, and the fragment stage an input for it. */
static void look_around(spk_pass *pass)
{
    SPK_FOREACH(pass, SPK_ENTRY_POINTS, entry_point) {
        tell_neighbour(pass, entry_point, SPK_PREVIOUS_STAGE, SPK_StorageClassOutput);
        tell_neighbour(pass, entry_point, SPK_NEXT_STAGE, SPK_StorageClassInput);
        const char *vary = pass->option(pass, "vary");
        bool is_vertex = pass->operand(pass, entry_point, 0) == SPK_ExecutionModelVertex;
        if (!vary || (is_vertex && *vary == 'i'))
            continue;
        uint32_t storage = is_vertex ? SPK_StorageClassOutput : SPK_StorageClassInput;
        spk_id type = pass->declare(pass, SPK_OpTypeInt, 0, SPK_WORDS(32, 0));
        spk_id variable = pass->add_stage_variable(pass, entry_point, storage, type,
                                                   pass->free_location(pass, entry_point, storage));
        spk_id block = pass->first(pass, pass->operand(pass, entry_point, 1));
        if (is_vertex)
            pass->build(pass, block, SPK_OpStore, 0,
                        SPK_WORDS(variable, pass->constant(pass, type, 7)));
        else
            pass->build(pass, block, SPK_OpLoad, type, &variable, 1);
    }
}

SPK_PLUGIN_ENTRY(injector_plugin)
{
    static const spk_option of_substitute[] = {{"library", "FILE", ""},
                                               {"glsl", "N", ""},
                                               {"with", "NAME", ""},
                                               {"bind", "NAME", ""},
                                               {0}};
    static const spk_option of_look[] = {
        {"edit", NULL, ""}, {"stale", NULL, ""}, {"vary", "both|input", ""}, {0}};
    static const spk_pass_info passes[] = {
        {.size = sizeof *passes, .name = "substitute", .run = substitute, .options = of_substitute},
        {.size = sizeof *passes, .name = "look", .run = look_around, .options = of_look},
    };
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "injector", NULL, passes, 2};
    (void)host;
    return &plugin;
}
