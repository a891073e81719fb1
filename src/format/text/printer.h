/* Writes one instruction as text that assembles to the same words, whatever they are. */
#ifndef SPVKIT_FORMAT_TEXT_PRINTER_H
#define SPVKIT_FORMAT_TEXT_PRINTER_H

#include "format/text/names.h"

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
    Names names;
    Facts facts;
    uint32_t opcode_column; /* results are right-aligned before it */
    uint32_t nesting;       /* more spaces before the opcode */
    bool coloured;
    size_t hidden_bytes; /* how many of those written so far only change the colour */
} Printer;

void printer_colour(Printer *printer, Colour colour);
void printer_spaces(Printer *printer, size_t count);

/* Writes the instruction that starts at `words`, without a line end. */
Legibility printer_instruction(Printer *printer, const uint32_t *words);

/* Writes the args from `first` on, each after a space. */
Legibility printer_args(Printer *printer, const RawInstruction *instruction, uint32_t first);

#endif
