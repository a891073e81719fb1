/* Reading and writing binary SPIR-V. */
#ifndef SPVKIT_FORMAT_BINARY_BINARY_H
#define SPVKIT_FORMAT_BINARY_BINARY_H

#include "ir/module.h"

/* A module's words in the host's byte order, header included. */
typedef struct Words {
    uint32_t *data;
    uint32_t count;
    bool byte_swapped; /* the file had the other order */
    InputOrigin origin;
} Words;

/* Whether the bytes start with SPIR-V's magic number, in either order. */
bool binary_has_magic(const void *data, size_t size);

/* Copies a file's bytes into the job's arena and checks the header. What is not SPIR-V fails the
 * job with a guess at what it is. */
Words binary_load(Context *context, const void *data, size_t size);

/* Builds the IR, which takes the words over and changes them. Afterwards:
 *  - each instruction has the operands that the grammar asks for, and its strings are terminated;
 *  - each id operand names an instruction with a result, and the set of an OpExtInst is an import;
 *  - sections are in order, there is one OpMemoryModel, and functions and blocks nest properly;
 *  - each block ends with its only terminator, or in a frozen function with an unknown opcode.
 * What kind of thing an id names is left to the validator. */
Module *binary_read(Context *context, Words words);

/* The only section that this opcode may be in, or zero if it may be in a block. */
Section binary_fixed_section(uint32_t op);

/* Writes into the job's arena, in the host's byte order. A pristine module comes out as it went
 * in; any other gets dense ids, unless it has words that the grammar cannot explain. */
Words binary_write(const Module *m);

/* Puts the words into the byte order that `byte_swapped` asks for. */
void binary_restore_byte_order(Words words);

#endif
