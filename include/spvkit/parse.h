/* A binary module's instructions, split into operands by the grammar. */
#ifndef SPVKIT_PARSE_H
#define SPVKIT_PARSE_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spk_operand {
    /* As Khronos' grammar names it, such as "IdResult", "LiteralString" or "StorageClass"; a pair
     * comes as its halves. NULL for words that the grammar lacks. The text lasts for ever. */
    const char *kind;
    uint32_t first_word, word_count; /* within the instruction's words */
    /* For the value of a constant or of a switch's case, the words of its OpTypeInt or OpTypeFloat;
     * else NULL. */
    const uint32_t *number_type;
} spk_operand;

/* Valid during the callback only. Later releases may add fields at the end. */
typedef struct spk_instruction {
    const uint32_t *words; /* in the host's byte order; the first has the count and the opcode */
    uint32_t type, result; /* zero if it has none */
    const spk_operand *operands; /* all words but the first, in order */
    size_t operand_count;
    const char *ext_set; /* for an extended instruction, the name that its set is imported by */
} spk_instruction;

/* Returns zero to go on. */
typedef int (*spk_instruction_callback)(void *user, const spk_instruction *instruction);

/* Calls back for each instruction of binary SPIR-V, up to the first whose words do not fit its
 * opcode, which fails the job. The module need not be valid otherwise. Stopping is no failure. */
SPK_API spk_status spk_parse(spk_context *context, const spk_input *input,
                             spk_instruction_callback callback, void *user);

/* Such as "OpNop"; NULL if the grammar lacks it. */
SPK_API const char *spk_opcode_name(uint32_t opcode);

#ifdef __cplusplus
}
#endif

#endif
