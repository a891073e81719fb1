/* The IR: SPIR-V's own instructions as fixed records, named by index and linked into lists.
 *
 *     section ── instruction
 *     SECTION_FUNCTIONS ── OpFunction ─┬─ parameter list ── OpFunctionParameter
 *                                      └─ OpLabel ── instruction
 *
 * Every instruction has an Id, whether or not it has a result; ids in files are numbered on
 * output. Records and args never move, so pointers to them last as long as the module.
 *
 * Replacing a value leaves a forwarding entry. Whoever replaces values resolves the operands that
 * name them (ir_resolve_args, ir_resolve_function, ir_resolve_module) before the next pass runs. */
#ifndef SPVKIT_IR_MODULE_H
#define SPVKIT_IR_MODULE_H

#include "base/context.h"
#include "base/map.h"
#include "base/origin.h"
#include "base/vec.h"
#include "spirv/effects.h"
#include "spirv/target.h"

/* Zero is no instruction. Its record can be read, and is all zero. */
typedef uint32_t Id;
typedef WordVec IdVec;

/* Opcodes of our own, which no file holds. */
enum {
    IR_FIRST_PSEUDO_OP = 0xFFFD,
    IR_LIST = 0xFFFD,           /* a section, or a function's parameters */
    IR_UNKNOWN_RESULT = 0xFFFE, /* stands for an id that an unknown instruction must define */
    IR_ERASED = 0xFFFF          /* `type` holds the replacement, if there is one */
};

typedef struct Inst {
    uint16_t op;
    uint16_t count; /* of args */
    Id type;
    uint32_t *args; /* the words after the result type and id */
    Id prev, next, parent;
    union {
        uint32_t location; /* index into the module's locations; zero for none */
        uint32_t ext_set;  /* of an OpExtInstImport */
    };
    Id annotations;   /* the first name or decoration; in one of those, its target's next */
    uint32_t id_mask; /* which args are ids; the masks for args from 32 on lie before `args` */
} Inst;

/* The ids of the lists that make up a module, in file order. */
typedef enum Section {
    SECTION_CAPABILITIES = 1,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES, /* OpString and OpSource* */
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,   /* types, constants, variables and module-level debug information */
    SECTION_FUNCTIONS, /* also graphs, and non-semantic instructions between functions */
    SECTION_END
} Section;

/* Where an instruction came from. The three marks are instructions that are in no list. */
typedef struct Location {
    Id line;       /* an OpLine */
    Id debug_line; /* a DebugLine */
    Id scope;      /* a DebugScope */
    Id verbatim;   /* the marks that stood here in the input, chained by `next` */
} Location;

/* An unknown opcode from before the globals. It is kept out of its section, so that code which
 * walks one meets only the opcodes that belong there. */
typedef struct Aside {
    Id id;
    Section section;
    Id after; /* what preceded it in the section */
} Aside;

/* A specialization constant as its input had it. */
typedef struct SpecName {
    const char *name;
    Id constant;
    uint32_t spec_id, type_op;
} SpecName;

enum {
    IR_PAGE_BITS = 10,
    IR_PAGE_SIZE = 1 << IR_PAGE_BITS
};

typedef struct Module {
    /* Records may not move, so those beyond the room that was expected go into pages. */
    Inst *records;
    size_t room;
    VEC(Inst *) pages;
    uint32_t id_count; /* every Id is below this */
    Context *context;
    Arena *arena;
    const char *name; /* of the input, for diagnostics */

    uint32_t version, generator, schema;
    bool byte_swapped;

    /* No instruction was added, moved or erased since reading, so the writer keeps the input's
     * ids and line marks. */
    bool pristine;
    bool keeps_numbers; /* the writer keeps `source_ids` even so */
    uint32_t source_bound;
    IndexMap source_ids; /* the number that each result had in the input */
    uint32_t trailing_location;
    InputOrigin origin;
    Id first_read; /* the input's instructions have consecutive ids from here */

    VEC(Location) locations;
    BitSet capabilities; /* declared or implied */
    HashTable interned;  /* made on first use */

    IdVec notable_decorations; /* see analysis/decorations.h */
    bool knows_notable_decorations;

    struct Evaluator *evaluator; /* see constants_keep_values */
    VEC(SpecName) spec_names;    /* see analysis/spec_keys.h */

    /* Words that the grammar cannot explain stay as they are. What they might name is pinned: it
     * must keep its number and stay alive. Functions that involve such words are frozen: no pass
     * edits, copies or removes them. */
    Id first_unknown;
    BitSet pinned, frozen;
    VEC(Aside) asides;

    VEC(struct KeptCfg *) cfgs; /* see Children */
} Module;

