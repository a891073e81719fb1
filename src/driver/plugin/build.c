/* Making instructions for a plugin: what may be made, and where it goes. */
#include "base/bounds.h"
#include "driver/plugin/host.h"
#include "format/binary/binary.h"
#include "ir/storage.h"

static void expect_words(Host *h, const uint32_t *words, size_t count)
{
    if (count > LIMIT_INSTRUCTION_WORDS - 3)
        host_fail(h, 0, "%zu operands are more than an instruction can hold", count);
    if (count)
        host_expect_pointer(h, words, "operands");
}

WordVec host_join_words(Host *h, const uint32_t *head, uint32_t head_count, const uint32_t *tail,
                        size_t tail_count)
{
    expect_words(h, tail, tail_count);
    h->joined.count = 0;
    words_append(h->m->arena, &h->joined, head, head_count);
    words_append(h->m->arena, &h->joined, tail, (uint32_t)tail_count);
    return h->joined;
}

void host_expect_type(Host *h, Id type)
{
    uint32_t op = host_expect(h, type)->op;
    if (!op_is_type(op) && op != IR_UNKNOWN_RESULT)
        host_fail(h, type, "handle %u is an %s, not a type", type, op_name(op));
}

static void expect_known(Host *h, uint32_t op)
{
    if (!op_is_known(op))
        host_fail(h, 0, "opcode %u is not in the grammar of this release", op);
}

/* An input may have such a value, but from a plugin it is far more likely a slip. */
static void expect_known_enumerants(Host *h, const Inst *draft)
{
    OperandWalker walker;
    Operand operand;
    ir_walk_operands(h->m, draft, &walker);
    while (walker_next(&walker, &operand) == WALK_OPERAND) {
        const GrammarKind *kind = &grammar_kinds[operand.kind];
        uint32_t word = draft->args[operand.offset];
        bool is_known =
            kind->category != CATEGORY_VALUE_ENUM || grammar_enumerant(operand.kind, word);
        for (uint32_t bits = word; kind->category == CATEGORY_BIT_ENUM && bits; bits &= bits - 1)
            is_known = is_known && grammar_enumerant(operand.kind, 1u << lowest_bit_index(bits));
        if (!is_known)
            host_fail(h, 0, "%s %u is not in the grammar of this release", grammar_name(kind->name),
                      word);
    }
}

Inst host_draft(Host *h, uint32_t op, Id type, const uint32_t *operands, size_t count)
{
    expect_known(h, op);
    expect_words(h, operands, count);
    if (grammar_instruction(op)->has_type != (type != 0))
        host_fail(h, 0, "an %s %s result type", op_name(op), type ? "has no" : "needs a");
    if (type)
        host_expect_type(h, type);
    if (count && op == OpSwitch)
        host_expect_result(h, operands[0]);
    if (count && op_is_ext_inst(op))
        host_expect_op(h, operands[0], OpExtInstImport);

    uint32_t masks = (uint32_t)count / 32;
    h->words.count = 0;
    vec_reserve(h->m->arena, &h->words, masks + count + 1);
    Inst draft = {
        .op = (uint16_t)op, .count = (uint16_t)count, .type = type, .args = h->words.data + masks};
    if (count)
        memcpy(draft.args, operands, count * sizeof *operands);
    WalkResult result = ir_classify(h->m, &draft);
    if (result != WALK_END)
        host_fail(h, 0, "the %s %s", op_name(op), ir_describe_walk_failure(result));
    if (host_has_version(h, 2))
        expect_known_enumerants(h, &draft);
    ir_foreach_id(&draft, ref)
        host_expect_result(h, *ref);
    return draft;
}

static bool may_be_global(uint32_t op)
{
    return op_is_variable(op) || op_is_ext_inst(op) || op == OpUndef || op == OpPoisonKHR;
}

bool host_may_hold(const Module *m, Id container, uint32_t op)
{
    switch (op) {
    case OpFunction: return container == SECTION_FUNCTIONS;
    case OpLabel: return ir_op(m, container) == OpFunction;
    case OpFunctionParameter: return ir_op(m, container) == IR_LIST && !is_section(container);
    case OpFunctionEnd:
    case OpLine:
    case OpNoLine:
    case OpDecorationGroup:
    case OpGroupDecorate:
    case OpGroupMemberDecorate: return false;
    default: break;
    }
    Section section = binary_fixed_section(op);
    if (section)
        return container == section;
    return ir_op(m, container) == OpLabel || (container == SECTION_GLOBALS && may_be_global(op));
}

