/* Counts, in a storage buffer, each time that an operation makes a NaN out of operands that have
 * none, and records the source lines. The checks are in trap.glsl. By default the pass runs first,
 * since optimized code may compute with undefined components that nothing reads. */
#include <spvkit/plugin.h>
#include <spvkit/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "trap.spv.h"

static bool is_float(spk_pass *pass, spk_id type)
{
    return pass->opcode(pass, pass->scalar_type(pass, type)) == SPK_OpTypeFloat;
}

/* Whether has_nan takes it. */
static bool is_checkable(spk_pass *pass, spk_id type)
{
    return is_float(pass, type) && pass->opcode(pass, type) != SPK_OpTypeMatrix &&
           pass->operand(pass, pass->scalar_type(pass, type), 0) == 32;
}

static spk_id operand_type(spk_pass *pass, spk_id id, uint32_t index)
{
    return pass->operand_is_id(pass, id, index) ? pass->type(pass, pass->operand(pass, id, index))
                                                : 0;
}

static bool may_make_nan(spk_pass *pass, spk_id id)
{
    uint32_t opcode = pass->opcode(pass, id);
    if (!(opcode >= SPK_OpFAdd && opcode <= SPK_OpDot) && !pass->glsl_opcode(pass, id))
        return false;
    for (uint32_t i = 0; i < pass->operand_count(pass, id); i++)
        if (is_float(pass, operand_type(pass, id, i)) &&
            !is_checkable(pass, operand_type(pass, id, i)))
            return false;
    return is_checkable(pass, pass->type(pass, id));
}

static void watch(spk_pass *pass, spk_library *library, spk_id id)
{
    spk_id after = pass->next(pass, id);
    spk_id in_result = pass->call_library(pass, after, library, "has_nan", &id, 1);
    spk_id in_operands = pass->constant(pass, pass->type(pass, in_result), 0);
    for (uint32_t i = 0; i < pass->operand_count(pass, id); i++) {
        if (!is_float(pass, operand_type(pass, id, i)))
            continue;
        spk_id operand = pass->operand(pass, id, i);
        spk_id here = pass->call_library(pass, after, library, "has_nan", &operand, 1);
        in_operands =
            pass->call_library(pass, after, library, "either", SPK_WORDS(in_operands, here));
    }
    uint32_t number;
    pass->source(pass, id, &number, NULL);
    spk_id line =
        pass->constant(pass, pass->declare(pass, SPK_OpTypeInt, 0, SPK_WORDS(32, 0)), number);
    pass->call_library(pass, after, library, "trap", SPK_WORDS(in_result, in_operands, line));
}

static uint32_t number_option(spk_pass *pass, const char *name, uint32_t otherwise)
{
    const char *text = pass->option(pass, name);
    if (!text)
        return otherwise;
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    if (end == text || *end || number > UINT32_MAX)
        pass->report(pass, SPK_REPORT_ERROR, 0, "%s needs a number, not '%s'", name, text);
    return (uint32_t)number;
}

/* With two standard recipes, a pass runs in each. */
static bool has_trap(spk_pass *pass)
{
    SPK_FOREACH(pass, SPK_GLOBALS, id) {
        const char *name = pass->name(pass, id, SPK_NO_MEMBER);
        if (name && strcmp(name, "nan_trap") == 0)
            return true;
    }
    return false;
}

static void run(spk_pass *pass)
{
    if (has_trap(pass))
        return;
    /* A fixed place, so that all stages of a pipeline agree on it. */
    uint32_t set = number_option(pass, "set", 0), binding = number_option(pass, "binding", 31);
    spk_library *library = pass->add_library(pass, "trap.glsl", trap_spv, sizeof trap_spv);
    pass->bind_library(pass, library, "nan_trap", set, binding);
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            SPK_FOREACH(pass, block, id)
                if (may_make_nan(pass, id))
                    watch(pass, library, id);
}

SPK_PLUGIN_ENTRY(nan_trap_plugin)
{
    static const spk_option options[] = {
        {"set", "N", "The buffer's descriptor set (default: 0)"},
        {"binding", "N", "Its binding (default: 31)"},
        {0},
    };
    static const spk_pass_info pass = {
        .size = sizeof pass,
        .name = "nan-trap",
        .help = "Count the NaNs that a shader makes, in a storage buffer",
        .run = run,
        .options = options,
        .place = "start",
    };
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "nan-trap", "1.0", &pass, 1};
    (void)host;
    return &plugin;
}
