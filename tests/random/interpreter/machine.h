/* An interpreter for the SPIR-V of random programs: one workgroup, which is one subgroup, in step.
 *
 * It takes a hundredth of a driver's time, runs kernels too, and stops at undefined behaviour that
 * a driver lets pass. It expects a valid module. Of spvkit it uses only the grammar's tables, so
 * that no fault in the optimizer's arithmetic can hide in both. */
#ifndef SPVKIT_INTERPRETER_MACHINE_H
#define SPVKIT_INTERPRETER_MACHINE_H

#include "spirv/grammar.h"

#include <setjmp.h>

enum {
    LANES = 8,
    ALL_LANES = (1 << LANES) - 1,
    IMAGE_WIDTH = 32,
    IMAGE_HEIGHT = 16,
    RESOURCE_BYTES = 8192,
    MOST_OPERANDS = 4
};

/* Bindings that stand for what no test rig can supply. resources.py has the same numbers. */
enum {
    BINDING_UNBOUND = 20,        /* any access is a fault */
    BINDING_COHERENT = 21,       /* an access that is not Coherent is one */
    BINDING_FIRST_CHANGING = 22, /* from here on, each read must be Volatile and gets a new value */
};

typedef uint32_t Id;
typedef uint32_t Lanes; /* a bit for each */

#define for_lanes(lane, lanes)                                                                     \
    for (uint32_t lane = 0; lane < LANES; lane++)                                                  \
        if ((lanes) >> lane & 1)

/* A value is its scalars in a row. A pointer, an image or a sampler is one scalar. */
typedef struct Cell {
    uint64_t bits;
    bool is_undefined;
} Cell;

/* A pointer is these qualifiers, a region's index in the upper word, and an offset in the lower. */
#define POINTER_VOLATILE (UINT64_C(1) << 63)
#define POINTER_COHERENT (UINT64_C(1) << 62)
#define POINTER_QUALIFIERS (POINTER_VOLATILE | POINTER_COHERENT)
#define NEXT_REGION (UINT64_C(1) << 32)

typedef struct Instruction {
    uint32_t op, count;
    Id type, id;
    const uint32_t *args;
} Instruction;

/* All that is known of an id. */
typedef struct Definition {
    const Instruction *instruction;
    const struct Definition *type;

    uint64_t qualifiers; /* of a struct, those of any member */
    uint32_t binding, built_in, spec_id, array_stride;
    bool has_spec_id, is_block, is_non_uniform, is_by_value, is_listed;

    /* Types. A struct's `offsets` are in bytes. */
    uint32_t cell_count, size, width, length;
    uint32_t *offsets;

    /* Values. Constants have one row of cells for all lanes. */
    Cell *cells;
    uint32_t lane_stride;
    uint64_t storage; /* the pointer to a variable, or to a ByVal parameter's copy */

    /* Labels. Of the blocks that lanes wait at, the one of the highest rank runs first. */
    uint32_t rank;
    bool is_visited;
} Definition;

typedef enum ByteState {
    BYTE_UNTOUCHED,
    BYTE_WRITTEN,
    BYTE_UNDEFINED
} ByteState;

/* A variable, or what one descriptor refers to. */
typedef struct Region {
    uint32_t size;
    uint32_t name; /* for what the host sees, and fills from the seed; else zero */
    uint32_t binding;
    bool is_per_lane, is_in_array, is_output;
    uint8_t *bytes, *states;
    uint32_t touched; /* no byte from here on is */
} Region;

typedef struct FloatMode {
    bool truncates, flushes;
} FloatMode;

typedef struct Machine {
    jmp_buf on_fault;
    char fault[160];
    void *allocations;

    uint32_t version, id_bound;
    Instruction *instructions;
    uint32_t instruction_count, global_count;
    Definition *ids;
    Id entry, glsl;
    uint32_t model;
    FloatMode modes[64 / 16 + 1]; /* by width / 16 */
    Region *regions;
    uint32_t region_count;
    Cell *phi_scratch;

    uint64_t seed;
    uint32_t steps_left, changing_reads[LANES];
    Lanes alive, helpers;
} Machine;

static inline Cell *cells_of(const Machine *m, Id id, uint32_t lane)
{
    return m->ids[id].cells + lane * m->ids[id].lane_stride;
}

static inline const Definition *pointee_of(const Machine *m, const Definition *pointer_type)
{
    return &m->ids[pointer_type->instruction->args[1]];
}

static inline const Definition *part_of(const Machine *m, const Definition *type, uint64_t index)
{
    return &m->ids[type->instruction->args[type->instruction->op == OpTypeStruct ? index : 0]];
}

static inline uint64_t scramble(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a ^ a >> 29) * UINT64_C(0x9E3779B97F4A7C15) + b;
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return mixed ^ mixed >> 32;
}

/* load.c */
NORETURN void fault(Machine *m, const char *format, ...) PRINTF_LIKE(2, 3);
void *allocate(Machine *m, size_t count, size_t size);
void release_all(Machine *m);
/* Specialization constants keep their defaults if `variant` is zero. */
void load_module(Machine *m, const uint32_t *words, size_t count, uint64_t variant);

/* memory.c */
void memory_create(Machine *m);
uint64_t memory_add_variable(Machine *m, const Definition *variable, uint32_t storage_class);
uint64_t memory_kernel_argument(void);
Region *region_of(const Machine *m, uint64_t pointer);
void memory_reset(Machine *m);
void memory_undefine(Machine *m, uint64_t pointer);
uint64_t memory_digest(const Machine *m);
void memory_read(Machine *m, Cell pointer, uint32_t lane, const Definition *type, Cell *cells);
void memory_write(Machine *m, Cell pointer, uint32_t lane, const Definition *type, Cell *cells);

/* Each of these returns false for an instruction that is not of its kind. */
bool run_access(Machine *m, const Instruction *inst, Lanes lanes);
bool run_arithmetic(Machine *m, const Instruction *inst, Lanes lanes);
bool run_composite(Machine *m, const Instruction *inst, Lanes lanes);
bool run_group(Machine *m, const Instruction *inst, Lanes lanes);
bool run_geometry(Machine *m, const Instruction *inst, Lanes lanes);

/* arithmetic.c */
double real_of(const Machine *m, uint64_t bits, uint32_t width);
uint64_t real_bits(const Machine *m, double value, uint32_t width);

/* groups.c */
void require_whole_quads(Machine *m, const Instruction *inst, Lanes lanes);

/* execute.c */
void run_instruction(Machine *m, const Instruction *inst, Lanes lanes);
/* Returns a digest of all that the workgroup wrote. */
uint64_t run_workgroup(Machine *m, uint32_t workgroup, uint64_t seed);

#endif
