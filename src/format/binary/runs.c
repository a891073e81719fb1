/* The reader's quick way. Most of a module is runs of names, decorations, declarations or code with
 * a simple layout, which need no placing. A run ends before anything else, errors included, and
 * leaves that untouched for the general way. */
#include "format/binary/reader.h"
#include "format/binary/simple.h"

typedef enum RunKind {
    RUN_OF_NAMES,
    RUN_OF_DECORATIONS,
    RUN_OF_GLOBALS,
    RUN_OF_CODE
} RunKind;

enum {
    /* Whatever is of these classes may stand anywhere in a block, and does not end it. */
    CODE_CLASSES = 1 << CLASS_MEMORY | 1 << CLASS_IMAGE | 1 << CLASS_CONVERSION |
                   1 << CLASS_COMPOSITE | 1 << CLASS_ARITHMETIC | 1 << CLASS_BIT |
                   1 << CLASS_RELATIONAL_AND_LOGICAL | 1 << CLASS_DERIVATIVE | 1 << CLASS_ATOMIC |
                   1 << CLASS_BARRIER | 1 << CLASS_NON_UNIFORM,
    LABEL_WORD = 2 << 16 | OpLabel
};

/* The layouts that a shape does not give. */
NOINLINE static bool classify_other_code(const Reader *r, Id id, Inst *inst)
{
    switch (inst->op) {
    case OpExtInst: {
        Id set = inst->count > 2 ? r->ids[MIN(inst->args[0], r->bound)] : 0;
        inst->id_mask = first_args(inst->count) & ~2u;
        return set < id && r->m->records[set].op == OpExtInstImport &&
               r->m->records[set].ext_set == EXT_SET_GLSL &&
               glsl_takes(inst->args[1], inst->count - 2u);
    }
    case OpPhi:
        inst->id_mask = first_args(inst->count);
        return inst->count % 2 == 0 && inst->count <= IR_MASK_BITS;
    case OpLoopMerge:
        inst->id_mask = 3;
        return inst->count == 3 && inst->args[2] < LoopControlDependencyLengthMask;
    default: return false;
    }
}

static ALWAYS_INLINE bool is_code(size_t op)
{
    return LIKELY(CODE_CLASSES >> grammar_shapes[op].instruction_class & 1) ||
           op == OpFunctionCall || op == OpSelectionMerge || op == OpBranch ||
           op == OpBranchConditional || op == OpReturn || op == OpReturnValue;
}

static ALWAYS_INLINE bool is_global(size_t op)
{
    return (op >= OpTypeVoid && op <= OpSpecConstantComposite) || op == OpVariable;
}

static ALWAYS_INLINE bool classify_other_global(const Reader *r, Inst *inst)
{
    inst->id_mask = 0;
    if (inst->op == OpConstant || inst->op == OpSpecConstant)
        return ir_is_simple_constant(r->m, inst);
    return inst->op == OpSpecConstantOp && classify_spec_operation(inst);
}

static ALWAYS_INLINE bool decode_annotation(RunKind kind, uint32_t *words, Inst *inst)
{
    uint32_t op = *words & 0xFFFF, count = (*words >> 16) - 1;
    inst->op = (uint16_t)op;
    inst->count = (uint16_t)count;
    inst->type = 0;
    inst->args = words + 1;
    inst->id_mask = 1;
    if (kind == RUN_OF_DECORATIONS)
        return (op == OpDecorate || op == OpMemberDecorate) && is_usual_decoration(inst);
    return (op == OpName || op == OpMemberName) && count <= IR_MASK_BITS && ir_is_simple_name(inst);
}

/* Fills in all but the links, if the instruction belongs to the run and its layout is simple. */
static ALWAYS_INLINE bool decode(const Reader *r, RunKind kind, Id id, uint32_t *words, Inst *inst)
{
    size_t op = *words & 0xFFFF;
    if (kind == RUN_OF_NAMES || kind == RUN_OF_DECORATIONS)
        return decode_annotation(kind, words, inst);
    if (UNLIKELY(op >= SHAPE_LIMIT))
        return false;
    const GrammarShape *shape = &grammar_shapes[op];
    size_t place = shape->result_word;
    uint32_t count = (*words >> 16) - 1 - (uint32_t)place;
    uint32_t if_type = 0u - (uint32_t)(place / 2), source = words[place / 2] & if_type;
    if (UNLIKELY(source >= r->bound))
        return false;
    /* Zero wraps around for an instruction that must have a type. */
    Id type = r->ids[source];
    if (UNLIKELY(type + if_type >= id - 1))
        return false;
    inst->op = (uint16_t)op;
    inst->count = (uint16_t)count;
    inst->type = type;
    inst->args = words + 1 + place;
    if (UNLIKELY(count < shape->fewest_args) || UNLIKELY(count > shape->fixed_args))
        return kind == RUN_OF_CODE ? classify_other_code(r, id, inst)
                                   : classify_other_global(r, inst);
    inst->id_mask = shape->id_mask & first_args(count);
    return kind == RUN_OF_CODE ? is_code(op) : is_global(op);
}