static Place place_in_block(const Module *m, Place place, uint32_t op)
{
    if (op_is_terminator(op))
        return place;
    if (!place.before && (op == OpPhi || op_is_variable(op)))
        return (Place){place.container, ir_first(m, place.container)};
    if (!place.before && op_is_terminator(ir_op(m, ir_last(m, place.container))))
        place.before = ir_last(m, place.container);
    if (op_is_terminator(ir_op(m, place.before)) && op_is_merge(ir_op(m, ir_prev(m, place.before))))
        place.before = ir_prev(m, place.before);
    return place;
}

Place host_find_place(Host *h, Id where, uint32_t op)
{
    const Module *m = h->m;
    expect_known(h, op);
    Place place = {where, 0};
    if (!is_section(where)) {
        const Inst *anchor = host_expect(h, where);
        if (!is_section(anchor->parent) || (anchor->op == OpFunction && op != OpFunction))
            host_expect_editable(h, where);
        if (anchor->op == OpFunction && op == OpFunctionParameter)
            place.container = ir_params(m, where);
        else if (anchor->op == op || (anchor->op != OpFunction && anchor->op != OpLabel))
            place = (Place){anchor->parent, where};
    }
    if (!host_may_hold(m, place.container, op))
        host_fail(h, is_section(where) ? 0 : where, "an %s cannot be put there", op_name(op));
    return ir_op(m, place.container) == OpLabel ? place_in_block(m, place, op) : place;
}

void host_note_edit(Host *h, Id id)
{
    Module *m = h->m;
    const Inst *inst = ir_inst(m, id);
    host_touch(h);
    if (map_get(&h->type_marks, id) || op_is_constant(inst->op))
        h->type_marks = (IndexMap){.arena = m->arena};
    if (inst->op == OpLabel || op_is_terminator(inst->op) || op_is_merge(inst->op))
        flow_invalidate(h, ir_function_of(m, id));
    else if (inst->parent == SECTION_CAPABILITIES)
        ir_refresh_capabilities(m);
    else if (inst->parent == SECTION_GLOBALS)
        ir_offer_for_interning(m, id);
}

Id host_emit(Host *h, Place place, Id source, uint32_t op, Id type, const uint32_t *args,
             uint32_t count)
{
    Builder builder = {h->m, place.container, place.before,
                       .location = ir_inst(h->m, source)->location};
    Id id = build(&builder, op, type, args, count);
    flow_note_placed(h, id);
    return id;
}

Id host_build(Host *h, Id where, uint32_t op, Id type, const uint32_t *operands, size_t count)
{
    Module *m = h->m;
    if (op == OpFunction || op == OpLabel)
        host_fail(h, 0, "an %s is made by %s", op_name(op),
                  op == OpLabel ? "add_block" : "add_function");
    if (op == OpMemoryModel)
        host_fail(h, 0, "the module has an OpMemoryModel already");
    Place place = host_find_place(h, where, op);
    Inst draft = host_draft(h, op, type, operands, count);
    Id id;
    if (ir_op(m, place.container) == OpLabel) {
        Id neighbour = place.before ? place.before : ir_last(m, place.container);
        id = host_emit(h, place, neighbour, op, type, draft.args, draft.count);
    } else {
        id = ir_create(m, op, type, draft.args, draft.count);
        if (place.container == SECTION_NAMES || place.container == SECTION_DECORATIONS)
            ir_attach_annotation(m, id);
        else
            ir_insert(m, place.container, place.before, id);
    }
    host_note_edit(h, id);
    return id;
}

Id host_build_glsl(Host *h, Id where, uint32_t op, Id type, const Id *arguments, size_t count)
{
    Id set = host_add_import(h, "GLSL.std.450");
    WordVec words = host_join_words(h, WORDS(set, op), arguments, count);
    return host_build(h, where, OpExtInst, type, words.data, words.count);
}