/* An empty module in the context's job arena. It may outgrow `expected_count` instructions. */
Module *ir_module_create(Context *context, uint32_t version, uint32_t expected_count);

static inline Inst *ir_inst(const Module *m, Id id)
{
    assert(id < m->id_count);
    if (LIKELY(id < m->room))
        return &m->records[id];
    return &m->pages.data[(id - m->room) >> IR_PAGE_BITS][(id - m->room) & (IR_PAGE_SIZE - 1)];
}

static inline uint32_t ir_op(const Module *m, Id id)
{
    return ir_inst(m, id)->op;
}

static inline Id ir_type_of(const Module *m, Id id)
{
    return ir_inst(m, id)->type;
}

/* Zero if there is no such arg, which makes it safe on instructions of unchecked shape. */
static inline uint32_t ir_arg(const Module *m, Id id, uint32_t index)
{
    const Inst *inst = ir_inst(m, id);
    return index < inst->count ? inst->args[index] : 0;
}

static inline const char *ir_string_arg(const Inst *inst, uint32_t index)
{
    return (const char *)&inst->args[index];
}

/* Whether the opcodes and args are equal. */
static inline bool ir_same_words(const Inst *a, const Inst *b)
{
    return a->op == b->op && a->count == b->count &&
           memcmp(a->args, b->args, a->count * sizeof *a->args) == 0;
}

static inline bool ir_has_result(const Inst *inst)
{
    return grammar_instruction(inst->op)->has_result;
}

static inline bool ir_is_erased(const Module *m, Id id)
{
    return ir_op(m, id) == IR_ERASED;
}

static inline bool ir_is_pinned(const Module *m, Id id)
{
    return m->first_unknown && bitset_has(&m->pinned, id);
}

/* A map with room for every instruction that exists now. */
static inline IndexMap ir_map(const Module *m, Arena *arena)
{
    return map_make(arena, m->id_count);
}

/* The same for a whole pass. It starts in the scratch arena, but grows in the module's, so the pass
 * may release scratch memory after each function. */
static inline IndexMap ir_pass_map(const Module *m)
{
    IndexMap map = map_make(&m->context->scratch, m->id_count + m->id_count / 2);
    map.arena = m->arena;
    return map;
}

/* Making and changing instructions */

