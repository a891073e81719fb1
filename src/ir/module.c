#include "ir/module.h"

#include "base/bounds.h"
#include "ir/function.h"
#include "ir/storage.h"
#include "ir/types.h"

enum {
    LEAST_SPARE = 16,
    USUAL_GROWTH = 15,
    USUAL_SPARE = 1 << 18,
    FEW_MODULES = 8
};

/* Inlining can multiply a module, and room that stays untouched costs little. A job with many
 * modules is a link, whose inputs hardly grow. */
static size_t choose_room(Context *context, size_t count)
{
    size_t spare = context->module_count++ < FEW_MODULES
                       ? MAX(MAX(count, IR_PAGE_SIZE), MIN(count * USUAL_GROWTH, USUAL_SPARE))
                       : count / 4 + LEAST_SPARE;
    return MIN(SECTION_END + count + spare, LIMIT_INSTRUCTIONS);
}

Module *ir_module_create(Context *context, uint32_t version, uint32_t expected_count)
{
    Arena *arena = &context->arena;
    Module *m = arena_zeroed(arena, Module, 1);
    m->context = context;
    m->arena = arena;
    m->name = context->input_name;
    m->version = version;
    m->source_ids.arena = m->capabilities.words.arena = arena;
    m->pinned.words.arena = m->frozen.words.arena = arena;
    vec_push(arena, &m->locations, (Location){0});

    m->room = choose_room(context, expected_count);
    m->records = arena_array(arena, Inst, m->room);
    ir_reserve(m, SECTION_END);
    *ir_inst(m, 0) = (Inst){.args = arena_zeroed(arena, uint32_t, 4)};
    for (Id section = SECTION_CAPABILITIES; section < SECTION_END; section++)
        *ir_inst(m, section) =
            (Inst){.op = IR_LIST, .args = arena_alloc_zeroed(arena, sizeof(Children))};
    return m;
}

static void check_length(const Module *m, uint32_t op, uint32_t count)
{
    if (count <= LIMIT_INSTRUCTION_WORDS - 3)
        return;
    const GrammarInstruction *grammar = grammar_instruction(op);
    if (count > LIMIT_INSTRUCTION_WORDS - 1u - grammar->has_type - grammar->has_result)
        fail(m->context, SPK_LIMIT_EXCEEDED, "an %s would need more than %d words", op_name(op),
             LIMIT_INSTRUCTION_WORDS);
}

static void classify(const Module *m, Inst *inst)
{
    WalkResult result = ir_classify(m, inst);
    if (result != WALK_END)
        fail(m->context, SPK_INVALID_OUTPUT, "a new %s %s", op_name(inst->op),
             ir_describe_walk_failure(result));
    if (inst->op == OpExtInstImport)
        inst->ext_set = grammar_ext_set(ir_string_arg(inst, 0));
}

Id ir_create(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    check_length(m, op, count);
    Id id = ir_reserve(m, 1);
    Inst *inst = ir_inst(m, id);
    *inst = (Inst){.op = (uint16_t)op, .count = (uint16_t)count, .type = type};
    ir_allocate_args(m, id, args);
    classify(m, inst);
    return id;
}

Id ir_clone(Module *m, const Inst *source)
{
    Id id = ir_reserve(m, 1);
    Inst *inst = ir_inst(m, id);
    *inst = *source;
    inst->prev = inst->next = inst->parent = inst->annotations = 0;
    ir_allocate_args(m, id, source->args);
    for (uint32_t base = 32; base < inst->count; base += 32)
        *(inst->args - base / 32) = *(source->args - base / 32);
    return id;
}

static inline bool shapes_flow(uint32_t op)
{
    return (op >= OpLoopMerge && op <= OpUnreachable) ||
           (op >= FIRST_EXTENSION_OPCODE && op_is_terminator(op));
}

/* For an instruction that is in a list. */
static inline void note_edit(Module *m, const Inst *inst)
{
    m->pristine = false;
    if (UNLIKELY(inst->parent == SECTION_DECORATIONS))
        m->knows_notable_decorations = false;
    if (shapes_flow(inst->op))
        ir_flow_changed(m, inst->op == OpLabel ? inst->parent : ir_parent(m, inst->parent));
}

void ir_rewrite(Module *m, Id id, uint32_t op, const uint32_t *args, uint32_t count)
{
    Inst *inst = ir_inst(m, id);
    assert(inst->op != OpLabel && inst->op != OpFunction && op != OpLabel && op != OpFunction);
    check_length(m, op, count);
    bool fits = count <= inst->count;
    note_edit(m, inst);
    inst->op = (uint16_t)op;
    inst->count = (uint16_t)count;
    if (!fits)
        ir_allocate_args(m, id, args);
    else if (count)
        memmove(inst->args, args, count * sizeof *args);
    classify(m, inst);
    note_edit(m, inst);
}

void ir_truncate_args(Inst *inst, uint32_t count)
{
    assert(count <= inst->count);
    inst->count = (uint16_t)count;
    if (count < 32)
        inst->id_mask &= (uint32_t)low_bits(count);
    else if (count % 32)
        *(inst->args - count / 32) &= (uint32_t)low_bits(count % 32);
}

static inline void unlink_record(Module *m, Inst *inst)
{
    Id prev = inst->prev, next = inst->next;
    if (prev)
        ir_inst(m, prev)->next = next;
    else
        ir_children(m, inst->parent)->first = next;
    if (next)
        ir_inst(m, next)->prev = prev;
    else
        ir_children(m, inst->parent)->last = prev;
    note_edit(m, inst);
}

void ir_unlink(Module *m, Id id)
{
    Inst *inst = ir_inst(m, id);
    if (inst->parent)
        unlink_record(m, inst);
    inst->parent = 0;
}