Id host_declare(Host *h, uint32_t op, Id type, const uint32_t *operands, size_t count)
{
    Section section = may_be_global(op) ? SECTION_GLOBALS : binary_fixed_section(op);
    expect_known(h, op);
    if (!section)
        host_fail(h, 0, "an %s is no declaration", op_name(op));
    if (!ir_op_is_internable(op))
        return host_build(h, section, op, type, operands, count);
    Inst draft = host_draft(h, op, type, operands, count);
    return ir_intern(h->m, op, type, draft.args, draft.count);
}

Id host_constant(Host *h, Id type, uint64_t bits)
{
    Module *m = h->m;
    host_expect_type(h, type);
    Id scalar = ir_op(m, type) == OpTypeVector ? ir_element_type(m, type, 0) : type;
    bool has_bits = ir_op(m, scalar) == OpTypeBool ||
                    (ir_is_scalar_type(m, scalar) && ir_scalar_width(m, scalar) - 1 < 64);
    if (!has_bits || ir_lane_count(m, type) > LIMIT_INSTRUCTION_WORDS - 3)
        host_fail(h, type, "the type is no scalar of up to 64 bits, and no vector of those");
    return ir_const_splat(m, type, bits);
}

Id host_add_function(Host *h, Id function_type, uint32_t control)
{
    const Inst *type = host_expect_op(h, function_type, OpTypeFunction);
    ir_foreach_id(type, ref)
        host_expect_type(h, *ref);
    host_touch(h);
    return ir_add_function(h->m, function_type, control);
}

Id host_add_block(Host *h, Id where)
{
    Place place = host_find_place(h, where, OpLabel);
    Id block = ir_create(h->m, OpLabel, 0, NULL, 0);
    ir_insert(h->m, place.container, place.before, block);
    host_note_edit(h, block);
    return block;
}

Id host_add_string(Host *h, const char *text)
{
    host_expect_pointer(h, text, "text");
    host_touch(h);
    return ir_add_string(h->m, text);
}

void host_add_capability(Host *h, uint32_t capability)
{
    if (!grammar_enumerant(OPERAND_CAPABILITY, capability))
        host_fail(h, 0, "capability %u is not in the grammar of this release", capability);
    ir_add_capability(h->m, capability);
}

void host_add_extension(Host *h, const char *name)
{
    host_expect_pointer(h, name, "name");
    ir_add_extension(h->m, name);
}

Id host_add_import(Host *h, const char *name)
{
    host_expect_pointer(h, name, "name");
    return ir_import(h->m, name);
}

void host_add_to_interface(Host *h, Id entry_point, Id variable)
{
    const Module *m = h->m;
    host_expect_op(h, entry_point, OpEntryPoint);
    const Inst *inst = host_expect(h, variable);
    if (!op_is_variable(inst->op) || inst->parent != SECTION_GLOBALS)
        host_fail(h, variable, "handle %u is not a global variable", variable);
    uint32_t storage = inst->args[0];
    if (m->version < VERSION(1, 4) && storage != StorageClassInput && storage != StorageClassOutput)
        return;
    EntryPointView view = ir_view_entry_point(m, entry_point);
    for (uint32_t i = 0; i < view.interface_count; i++)
        if (view.interface[i] == variable)
            return;
    host_append_operands(h, entry_point, &variable, 1);
}

void host_decorate(Host *h, Id target, uint32_t member, uint32_t kind, const uint32_t *values,
                   size_t count)
{
    bool whole = member == IR_NO_MEMBER;
    WordVec words = whole ? host_join_words(h, WORDS(target, kind), values, count)
                          : host_join_words(h, WORDS(target, member, kind), values, count);
    Inst draft = host_draft(h, whole ? OpDecorate : OpMemberDecorate, 0, words.data, words.count);
    if (draft.id_mask != 1)
        host_fail(h, 0, "%s takes ids, so it needs an OpDecorateId",
                  grammar_enumerant_name(OPERAND_DECORATION, kind));
    ir_decorate(h->m, target, member, kind, values, (uint32_t)count);
}

void host_set_name(Host *h, Id target, uint32_t member, const char *name)
{
    host_expect_result(h, target);
    host_expect_pointer(h, name, "name");
    const char *old = ir_name(h->m, target, member);
    if (old && strcmp(old, name) == 0)
        return;
    host_touch(h);
    ir_set_name(h->m, target, member, name);
}
