/* Modules as text: Khronos' assembly syntax, and control flow for Graphviz. */
#ifndef SPVKIT_TEXT_H
#define SPVKIT_TEXT_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Flags for spk_assemble. */
enum {
    SPK_ASSEMBLE_PRESERVE_NUMERIC_IDS = 1 << 0, /* %12 is id 12; names fill the gaps */
    SPK_ASSEMBLE_TARGET_VERSION = 1 << 1,       /* ignore a "; Version:" comment */
    SPK_ASSEMBLE_STRICT = 1 << 2                /* refuse the invalid texts that spirv-as does */
};

/* Gives binary SPIR-V, which it does not validate. The version is that of the text's header
 * comment, or else the newest that the target environment takes. */
SPK_API spk_status spk_assemble(spk_context *context, const spk_input *input, uint32_t flags,
                                spk_buffer *output);

/* Flags for spk_disassemble. */
enum {
    SPK_TEXT_RAW_IDS = 1 << 0, /* numbers in place of friendly names */
    SPK_TEXT_NO_HEADER = 1 << 1,
    SPK_TEXT_NO_INDENT = 1 << 2,
    SPK_TEXT_NESTED_INDENT = 1 << 3, /* indent blocks by their structured control flow */
    SPK_TEXT_COMMENTS = 1 << 4,      /* head sections, and note each id's decorations */
    SPK_TEXT_OFFSETS = 1 << 5,       /* note each instruction's offset in bytes */
    SPK_TEXT_COLOR = 1 << 6,         /* with ANSI escapes, which do not assemble */
    SPK_TEXT_REORDER_BLOCKS = 1 << 7 /* list blocks in the order of their control flow */
};

/* Gives text that assembles to the same instructions. The module need not be valid. */
SPK_API spk_status spk_disassemble(spk_context *context, const spk_input *input, uint32_t flags,
                                   spk_buffer *text);

/* Flags for spk_draw_cfg. */
enum {
    SPK_CFG_INSTRUCTIONS = 1 << 0 /* list each block's instructions */
};

/* Gives the blocks and nested constructs of functions as a graph in Graphviz' language. `function`
 * is a name, an entry point's name or an id such as "%4"; NULL draws them all. */
SPK_API spk_status spk_draw_cfg(spk_context *context, const spk_input *input, const char *function,
                                uint32_t flags, spk_buffer *graph);

#ifdef __cplusplus
}
#endif

#endif
