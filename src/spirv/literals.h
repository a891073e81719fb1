/* Literal numbers, whose form in text depends on a type that was declared earlier. */
#ifndef SPVKIT_SPIRV_LITERALS_H
#define SPVKIT_SPIRV_LITERALS_H

#include "base/numerals.h"

typedef enum LiteralKind {
    LITERAL_NONE, /* not a number, or not one that text can spell */
    LITERAL_UNSIGNED,
    LITERAL_SIGNED,
    LITERAL_IEEE,
    LITERAL_BFLOAT,
    LITERAL_E4M3,
    LITERAL_E5M2,
    LITERAL_E2M1,
    LITERAL_E2M3,
    LITERAL_E3M2,
    LITERAL_E8M0,  /* a power of two, with no sign and no zero */
    LITERAL_MXINT8 /* a signed number of 64ths */
} LiteralKind;

typedef struct LiteralType {
    uint8_t kind; /* LiteralKind */
    uint8_t width;
} LiteralType;

#define LITERAL_WORD ((LiteralType){LITERAL_UNSIGNED, 32})
#define LITERAL_FLOAT32 ((LiteralType){LITERAL_IEEE, 32})

/* What an OpTypeInt or OpTypeFloat with these args declares. */
LiteralType literal_type(uint32_t opcode, const uint32_t *args, uint32_t count);

static inline uint32_t literal_words(LiteralType type)
{
    return type.width > 32 ? 2 : 1;
}

/* Writes nothing and returns false if no text would give these very words. */
bool literal_put(Text *text, LiteralType type, const uint32_t *words);

/* The low word of `bits` is the literal's first. */
NumeralStatus literal_parse(const char *text, size_t length, LiteralType type, uint64_t *bits);

/* The friendly name of a kind after LITERAL_IEEE, such as "fp8e4m3". */
const char *literal_encoding_name(LiteralKind kind);

/* A phrase for messages, such as "a 16-bit float". */
const char *literal_type_name(Arena *arena, LiteralType type);

#endif
