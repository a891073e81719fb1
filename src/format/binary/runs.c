/* The reader's quick way. Most of a module is runs of names, decorations, declarations or code with
 * a simple layout, which need no placing. A run ends before anything else, errors included, and
 * leaves that untouched for the general way. */
#include "format/binary/reader.h"
#include "ir/storage.h"

typedef enum RunKind {
    RUN_OF_NAMES,
    RUN_OF_DECORATIONS,
    RUN_OF_GLOBALS,
    RUN_OF_CODE
} RunKind;

static ALWAYS_INLINE bool belongs_to_run(RunKind kind, uint32_t op)
{
    switch (kind) {
    case RUN_OF_NAMES: return op == OpName || op == OpMemberName;
    case RUN_OF_DECORATIONS: return op == OpDecorate || op == OpMemberDecorate;
    case RUN_OF_GLOBALS:
        return (op >= OpTypeVoid && op <= OpTypeFunction) || op == OpConstant ||
               op == OpConstantComposite || op == OpVariable;
    default: return op_effect(op) >= EFFECT_READS || op == OpStore || op == OpVariable;
    }
}

/* Sets the mask of ids, if the layout is a simple one. */
static ALWAYS_INLINE bool classify(const Module *m, RunKind kind, const GrammarInstruction *grammar,
                                   Inst *inst)
{
    if (kind == RUN_OF_NAMES || kind == RUN_OF_DECORATIONS) {
        inst->id_mask = 1;
        return inst->count <= IR_MASK_BITS &&
               (kind == RUN_OF_NAMES ? ir_is_simple_name(inst) : ir_is_simple_decoration(inst));
    }
    if (kind == RUN_OF_GLOBALS && inst->op == OpConstant)
        return ir_is_simple_constant(m, inst);
    inst->id_mask = grammar->id_mask & (uint32_t)low_bits(inst->count);
    return inst->count >= grammar->fewest_args && inst->count <= grammar->fixed_args;
}

/* Translates all of the ids, or none. */
static ALWAYS_INLINE bool translate_args(const Reader *r, const Inst *inst)
{
    for (uint32_t mask = inst->id_mask; mask; mask &= mask - 1) {
        uint32_t *arg = &inst->args[lowest_bit_index(mask)];
        Id id = r->ids[MIN(*arg, r->bound)];
        if (LIKELY(id)) {
            *arg = id;
            continue;
        }
        for (mask ^= inst->id_mask; mask; mask &= mask - 1) {
            arg = &inst->args[lowest_bit_index(mask)];
            *arg = map_get(&r->m->source_ids, *arg);
        }
        return false;
    }
    return true;
}

static ALWAYS_INLINE Id decode_run(Reader *r, RunKind kind, Id container, Id first)
{
    Module *m = r->m;
    Children *children = ir_children(m, container);
    uint32_t *words = &r->words.data[r->offset];
    Id id = first;
    /* The input's records lie side by side. */
    for (Inst *inst = m->records + first; id < r->end; id++, inst++) {
        uint32_t op = *words & 0xFFFF, length = *words >> 16;
        if (!belongs_to_run(kind, op))
            break;
        const GrammarInstruction *grammar = grammar_instruction(op);
        bool annotates = kind == RUN_OF_NAMES || kind == RUN_OF_DECORATIONS;
        uint32_t has_type = annotates ? 0 : grammar->has_type;
        uint32_t skipped = annotates ? 1 : 1 + has_type + grammar->has_result;
        Id type = r->ids[MIN(words[has_type] & (0u - has_type), r->bound)];
        if (type < has_type || type >= id)
            break;
        *inst = (Inst){.op = (uint16_t)op,
                       .count = (uint16_t)(length - skipped),
                       .type = type,
                       .args = words + skipped,
                       .prev = id - 1,
                       .next = id + 1,
                       .parent = container,
                       .location = r->location};
        if (!classify(m, kind, grammar, inst) || !translate_args(r, inst))
            break;
        words += length;
    }
    if (id == first)
        return id;
    ir_link_last(m, container, children, first, &m->records[first]);
    m->records[first].next = first + 1;
    m->records[id - 1].next = 0;
    children->last = id - 1;
    r->offset = (uint32_t)(words - r->words.data);
    return id;
}

Id reader_decode_run(Reader *r, Id id)
{
    if (r->last_mark)
        return id;
    if (r->block)
        return decode_run(r, RUN_OF_CODE, r->block, id);
    switch (r->section) {
    case SECTION_NAMES: return decode_run(r, RUN_OF_NAMES, r->section, id);
    case SECTION_DECORATIONS: return decode_run(r, RUN_OF_DECORATIONS, r->section, id);
    case SECTION_GLOBALS: return decode_run(r, RUN_OF_GLOBALS, r->section, id);
    default: return id;
    }
}
