/* The SPIR-V grammar as tables: instructions, operand kinds, enumerants and extended sets. */
#ifndef SPVKIT_SPIRV_GRAMMAR_H
#define SPVKIT_SPIRV_GRAMMAR_H

#include "base/base.h"
#include "spirv/spirv.gen.h"

enum {
    SPIRV_MAGIC = 0x07230203,
    SPIRV_HEADER_WORDS = 5,
    FIRST_EXTENSION_OPCODE = 4096,
    SHAPE_LIMIT = 512,
    GRAMMAR_NO_VERSION = 0xFF
};

typedef enum OperandCategory {
    CATEGORY_ID,
    CATEGORY_LITERAL,
    CATEGORY_VALUE_ENUM,
    CATEGORY_BIT_ENUM,
    CATEGORY_PAIR
} OperandCategory;

typedef enum Quantifier {
    QUANTIFIER_ONE,
    QUANTIFIER_OPTIONAL,
    QUANTIFIER_REPEATED
} Quantifier;

typedef struct GrammarOperand {
    uint8_t kind, quantifier;
} GrammarOperand;

/* What enables an instruction or enumerant: any one of the capabilities, and either a version in
 * the range or any one of the extensions. For a capability, the capabilities are those it implies.
 */
typedef struct Availability {
    uint16_t first_requirement;
    uint8_t capability_count, extension_count;
    uint8_t first_minor, last_minor; /* GRAMMAR_NO_VERSION: in no core version; never removed */
} Availability;

/* An instruction's "args" are its words after the result type and the result id. */
typedef struct GrammarInstruction {
    uint32_t name;
    uint32_t id_mask; /* which args are ids, if there are `fewest_args` to `fixed_args` of them */
    uint16_t opcode;
    uint16_t first_operand; /* of the args */
    uint8_t operand_count;
    uint8_t has_type, has_result;
    uint8_t fewest_args, fixed_args;
    uint8_t instruction_class;
    Availability availability;
} GrammarInstruction;

/* What the reader and the writer need of that, for the opcodes below SHAPE_LIMIT. */
typedef struct GrammarShape {
    uint32_t id_mask;
    uint8_t result_word;             /* 0 if there is none, and 2 after a type */
    uint8_t fewest_args, fixed_args; /* UINT8_MAX and 0 for an unknown opcode */
    uint8_t instruction_class;
} GrammarShape;

typedef struct GrammarEnumerant {
    uint32_t name, value;
    uint16_t first_operand; /* of the parameters that follow it */
    uint8_t operand_count;
    Availability availability;
} GrammarEnumerant;

typedef struct GrammarSpelling {
    uint32_t name, value;
} GrammarSpelling;

/* Instructions or enumerants sorted by value, and all their spellings sorted by name. */
typedef struct GrammarRange {
    uint16_t first, count;
    uint16_t first_spelling, spelling_count;
} GrammarRange;

typedef struct GrammarKind {
    uint32_t name;
    uint8_t category;
    uint8_t has_parameters; /* some enumerant is followed by more operands */
    GrammarRange enumerants;
} GrammarKind;

typedef struct GrammarExtSet {
    uint32_t name;
    GrammarRange instructions;
} GrammarExtSet;

extern const char grammar_names[][GRAMMAR_NAME_PAGE];
extern const GrammarOperand grammar_operands[];
extern const uint32_t grammar_requirements[];
extern const GrammarInstruction grammar_instructions[]; /* the first stands for unknown opcodes */
extern const uint16_t grammar_opcode_indices[OPCODE_LIMIT];
extern const GrammarShape grammar_shapes[SHAPE_LIMIT];
extern const GrammarEnumerant grammar_enumerants[];
extern const GrammarSpelling grammar_spellings[];
extern const GrammarKind grammar_kinds[OPERAND_KIND_COUNT];
extern const GrammarExtSet grammar_ext_sets[EXT_SET_COUNT];
extern const GrammarRange grammar_core;

/* The text of any `name` field. */
static inline const char *grammar_name(uint32_t name)
{
    return (const char *)grammar_names + name;
}

/* Never NULL: an unknown opcode gets an entry with no type, result or operands. */
static inline const GrammarInstruction *grammar_instruction(uint32_t opcode)
{
    return &grammar_instructions[opcode < OPCODE_LIMIT ? grammar_opcode_indices[opcode] : 0];
}

static inline bool op_is_known(uint32_t opcode)
{
    return grammar_instruction(opcode) != grammar_instructions;
}

static inline const char *op_name(uint32_t opcode)
{
    return grammar_name(grammar_instruction(opcode)->name);
}

static inline uint32_t availability_capability(const Availability *availability, uint32_t index)
{
    return grammar_requirements[availability->first_requirement + index];
}

static inline const char *availability_extension(const Availability *availability, uint32_t index)
{
    return grammar_name(
        availability_capability(availability, availability->capability_count + index));
}

/* NULL if the grammar lacks it. For a bit mask, `value` is one bit or zero. */
const GrammarEnumerant *grammar_enumerant(OperandKind kind, uint32_t value);
const GrammarInstruction *grammar_ext_instruction(ExtSet set, uint32_t number);

/* "unknown" if the grammar lacks it. */
const char *grammar_enumerant_name(OperandKind kind, uint32_t value);

/* Finds a name or alias in `grammar_core`, a kind's enumerants or a set's instructions. */
const GrammarSpelling *grammar_find(const GrammarRange *range, const char *name, size_t length);

ExtSet grammar_ext_set(const char *import_name);

static inline bool ext_set_is_non_semantic(ExtSet set)
{
    return set >= EXT_SET_SHADER_DEBUG_INFO;
}

static inline bool ext_set_is_debug_info(ExtSet set)
{
    return set == EXT_SET_SHADER_DEBUG_INFO || set == EXT_SET_OPENCL_DEBUG_INFO ||
           set == EXT_SET_DEBUG_INFO;
}

#endif