/* A new instruction that is in no list. Args that do not fit the grammar fail the job. */
Id ir_create(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* A copy with the same operands and location, without children or annotations, in no list.
 * `source` may belong to another module, whose ids and location the caller must then translate. */
Id ir_clone(Module *m, const Inst *source);

/* Gives an instruction another opcode and args, keeping its id, type, place and annotations.
 * `args` may point into the old ones. Single words may also be assigned in place, as long as that
 * does not change which args are ids. */
void ir_rewrite(Module *m, Id id, uint32_t op, const uint32_t *args, uint32_t count);

/* Drops the args from `count` on. */
void ir_truncate_args(Inst *inst, uint32_t count);

/* Takes an instruction out of its list for good, with its children, names and decorations. Its
 * `next` and `prev` stay readable, so a walk may erase the instruction that it stands on. */
void ir_erase(Module *m, Id id);

/* Erases `id`, and makes its uses resolve to `replacement`. */
void ir_replace(Module *m, Id id, Id replacement);

Id ir_resolve_slow(const Module *m, Id id);

/* What `id` was replaced by, or else itself. */
static inline Id ir_resolve(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (inst->op != IR_ERASED)
        return id;
    return inst->type && !ir_is_erased(m, inst->type) ? inst->type : ir_resolve_slow(m, id);
}

/* These resolve operands, as ir_resolve_args does. Only the last also resolves result types. */
void ir_resolve_function(Module *m, Id function);
void ir_resolve_code(Module *m); /* of every function */
void ir_resolve_module(Module *m);

/* Lists */

/* Sections, functions, parameter lists and blocks keep this after their args. */
typedef struct Children {
    Id first, last;
    union {
        Id params;      /* of a function */
        uint32_t index; /* of a block: its number in the newest CFG of its function */
    };
    uint32_t cfg : 31;      /* of a function: the place of its CFG in the module's, plus one */
    uint32_t cfg_holds : 1; /* no block, terminator or merge instruction has changed since */
} Children;

static inline Children *ir_children(const Module *m, Id container)
{
    const Inst *inst = ir_inst(m, container);
    assert(inst->op == IR_LIST || inst->op == OpLabel || inst->op == OpFunction);
    return (Children *)(inst->args + inst->count);
}

/* The edits in these headers do this themselves. Whoever assigns a label to an arg must too. */
static inline void ir_flow_changed(const Module *m, Id function)
{
    if (ir_op(m, function) == OpFunction)
        ir_children(m, function)->cfg_holds = false;
}

static inline Id ir_first(const Module *m, Id container)
{
    return ir_children(m, container)->first;
}

static inline Id ir_last(const Module *m, Id container)
{
    return ir_children(m, container)->last;
}

static inline Id ir_next(const Module *m, Id id)
{
    return ir_inst(m, id)->next;
}

static inline Id ir_prev(const Module *m, Id id)
{
    return ir_inst(m, id)->prev;
}

static inline Id ir_parent(const Module *m, Id id)
{
    return ir_inst(m, id)->parent;
}

/* Puts `id` into `container` in front of `before`, or last if that is zero. If it is in a list
 * already it moves. */
void ir_insert(Module *m, Id container, Id before, Id id);

/* Takes `id` out of its list without erasing it. */
void ir_unlink(Module *m, Id id);

static inline void ir_append(Module *m, Id container, Id id)
{
    ir_insert(m, container, 0, id);
}

static inline void ir_insert_before(Module *m, Id anchor, Id id)
{
    ir_insert(m, ir_parent(m, anchor), anchor, id);
}

static inline void ir_insert_after(Module *m, Id anchor, Id id)
{
    ir_insert(m, ir_parent(m, anchor), ir_next(m, anchor), id);
}

/* Creates an instruction at the end of `container`. */
Id ir_add(Module *m, Id container, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* The body may erase the current instruction and insert others. */
#define ir_foreach(m, container, id) for (Id id = ir_first(m, container); id; id = ir_next(m, id))
#define ir_foreach_reverse(m, container, id)                                                       \
    for (Id id = ir_last(m, container); id; id = ir_prev(m, id))

/* The body may also move the current instruction, but must leave the next one alone. */
#define ir_foreach_safe(m, container, id)                                                          \
    for (Id id = ir_first(m, container), id##_next; id && (id##_next = ir_next(m, id), true);      \
         id = id##_next)

/* Operands that are ids */

static inline bool ir_arg_is_id(const Inst *inst, uint32_t index)
{
    uint32_t mask = index < 32 ? inst->id_mask : *(inst->args - index / 32);
    return index < inst->count && mask >> index % 32 & 1;
}

static inline Id *ir_next_id(const Inst *inst, uint32_t *mask, uint32_t *base)
{
    while (!*mask) {
        *base += 32;
        if (*base >= inst->count)
            return NULL;
        *mask = *(inst->args - *base / 32);
    }
    Id *ref = &inst->args[*base + lowest_bit_index(*mask)];
    *mask &= *mask - 1;
    return ref;
}

/* `ref` points at each arg that is an id. The result type is not among them. */
#define ir_foreach_id(inst, ref)                                                                   \
    for (uint32_t ref##_mask = (inst)->id_mask, ref##_base = 0, *ref;                              \
         (ref = ir_next_id(inst, &ref##_mask, &ref##_base)) != NULL;)

/* A loop over operands ends at a branch that the processor cannot foresee, which costs more than
 * the loop does. So hot walks through code look at the first three args without one. */
enum {
    IR_USUAL_IDS = 3
};

static inline bool ir_has_usual_ids(const Inst *inst)
{
    return inst->id_mask < 1u << IR_USUAL_IDS && inst->count <= 32;
}

/* Zero if that arg is no id. The instruction must be in a block. */
static inline Id ir_id_or_zero(const Inst *inst, uint32_t index)
{
    uint32_t if_id = 0u - (inst->id_mask >> index & 1);
    return inst->args[index & if_id] & if_id;
}

/* False only if no operand has a value in the map, which must cover them all. */
static inline bool ir_may_name_any(const Inst *inst, const uint32_t *values)
{
    return (values[ir_id_or_zero(inst, 0)] | values[ir_id_or_zero(inst, 1)] |
            values[ir_id_or_zero(inst, 2)] | !ir_has_usual_ids(inst)) != 0;
}

static inline void ir_resolve_args(const Module *m, Inst *inst)
{
    ir_foreach_id(inst, ref)
        if (ir_is_erased(m, *ref))
            *ref = ir_resolve_slow(m, *ref);
}

/* The same for an instruction in a block, where few operands are likely to have been replaced. */
static inline void ir_resolve_few_args(const Module *m, Inst *inst)
{
    uint32_t found = !ir_has_usual_ids(inst);
    for (uint32_t i = 0; i < IR_USUAL_IDS; i++)
        found |= ir_is_erased(m, ir_id_or_zero(inst, i));
    if (found)
        ir_resolve_args(m, inst);
}

/* Extended instructions and effects */

/* EXT_SET_UNKNOWN also for what is no extended instruction. */
static inline ExtSet ir_ext_set(const Module *m, const Inst *inst)
{
    return op_is_ext_inst(inst->op) ? (ExtSet)ir_inst(m, inst->args[0])->ext_set : EXT_SET_UNKNOWN;
}

/* The GLSL.std.450 instruction that this is, or zero. */
static inline uint32_t ir_glsl_op(const Module *m, const Inst *inst)
{
    return ir_ext_set(m, inst) == EXT_SET_GLSL ? inst->args[1] : 0;
}

/* Debug information, whose references are weak: it keeps no code alive and blocks no change. */
static inline bool ir_is_debug_info(const Module *m, const Inst *inst)
{
    return op_is_ext_inst(inst->op) && ext_set_is_debug_info(ir_ext_set(m, inst));
}

/* Whether this is that instruction of a debug set. The sets agree on the numbers they share. */
static inline bool ir_is_debug_op(const Module *m, const Inst *inst, ExtOp op)
{
    return ir_is_debug_info(m, inst) && inst->args[1] == (uint32_t)op;
}

Effect ir_effect_slow(const Module *m, const Inst *inst);

/* The opcode's effect, refined by the operands: a volatile access may do anything. Decorations on
 * the memory are analysis/memory.h's concern. */
static inline Effect ir_effect(const Module *m, const Inst *inst)
{
    Effect effect = op_effect(inst->op);
    if (effect >= EFFECT_DERIVATIVE)
        return LIKELY(inst->op != OpImageTexelPointer) ? effect : ir_effect_slow(m, inst);
    if (op_is_ext_inst(inst->op))
        return glsl_op_is_pure(ir_glsl_op(m, inst)) ? EFFECT_PURE : ir_effect_slow(m, inst);
    return effect == EFFECT_READS && inst->count > 1 ? ir_effect_slow(m, inst) : effect;
}

#endif