void ir_insert(Module *m, Id container, Id before, Id id)
{
    if (before == id)
        return;
    Inst *inst = ir_inst(m, id);
    if (inst->parent)
        unlink_record(m, inst);
    Children *children = ir_children(m, container);
    Id *link_back = before ? &ir_inst(m, before)->prev : &children->last;
    Id prev = *link_back;
    *link_back = id;
    inst->parent = container;
    inst->next = before;
    inst->prev = prev;
    if (prev)
        ir_inst(m, prev)->next = id;
    else
        children->first = id;
    note_edit(m, inst);
}

Id ir_add(Module *m, Id container, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    Id id = ir_create(m, op, type, args, count);
    ir_append(m, container, id);
    return id;
}

static void mark_erased(Inst *inst)
{
    inst->op = IR_ERASED;
    inst->type = 0;
    inst->parent = 0;
}

/* Names and decorations are left in their sections; they count as gone once their target is. */
static void mark_children_erased(Module *m, Id container)
{
    ir_foreach(m, container, child)
        mark_erased(ir_inst(m, child));
}

static NOINLINE void mark_contents_erased(Module *m, Id id)
{
    if (ir_op(m, id) == OpFunction) {
        mark_children_erased(m, ir_params(m, id));
        ir_foreach(m, id, block)
            mark_children_erased(m, block);
    }
    mark_children_erased(m, id);
}

static inline void erase(Module *m, Id id, Id replacement)
{
    Inst *inst = ir_inst(m, id);
    if (UNLIKELY(inst->op == OpFunction || inst->op == OpLabel))
        mark_contents_erased(m, id);
    if (inst->parent)
        unlink_record(m, inst);
    mark_erased(inst);
    inst->type = replacement;
}

void ir_erase(Module *m, Id id)
{
    erase(m, id, 0);
}

void ir_replace(Module *m, Id id, Id replacement)
{
    replacement = ir_resolve(m, replacement);
    /* Only unreachable or invalid code defines a value by itself. */
    if (replacement != id)
        erase(m, id, replacement);
}

Id ir_resolve_slow(const Module *m, Id id)
{
    Id end = id;
    while (ir_is_erased(m, end) && ir_type_of(m, end))
        end = ir_type_of(m, end);
    while (id != end) {
        Inst *entry = ir_inst(m, id);
        id = entry->type;
        entry->type = end;
    }
    return end;
}

void ir_resolve_function(Module *m, Id function)
{
    ir_foreach_in_function(m, function, id)
        ir_resolve_few_args(m, ir_inst(m, id));
}

void ir_resolve_code(Module *m)
{
    ir_foreach_function(m, function)
        ir_resolve_function(m, function);
}

static void resolve_with_type(const Module *m, Id id)
{
    Inst *inst = ir_inst(m, id);
    inst->type = ir_resolve(m, inst->type);
    ir_resolve_args(m, inst);
}

static void resolve_list(Module *m, Id container)
{
    ir_foreach(m, container, id)
        resolve_with_type(m, id);
}

void ir_resolve_module(Module *m)
{
    for (Id section = SECTION_CAPABILITIES; section < SECTION_END; section++) {
        if (section != SECTION_NAMES && section != SECTION_DECORATIONS) {
            resolve_list(m, section);
            continue;
        }
        /* Annotations go with their target; they must not pass to its replacement. */
        ir_foreach(m, section, id) {
            const Inst *inst = ir_inst(m, id);
            if (inst->count && ir_is_erased(m, as_annotation(inst)->target))
                ir_erase(m, id);
            else
                resolve_with_type(m, id);
        }
    }
    ir_foreach_function(m, function) {
        resolve_list(m, ir_params(m, function));
        ir_foreach(m, function, block)
            resolve_list(m, block);
    }
    vec_foreach(Location, location, &m->locations) {
        const Id marks[] = {location->line, location->debug_line, location->scope};
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            if (marks[i] && !ir_is_erased(m, marks[i]))
                resolve_with_type(m, marks[i]);
    }
    m->interned = (HashTable){0};
}

static bool takes_pointer(const Module *m, const Inst *inst)
{
    ir_foreach_id(inst, ref)
        if (ir_is_pointer_type(m, ir_type_of(m, ir_resolve(m, *ref))))
            return true;
    return false;
}

/* Raw HLSL interpolates a copy of an input, and points at the texels of a copy of an image. Such a
 * variable may hold another one the next time. */
static bool is_local_copy(const Module *m, Id pointer)
{
    return ir_is_own_memory(m, ir_resolve(m, pointer));
}

Effect ir_effect_slow(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case OpExtInst:
    case OpExtInstWithForwardRefsKHR: {
        ExtSet set = ir_ext_set(m, inst);
        if (set == EXT_SET_OPENCL && takes_pointer(m, inst))
            return EFFECT_ANY;
        Effect effect = ext_instruction_effect(set, as_ext_inst(inst)->number);
        return effect == EFFECT_DERIVATIVE && inst->count > 2 &&
                       is_local_copy(m, as_ext_inst(inst)->operands[0])
                   ? EFFECT_READS
                   : effect;
    }
    case OpImageTexelPointer:
        return is_local_copy(m, as_texel(inst)->image) ? EFFECT_READS : op_effect(inst->op);
    case OpLoad: return load_effect(as_load(inst)->access);
    case OpImageRead:
    case OpImageSparseRead:
        return image_read_effect(
            HAS_OPERAND(inst, ImageReadOperands, mask) ? as_image_read(inst)->mask : 0);
    default: return op_effect(inst->op);
    }
}
