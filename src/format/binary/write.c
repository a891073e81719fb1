#include "base/bounds.h"
#include "format/binary/binary.h"
#include "ir/ir.h"
#include "ir/storage.h"

typedef struct Writer {
    const Module *m;
    WordVec out;
    uint32_t *numbers; /* for each Id that has been mentioned */
    uint32_t bound;
    bool keep_numbers;
    uint32_t location; /* of the previous instruction */
    Location in_force;
    uint32_t next_aside;
} Writer;

static uint32_t fresh_number(Writer *w)
{
    if (w->bound >= LIMIT_ID_BOUND)
        fail(w->m->context, SPK_LIMIT_EXCEEDED, "the result needs an id bound above %d",
             LIMIT_ID_BOUND);
    return w->bound++;
}

NOINLINE static uint32_t assign_number(Writer *w, Id mentioned)
{
    Id id = ir_resolve(w->m, mentioned);
    if (!id || ir_is_erased(w->m, id))
        fail(w->m->context, SPK_INVALID_OUTPUT, "%s is still used after it was erased",
             ir_describe(w->m, id));
    if (!w->numbers[id]) {
        uint32_t source = w->keep_numbers ? map_get(&w->m->source_ids, id) : 0;
        w->numbers[id] = source ? source : fresh_number(w);
    }
    return w->numbers[mentioned] = w->numbers[id];
}

static inline uint32_t number(Writer *w, Id id)
{
    return w->numbers[id] ? w->numbers[id] : assign_number(w, id);
}

static inline uint32_t result_number(Writer *w, Id id)
{
    if (w->numbers[id] || (id && w->keep_numbers))
        return number(w, id);
    uint32_t fresh = fresh_number(w);
    if (id)
        w->numbers[id] = fresh;
    return fresh;
}

NOINLINE static void write_long_args(Writer *w, const Inst *inst, uint32_t *out)
{
    memcpy(out, inst->args, inst->count * sizeof *out);
    ir_foreach_id(inst, ref)
        out[ref - inst->args] = number(w, *ref);
}

/* `id` is zero for a mark that may be written many times, each with a result of its own. */
static ALWAYS_INLINE void write_record(Writer *w, Id id, const Inst *inst)
{
    const GrammarInstruction *grammar = grammar_instruction(inst->op);
    uint32_t count = inst->count, length = 1u + grammar->has_type + grammar->has_result + count;
    vec_reserve(w->m->arena, &w->out, length);
    uint32_t *out = w->out.data + w->out.count;
    w->out.count += length;

    *out++ = length << 16 | inst->op;
    if (grammar->has_type)
        *out++ = number(w, inst->type);
    if (grammar->has_result)
        *out++ = result_number(w, id);
    const uint32_t *args = inst->args, *numbers = w->numbers;
    if (count > IR_MASK_BITS) {
        write_long_args(w, inst, out);
        return;
    }
    /* Masking the index spares a branch on each word: entry zero of `numbers` stays zero. */
    for (uint32_t i = 0, mask = inst->id_mask; i < count; i++, mask >>= 1) {
        uint32_t is_id = 0u - (mask & 1), known = numbers[args[i] & is_id];
        out[i] = known | (args[i] & ~is_id);
        if (!(known | ~is_id))
            out[i] = assign_number(w, args[i]);
    }
}

/* A name or decoration whose only id is its target. */
static inline void write_annotation(Writer *w, const Inst *inst)
{
    uint32_t length = 1u + inst->count;
    vec_reserve(w->m->arena, &w->out, length);
    uint32_t *out = w->out.data + w->out.count;
    w->out.count += length;
    out[0] = length << 16 | inst->op;
    memcpy(out + 1, inst->args, inst->count * sizeof *out);
    out[1] = w->numbers[out[1]] ? w->numbers[out[1]] : assign_number(w, out[1]);
}

NOINLINE static void write_rare_record(Writer *w, Id id, const Inst *inst)
{
    write_record(w, id, inst);
}

static void write_verbatim_marks(Writer *w, uint32_t location)
{
    w->location = location;
    for (Id mark = w->m->locations.data[location].verbatim; mark; mark = ir_next(w->m, mark))
        write_rare_record(w, mark, ir_inst(w->m, mark));
}

static bool same_mark(const Module *m, Id a, Id b)
{
    return a == b || ir_same_words(ir_inst(m, a), ir_inst(m, b));
}

/* Brings one kind of mark up to date. `cancel` is the extended instruction that ends it. */
static void write_mark(Writer *w, Id *in_force, Id wanted, uint32_t cancel)
{
    if (same_mark(w->m, *in_force, wanted))
        return;
    if (wanted) {
        write_rare_record(w, 0, ir_inst(w->m, wanted));
    } else {
        const Inst *ended = ir_inst(w->m, *in_force);
        uint32_t args[] = {ended->args[0], cancel};
        Inst extended = {
            .op = OpExtInst, .count = 2, .type = ended->type, .args = args, .id_mask = 1};
        write_rare_record(w, 0, ended->op == OpLine ? &(Inst){.op = OpNoLine} : &extended);
    }
    *in_force = wanted;
}

