/* What the parts of the binary reader share. */
#ifndef SPVKIT_FORMAT_BINARY_READER_H
#define SPVKIT_FORMAT_BINARY_READER_H

#include "format/binary/binary.h"

typedef struct Reader {
    Context *context;
    Module *m; /* made once the instructions are counted */
    Words words;
    Id *ids; /* from the file's numbers, up to and including the bound */
    uint32_t bound;
    Id end;                /* of the records that hold the file's instructions */
    IdVec unknown;         /* instructions with words that the grammar cannot explain */
    bool may_define_blind; /* some opcode is unknown, and so may define any id */
    uint32_t group_copies;

    /* Where the next instruction goes. */
    uint32_t offset;
    Section section;
    Id function, block;
    bool in_graph;
    Location marks; /* the line and scope in force */
    Id last_mark;   /* of those read since the previous instruction */
    uint32_t location;
} Reader;

/* Fails the job, naming the instruction that is being read. */
NORETURN void reader_fail(const Reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* Decodes the ordinary instructions from `id` on that go where the one before them went, or in the
 * blocks that follow. Returns the first that it left. */
Id reader_decode_run(Reader *r, Id id);

static inline void reader_end_block(Reader *r)
{
    r->block = 0;
    r->marks = (Location){0};
    r->location = 0;
}

/* Puts a decoded instruction into its section, function or block, checking the layout. */
void reader_place(Reader *r, Id id, Inst *inst);
void reader_finish_layout(Reader *r);

/* Chains each name and decoration to its target. */
void reader_chain_annotations(Reader *r);

/* Pins and freezes what unknown words might involve. */
void reader_guard_unknown(Reader *r);

#endif