NOINLINE COLD static void restore_args(const Module *m, uint32_t *args, uint32_t translated)
{
    for (; translated; translated &= translated - 1)
        args[lowest_bit_index(translated)] =
            map_get(&m->source_ids, args[lowest_bit_index(translated)]);
}

/* Translates all of the ids, or none. */
static ALWAYS_INLINE bool translate_args(const Reader *r, const Inst *inst)
{
    const Id *ids = r->ids;
    uint32_t *args = inst->args, bound = r->bound;
    for (uint32_t mask = inst->id_mask; mask; mask &= mask - 1) {
        uint32_t *arg = &args[lowest_bit_index(mask)];
        if (UNLIKELY(*arg >= bound) || UNLIKELY(!ids[*arg])) {
            restore_args(r->m, args, inst->id_mask ^ mask);
            return false;
        }
        *arg = ids[*arg];
    }
    return true;
}

static ALWAYS_INLINE Id decode_run(Reader *r, RunKind kind, Id container, Id first)
{
    Module *m = r->m;
    uint32_t *words = &r->words.data[r->offset];
    Id id = first;
    /* The input's records lie side by side. */
    for (Inst *inst = m->records + first; id < r->end; inst++) {
        if (!decode(r, kind, id, words, inst))
            break;
        uint32_t op = inst->op, *next = words + (*words >> 16);
        if (!translate_args(r, inst))
            break;
        assert(agrees_with_grammar(m, inst) && (kind != RUN_OF_CODE || !binary_fixed_section(op)));
        inst->prev = id - 1;
        inst->next = ++id;
        inst->parent = container;
        inst->location = r->location;
        inst->annotations = 0;
        words = next;
        if (kind == RUN_OF_CODE && op >= OpBranch && op <= OpReturnValue) {
            reader_end_block(r);
            break;
        }
        assert(!op_is_terminator(op));
    }
    if (id == first)
        return id;
    Children *children = ir_children(m, container);
    ir_link_last(m, container, children, first, &m->records[first]);
    m->records[first].next = first + 1;
    m->records[id - 1].next = 0;
    children->last = id - 1;
    r->offset = (uint32_t)(words - r->words.data);
    return id;
}

static inline void start_block(Reader *r, Id id)
{
    Module *m = r->m;
    m->records[id] = (Inst){.op = OpLabel};
    ir_allocate_args(m, id, NULL);
    ir_link_last(m, r->function, ir_children(m, r->function), id, &m->records[id]);
    r->block = id;
    r->offset += LABEL_WORD >> 16;
}

NOINLINE static Id decode_blocks(Reader *r, Id id)
{
    for (;; start_block(r, id++)) {
        id = decode_run(r, RUN_OF_CODE, r->block, id);
        if (r->block || id == r->end || r->words.data[r->offset] != LABEL_WORD)
            return id;
    }
}

NOINLINE static Id decode_section(Reader *r, Id id)
{
    switch (r->section) {
    case SECTION_NAMES: return decode_run(r, RUN_OF_NAMES, SECTION_NAMES, id);
    case SECTION_DECORATIONS: return decode_run(r, RUN_OF_DECORATIONS, SECTION_DECORATIONS, id);
    default: return decode_run(r, RUN_OF_GLOBALS, SECTION_GLOBALS, id);
    }
}

Id reader_decode_run(Reader *r, Id id)
{
    if (r->last_mark)
        return id;
    if (r->block)
        return decode_blocks(r, id);
    bool has_runs = r->section == SECTION_NAMES || r->section == SECTION_DECORATIONS ||
                    r->section == SECTION_GLOBALS;
    return has_runs ? decode_section(r, id) : id;
}
