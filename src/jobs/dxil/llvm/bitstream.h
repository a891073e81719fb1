/* LLVM's bitstream: nested blocks of records, each a code and a list of numbers. */
#ifndef SPVKIT_JOBS_DXIL_LLVM_BITSTREAM_H
#define SPVKIT_JOBS_DXIL_LLVM_BITSTREAM_H

#include "base/vec.h"
#include "jobs/dxil/container.h"

typedef struct Abbreviation Abbreviation;
typedef VEC(const Abbreviation *) AbbreviationVec;

enum {
    BITSTREAM_BLOCK_KINDS = 32 /* blocks with higher ids can only be skipped */
};

typedef struct Bitstream {
    Context *context;
    Arena *arena;
    const uint8_t *data;     /* padded, so that eight bytes can be read at any position */
    uint64_t position, size; /* in bits */
    AbbreviationVec predefined[BITSTREAM_BLOCK_KINDS];

    /* What bitstream_next found: a record, or the id of a block and where it ends. */
    uint32_t code;
    VEC(uint64_t) fields;
    uint32_t block_code_width;
    uint64_t block_end;
} Bitstream;

typedef struct BitstreamBlock {
    uint32_t code_width;
    AbbreviationVec predefined, own;
} BitstreamBlock;

typedef enum BitstreamEntry {
    BITSTREAM_END,
    BITSTREAM_RECORD,
    BITSTREAM_BLOCK /* the caller must enter it or skip it */
} BitstreamEntry;

/* Returns the outermost level, positioned after the magic number. */
BitstreamBlock bitstream_open(Bitstream *stream, Context *context, Arena *arena, Bytes bitcode);

BitstreamEntry bitstream_next(Bitstream *stream, BitstreamBlock *block);
BitstreamBlock bitstream_enter(Bitstream *stream);
void bitstream_skip(Bitstream *stream);

/* Moves to the next record of `block`, past any nested blocks. False at its end. */
bool bitstream_next_record(Bitstream *stream, BitstreamBlock *block);

#endif
