#include "base/bounds.h"
#include "format/binary/binary.h"
#include "ir/ir.h"
#include "ir/storage.h"

enum {
    MOST_LEADING_WORDS = 3, /* the opcode, the type and the result */
    USUAL_HEADS = (IR_MASK_BITS - 1) << 16 | (SHAPE_LIMIT - 1) /* the bits of counts and opcodes */
};

_Static_assert((SHAPE_LIMIT & (SHAPE_LIMIT - 1)) == 0, "USUAL_HEADS needs a power of two");

typedef struct Writer {
    const Module *m;
    WordVec out;
    uint32_t *numbers; /* for each Id that has been mentioned */
    uint32_t bound;
    uint32_t location; /* of the previous instruction */
    Location in_force;
    uint32_t next_aside;
} Writer;

NOINLINE static uint32_t assign_number(Writer *w, Id mentioned)
{
    Id id = ir_resolve(w->m, mentioned);
    if (!id || ir_is_erased(w->m, id))
        fail(w->m->context, SPK_INVALID_OUTPUT, "%s is still used after it was erased",
             ir_describe(w->m, id));
    if (!w->numbers[id])
        w->numbers[id] = w->bound++;
    return w->numbers[mentioned] = w->numbers[id];
}

static inline uint32_t number(Writer *w, Id id)
{
    return w->numbers[id] ? w->numbers[id] : assign_number(w, id);
}

/* Returns where the next instruction goes. */
static inline uint32_t *make_room(Writer *w, uint32_t count)
{
    vec_reserve(w->m->arena, &w->out, MOST_LEADING_WORDS + count);
    return w->out.data + w->out.count;
}

/* `id` is zero for a mark that may be written many times, each with a result of its own. */
static void write_record(Writer *w, Id id, const Inst *inst)
{
    const GrammarInstruction *grammar = grammar_instruction(inst->op);
    uint32_t length = 1u + grammar->has_type + grammar->has_result + inst->count;
    uint32_t *out = make_room(w, inst->count);
    w->out.count += length;
    *out++ = length << 16 | inst->op;
    if (grammar->has_type)
        *out++ = number(w, inst->type);
    if (grammar->has_result)
        *out++ = id ? number(w, id) : w->bound++;
    for (uint32_t i = 0; i < inst->count; i++)
        out[i] = inst->args[i];
    ir_foreach_id(inst, ref)
        out[ref - inst->args] = number(w, *ref);
}

static void write_verbatim_marks(Writer *w, uint32_t location)
{
    w->location = location;
    for (Id mark = w->m->locations.data[location].verbatim; mark; mark = ir_next(w->m, mark))
        write_record(w, mark, ir_inst(w->m, mark));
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
        write_record(w, 0, ir_inst(w->m, wanted));
    } else {
        const Inst *ended = ir_inst(w->m, *in_force);
        uint32_t args[] = {ended->args[0], cancel};
        Inst extended = {
            .op = OpExtInst, .count = 2, .type = ended->type, .args = args, .id_mask = 1};
        write_record(w, 0, ended->op == OpLine ? &(Inst){.op = OpNoLine} : &extended);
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
    write_record(w, id, inst);
}

/* Writes the instructions from `id` on that need no marks, no more room and no replacements, and
 * returns the first that does. It calls nothing, and has no branch on the opcode: what an
 * instruction lacks is written too, and then overwritten. */
NOINLINE static Id write_run(Writer *w, Id id)
{
    const Module *m = w->m;
    uint32_t *numbers = w->numbers, *out = w->out.data + w->out.count, bound = w->bound;
    const uint32_t *end = w->out.data + w->out.capacity - (MOST_LEADING_WORDS + IR_MASK_BITS);
    const uint32_t location = w->location;
    for (const Inst *inst; id; id = inst->next) {
        inst = ir_inst(m, id);
        uint32_t head = (uint32_t)inst->count << 16 | inst->op;
        if (UNLIKELY(head & ~(uint32_t)USUAL_HEADS) || UNLIKELY(inst->location != location) ||
            UNLIKELY(out > end))
            break;
        size_t count = head >> 16, place = grammar_shapes[head & 0xFFFF].result_word;
        if (UNLIKELY((out[1] = numbers[inst->type]) < place / 2))
            break;
        uint32_t known = numbers[id], if_fresh = 0u - (known < (place + 1) / 2);
        out[place] = numbers[id] = known | (bound & if_fresh);
        bound -= if_fresh;
        out[0] = head + (uint32_t)((1 + place) << 16);

        uint32_t *to = out + 1 + place;
        const uint32_t *from = inst->args;
        for (size_t i = 0, mask = inst->id_mask; i < count; i++, mask >>= 1) {
            uint32_t word = from[i];
            if (mask & 1 && UNLIKELY(!(word = numbers[word]))) {
                if (!from[i] || ir_is_erased(m, from[i]))
                    goto stop;
                word = numbers[from[i]] = bound++;
            }
            to[i] = word;
        }
        out = to + count;
    }
stop:
    w->out.count = (uint32_t)(out - w->out.data);
    w->bound = bound;
    return id;
}

static inline void write_list(Writer *w, Id container)
{
    for (Id id = ir_first(w->m, container); id && (id = write_run(w, id)) != 0;
         id = ir_next(w->m, id))
        write_located(w, id);
}

