/* Writes one instruction as text that assembles to the same words, whatever they are. Listings and
 * diagnostics both use it. */
#ifndef SPVKIT_SPIRV_PRINTER_H
#define SPVKIT_SPIRV_PRINTER_H

#include "spirv/grammar.h"
#include "spirv/literals.h"

typedef enum Colour {
    COLOUR_RESULT,
    COLOUR_ID,
    COLOUR_NUMBER,
    COLOUR_STRING,
    COLOUR_COMMENT,
    COLOUR_NONE
} Colour;

typedef enum Legibility {
    PRINTED_PLAINLY,
    PRINTED_WITH_RAW_WORDS, /* the grammar lacks the opcode or a value */
    PRINTED_MALFORMED       /* the operands do not fit the opcode */
} Legibility;

typedef struct Printer {
    Text *text;
    void (*put_name)(const void *names, Text *text, uint32_t id); /* what follows the '%' */
    const void *names;
    bool coloured;
    size_t hidden_bytes; /* how many of those written so far only change the colour */
} Printer;

/* An instruction, with what earlier ones say about its operands. */
typedef struct Printable {
    uint32_t opcode, type;
    const uint32_t *args;
    uint32_t arg_count;
    LiteralType numbers; /* of a constant's value, or a switch's cases */
    ExtSet ext_set;
} Printable;

void printer_colour(Printer *printer, Colour colour);
void printer_id(Printer *printer, uint32_t id, Colour colour);

/* Writes each word as a number, after `before`. */
void printer_words(Printer *printer, const char *before, const uint32_t *words, uint32_t count);

/* Writes all that follows the result id. The grammar must have the opcode. */
Legibility printer_operation(Printer *printer, const Printable *instruction);

/* Writes the args from `first` on, each after a space. */
Legibility printer_args(Printer *printer, const Printable *instruction, uint32_t first);

#endif