static void write_marks(Writer *w, const Inst *inst)
{
    const Module *m = w->m;
    if (m->pristine) {
        write_verbatim_marks(w, inst->location);
        return;
    }
    if (inst->op == OpLabel || inst->op == OpFunctionParameter || op_is_merge(ir_op(m, inst->prev)))
        return;
    const Location *wanted = &m->locations.data[inst->location];
    /* Extended instructions may only stand in a block, after its phis and variables. */
    if (ir_op(m, inst->parent) == OpLabel && inst->op != OpPhi && !op_is_variable(inst->op)) {
        write_mark(w, &w->in_force.scope, wanted->scope, ExtDebugNoScope);
        write_mark(w, &w->in_force.debug_line, wanted->debug_line, ExtDebugNoLine);
        w->location = inst->location;
    } else {
        w->location = UINT32_MAX;
    }
    write_mark(w, &w->in_force.line, wanted->line, 0);
}

static void write_located(Writer *w, Id id)
{
    const Inst *inst = ir_inst(w->m, id);
    if (inst->location != w->location)
        write_marks(w, inst);
    write_rare_record(w, id, inst);
}

static void write_list(Writer *w, Id container)
{
    const Inst *inst;
    for (Id id = ir_first(w->m, container); id; id = inst->next) {
        inst = ir_inst(w->m, id);
        if (inst->location != w->location)
            write_marks(w, inst);
        write_record(w, id, inst);
    }
}

static void end_marks(Writer *w)
{
    w->location = 0;
    w->in_force = (Location){0};
}

static void write_function(Writer *w, Id function)
{
    const Module *m = w->m;
    write_located(w, function);
    write_list(w, ir_params(m, function));
    ir_foreach(m, function, block) {
        write_located(w, block);
        write_list(w, block);
        if (op_is_terminator(ir_op(m, ir_terminator(m, block))))
            end_marks(w);
    }
    uint32_t end_location = ir_inst(m, ir_params(m, function))->location;
    if (m->pristine && end_location != w->location)
        write_verbatim_marks(w, end_location);
    write_rare_record(w, 0, &(Inst){.op = OpFunctionEnd});
    end_marks(w);
}

static bool is_declaration(const Module *m, Id id)
{
    return ir_op(m, id) == OpFunction && !ir_entry_block(m, id);
}

static void write_functions(Writer *w)
{
    const Module *m = w->m;
    /* Declarations must precede definitions, wherever passes left them. */
    if (!m->pristine)
        ir_foreach(m, SECTION_FUNCTIONS, id)
            if (is_declaration(m, id))
                write_function(w, id);
    ir_foreach(m, SECTION_FUNCTIONS, id) {
        if (ir_op(m, id) != OpFunction)
            write_located(w, id);
        else if (m->pristine || !is_declaration(m, id))
            write_function(w, id);
    }
}

/* Writes the unknown instructions that followed `after`, or all that the section has left. */
static void write_asides(Writer *w, Section section, Id after, bool all)
{
    for (; w->next_aside < w->m->asides.count; w->next_aside++) {
        const Aside *aside = &w->m->asides.data[w->next_aside];
        if (aside->section != section || (aside->after != after && !all))
            return;
        write_rare_record(w, aside->id, ir_inst(w->m, aside->id));
    }
}

static void write_leading_section(Writer *w, Section section)
{
    const Module *m = w->m;
    bool annotations = section == SECTION_NAMES || section == SECTION_DECORATIONS;
    write_asides(w, section, 0, false);
    ir_foreach(m, section, id) {
        const Inst *inst = ir_inst(m, id);
        /* These sections also hold declarations, such as those of alias scopes. */
        bool has_target = annotations && inst->count && !ir_has_result(inst);
        bool is_gone = has_target && ir_is_erased(m, as_annotation(inst)->target);
        if (!is_gone && has_target && inst->id_mask == 1 && inst->count <= IR_MASK_BITS)
            write_annotation(w, inst);
        else if (!is_gone)
            write_rare_record(w, id, inst);
        if (m->asides.count)
            write_asides(w, section, id, false);
    }
    write_asides(w, section, 0, true);
}

Words binary_write(const Module *m)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Writer w = {.m = m,
                .numbers = arena_zeroed(scratch, uint32_t, m->id_count),
                .keep_numbers = m->pristine || m->keeps_numbers || m->first_unknown};
    if (m->pristine)
        memcpy(w.numbers, m->source_ids.values, MIN(m->source_ids.size, m->id_count) * sizeof(Id));
    w.bound = w.keep_numbers ? m->source_bound : 1;
    vec_reserve(m->arena, &w.out, MAX(m->source_ids.size * 5u, 1024u));
    words_append(m->arena, &w.out, WORDS(SPIRV_MAGIC, m->version, m->generator, 0, m->schema));

    for (Section section = SECTION_CAPABILITIES; section < SECTION_GLOBALS; section++)
        write_leading_section(&w, section);
    write_list(&w, SECTION_GLOBALS);
    write_functions(&w);
    if (m->pristine && m->trailing_location != w.location)
        write_verbatim_marks(&w, m->trailing_location);

    w.out.data[3] = w.bound;
    arena_release(scratch, mark);
    return (Words){.data = w.out.data, .count = w.out.count, .byte_swapped = m->byte_swapped};
}