static inline void write_label(Writer *w, Id label)
{
    if (ir_inst(w->m, label)->location != w->location) {
        write_located(w, label);
        return;
    }
    uint32_t *out = make_room(w, 0);
    out[0] = 2 << 16 | OpLabel;
    out[1] = number(w, label);
    w->out.count += 2;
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
        write_label(w, block);
        write_list(w, block);
        if (op_is_terminator(ir_op(m, ir_terminator(m, block))))
            end_marks(w);
    }
    uint32_t end_location = ir_inst(m, ir_params(m, function))->location;
    if (m->pristine && end_location != w->location)
        write_verbatim_marks(w, end_location);
    write_record(w, 0, &(Inst){.op = OpFunctionEnd});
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
        write_record(w, aside->id, ir_inst(w->m, aside->id));
    }
}

/* For two words or more. Pieces of a fixed size may overlap, and need no call. */
static inline void copy_few_words(uint32_t *to, const uint32_t *from, size_t count)
{
    if (count <= 4) {
        memcpy(to, from, 2 * sizeof *to);
        memcpy(to + count - 2, from + count - 2, 2 * sizeof *to);
        return;
    }
    memcpy(to + count - 4, from + count - 4, 4 * sizeof *to);
    for (size_t i = 0; i < count - 4; i += 4)
        memcpy(to + i, from + i, 4 * sizeof *to);
}

/* The same as write_run, for names and decorations whose only id is their target. */
NOINLINE static Id write_annotation_run(Writer *w, Id id)
{
    const Module *m = w->m;
    uint32_t *numbers = w->numbers, *out = w->out.data + w->out.count, bound = w->bound;
    const uint32_t *end = w->out.data + w->out.capacity - (MOST_LEADING_WORDS + IR_MASK_BITS);
    for (const Inst *inst; id; id = inst->next) {
        inst = ir_inst(m, id);
        uint32_t op = inst->op, count = inst->count;
        bool is_plain =
            op == OpName || op == OpMemberName || op == OpDecorate || op == OpMemberDecorate;
        if (!is_plain || inst->id_mask != 1 || count - 2 > IR_MASK_BITS - 2 || out > end)
            break;
        Id target = as_annotation(inst)->target;
        if (!target)
            break;
        if (ir_is_erased(m, target))
            continue;
        out[0] = (1 + count) << 16 | op;
        copy_few_words(out + 1, inst->args, count);
        uint32_t is_fresh = !numbers[target];
        out[1] = numbers[target] |= bound & (0u - is_fresh);
        bound += is_fresh;
        out += 1 + count;
    }
    w->out.count = (uint32_t)(out - w->out.data);
    w->bound = bound;
    return id;
}

static void write_leading_section(Writer *w, Section section)
{
    const Module *m = w->m;
    bool annotations = section == SECTION_NAMES || section == SECTION_DECORATIONS;
    bool has_asides = m->asides.count != 0;
    if (has_asides)
        write_asides(w, section, 0, false);
    ir_foreach(m, section, id) {
        if (annotations && !has_asides && !(id = write_annotation_run(w, id)))
            break;
        const Inst *inst = ir_inst(m, id);
        /* These sections also hold declarations, such as those of alias scopes. */
        bool has_target = annotations && inst->count && !ir_has_result(inst);
        if (!has_target || !ir_is_erased(m, as_annotation(inst)->target))
            write_record(w, id, inst);
        if (has_asides)
            write_asides(w, section, id, false);
    }
    if (has_asides)
        write_asides(w, section, 0, true);
}

static void keep_source_numbers(Writer *w)
{
    const Module *m = w->m;
    uint32_t count = MIN(m->source_ids.size, m->id_count);
    memcpy(w->numbers, m->source_ids.values, count * sizeof *w->numbers);
    for (Id id = 0; !m->pristine && id < count; id++)
        if (ir_is_erased(m, id))
            w->numbers[id] = 0;
    w->bound = m->source_bound;
}

Words binary_write(const Module *m)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Writer w = {.m = m, .numbers = arena_zeroed(scratch, uint32_t, m->id_count), .bound = 1};
    if (m->pristine || m->keeps_numbers || m->first_unknown)
        keep_source_numbers(&w);
    vec_reserve(m->arena, &w.out, MAX(m->source_ids.size * 5u, 1024u));
    words_append(m->arena, &w.out, WORDS(SPIRV_MAGIC, m->version, m->generator, 0, m->schema));

    for (Section section = SECTION_CAPABILITIES; section < SECTION_GLOBALS; section++)
        write_leading_section(&w, section);
    write_list(&w, SECTION_GLOBALS);
    write_functions(&w);
    if (m->pristine && m->trailing_location != w.location)
        write_verbatim_marks(&w, m->trailing_location);

    if (w.bound > LIMIT_ID_BOUND)
        fail(m->context, SPK_LIMIT_EXCEEDED, "the result needs an id bound above %d",
             LIMIT_ID_BOUND);
    w.out.data[3] = w.bound;
    arena_release(scratch, mark);
    return (Words){.data = w.out.data, .count = w.out.count, .byte_swapped = m->byte_swapped};
}
