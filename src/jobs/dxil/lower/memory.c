/* Variables, and LLVM's pointers into them.
 *
 * A pointer is followed back to its variable at each use. As long as it only steps into members it
 * becomes an access chain. After a cast, which SPIR-V's pointers lack, it is an offset in bytes,
 * and each number that is accessed is looked up at that offset in the type that the variable has.
 */
#include "base/bounds.h"
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/mangling.h"

enum {
    MAX_POINTER_STEPS = 256,
    MAX_VARIABLE_TERMS = 16,
    LONGEST_SHORT_ARRAY = 16,
    MAX_CAST_ACCESS_SIZE = 1 << 16
};

typedef struct Term {
    Id index;
    uint64_t stride;
} Term;

typedef struct Place {
    Id variable;
    Id indices[LIMIT_TYPE_NESTING];
    uint32_t index_count;
    const LlvmType *type;      /* of what the indices lead to */
    const LlvmType *container; /* the array or vector that the last index steps into, or NULL */

    bool is_cast; /* then the pointer is this far into `type`: */
    uint64_t offset;
    Term terms[MAX_VARIABLE_TERMS];
    uint32_t term_count;
} Place;

static bool is_derived(const LlvmValue *pointer)
{
    return pointer->kind == LLVM_GEP || pointer->kind == LLVM_CAST;
}

static bool is_chosen(const LlvmValue *pointer)
{
    return pointer->kind == LLVM_PHI || pointer->kind == LLVM_SELECT;
}

static void check_steps(const Translator *t, uint32_t steps)
{
    if (steps == MAX_POINTER_STEPS)
        fail(t->context, SPK_LIMIT_EXCEEDED, "a pointer is derived in more than %d steps",
             MAX_POINTER_STEPS);
}

const LlvmValue *dx_base_of(const Translator *t, const LlvmValue *pointer)
{
    for (uint32_t steps = 0;; steps++) {
        dx_check(t, pointer->type->kind == LLVM_POINTER,
                 "memory is accessed through what is not a pointer");
        if (!is_derived(pointer))
            return pointer;
        check_steps(t, steps);
        pointer = pointer->operands[0];
    }
}

/* All that is chosen from must be in one variable. The earliest is not derived from the choice. */
const LlvmValue *dx_root_of(const Translator *t, const LlvmValue *pointer)
{
    for (uint32_t steps = 0; is_chosen(pointer = dx_base_of(t, pointer)); steps++) {
        const LlvmValue *earliest = pointer;
        for (uint32_t i = 0; i < pointer->operand_count; i++) {
            const LlvmValue *operand = pointer->operands[i];
            if (operand->type->kind == LLVM_POINTER && operand->kind != LLVM_UNDEF &&
                (earliest == pointer || operand->id < earliest->id))
                earliest = operand;
        }
        check_steps(t, steps);
        pointer = earliest;
    }
    return pointer;
}

static Id declare_global(Translator *t, const LlvmValue *global, Id type)
{
    const ValueInfo *info = dx_info(t, global);
    if (info->is_task_payload)
        return ir_add_global(t->m, StorageClassTaskPayloadWorkgroupEXT, type, 0);
    if (global->type->address_space == LLVM_SPACE_GROUPSHARED)
        return ir_add_global(t->m, StorageClassWorkgroup, type, 0);
    Id initializer = 0;
    if (global->operand_count && global->operands[0]->kind != LLVM_UNDEF)
        initializer = dx_typed_value(t, global->operands[0], type);
    else if (!global->operand_count)
        dx_unsupported(t, "the variable '%s' is declared but not defined",
                       mangling_plain_name(t->arena, global->name));
    return ir_add_global(t->m, StorageClassPrivate, type, initializer);
}

static Id variable_of(Translator *t, const LlvmValue *root)
{
    ValueInfo *info = dx_info(t, root);
    if (info->id)
        return info->id;
    const LlvmType *contents = root->type->element;
    Id type = info->holds_integers ? dx_type_with_integers(t, contents) : dx_type(t, contents);
    if (root->kind == LLVM_GLOBAL)
        info->id = declare_global(t, root, type);
    else if (root->kind == LLVM_ALLOCA)
        info->id = ir_add_local(t->m, t->function, type);
    else if (dx_opcode(root) == DxGetMeshPayload)
        return info->id = dx_payload_variable(t, StorageClassTaskPayloadWorkgroupEXT, type);
    else
        dx_unsupported(t, "a pointer points at no variable");
    dx_name(t, info->id, mangling_plain_name(t->arena, root->name));
    return info->id;
}

bool dx_is_writable(Translator *t, const LlvmValue *pointer)
{
    const LlvmValue *root = dx_root_of(t, pointer);
    return root->kind != LLVM_CALL &&
           ir_storage_of(t->m, variable_of(t, root)) != StorageClassHitAttributeKHR;
}

Id dx_index(Translator *t, const LlvmValue *index)
{
    dx_check(t, index->type->kind == LLVM_INTEGER, "an index is not an integer");
    if (index->kind == LLVM_NUMBER)
        return dx_uint(t, (uint32_t)sign_extend(index->bits, index->type->width));
    return build_convert(&t->b, t->u32, dx_extend(t, index->type, dx_value(t, index), true), true);
}

static void step_into(Place *place, Id index, uint64_t member)
{
    place->indices[place->index_count++] = index;
    place->container = place->type->kind == LLVM_STRUCT ? NULL : place->type;
    place->type = llvm_member(place->type, member);
}

static void add_term(Translator *t, Place *place, Id index, uint64_t stride)
{
    uint64_t bits;
    if (ir_const_bits(t->m, index, &bits))
        place->offset += (uint64_t)sign_extend(bits, 32) * stride;
    else if (place->term_count < MAX_VARIABLE_TERMS)
        place->terms[place->term_count++] = (Term){index, stride};
    else
        dx_unsupported(t, "a cast pointer has more than %d variable indices", MAX_VARIABLE_TERMS);
}

/* What a cast pointer reaches may extend past the element that it started at. */
static void begin_cast(Translator *t, Place *place)
{
    if (!place->is_cast && place->container) {
        add_term(t, place, place->indices[--place->index_count], dx_size_of(t, place->type));
        place->type = place->container;
    }
    place->is_cast = true;
}

static void apply_gep(Translator *t, Place *place, const LlvmValue *gep)
{
    const LlvmType *type = gep->operands[0]->type->element;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const LlvmValue *operand = gep->operands[i];
        bool is_constant = operand->kind == LLVM_NUMBER;
        if (i == 1) {
            if (!is_constant || operand->bits) {
                begin_cast(t, place);
                add_term(t, place, dx_index(t, operand), dx_size_of(t, type));
            }
            continue;
        }
        dx_check(t,
                 type->kind == LLVM_STRUCT ? is_constant && operand->bits < type->count
                                           : llvm_is_composite(type),
                 "getelementptr selects a member that does not exist");
        if (!place->is_cast)
            step_into(place, dx_index(t, operand), operand->bits);
        else if (type->kind != LLVM_STRUCT)
            add_term(t, place, dx_index(t, operand), dx_size_of(t, type->element));
        else
            for (uint32_t member = 0; member < operand->bits; member++)
                place->offset += dx_size_of(t, type->members[member]);
        type = llvm_member(type, operand->bits);
    }
}

static void check_choice(const Translator *t, const LlvmValue *choice, bool is_in_its_array)
{
    const LlvmType *array = dx_root_of(t, choice)->type->element;
    if (!is_in_its_array || array->kind != LLVM_ARRAY || array->element != choice->type->element)
        dx_unsupported(t,
                       "a pointer is chosen at run time, and not among the elements of one array");
}

static void locate(Translator *t, const LlvmValue *pointer, Place *place)
{
    const LlvmValue *base = dx_base_of(t, pointer), *root = dx_root_of(t, base),
                    *steps[MAX_POINTER_STEPS];
    uint32_t count = 0;
    for (; pointer != base; pointer = pointer->operands[0])
        steps[count++] = pointer;
    place->variable = variable_of(t, root);
    place->type = root->type->element;
    place->container = NULL;
    place->index_count = place->term_count = 0;
    place->offset = 0;
    place->is_cast = false;
    if (base != root) {
        check_choice(t, base, dx_info(t, base)->id != 0);
        step_into(place, dx_info(t, base)->id, 0);
    }
    if (dx_info(t, root)->holds_integers)
        begin_cast(t, place);
    while (count--) {
        if (steps[count]->kind == LLVM_GEP)
            apply_gep(t, place, steps[count]);
        if (steps[count]->type->element != place->type)
            begin_cast(t, place);
    }
}

static Id chain_to(Translator *t, const Place *place)
{
    return build_access_chain(&t->b, place->variable, place->indices, place->index_count);
}

/* Takes from the offset what selects an element of the array at `place`. */
static Id take_element_index(Translator *t, Place *place)
{
    int64_t size = (int64_t)dx_size_of(t, place->type->element), offset = (int64_t)place->offset;
    int64_t whole = offset / size - (offset % size < 0);
    place->offset -= (uint64_t)whole * (uint64_t)size;
    Id index = dx_uint(t, (uint32_t)whole);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < place->term_count; i++) {
        Term term = place->terms[i];
        if (term.stride % (uint64_t)size) {
            place->terms[kept++] = term;
            continue;
        }
        Id step = build_binary_with(&t->b, OpIMul, term.index, term.stride / (uint64_t)size);
        index = build_binary(&t->b, OpIAdd, step, index);
    }
    place->term_count = kept;
    return index;
}

Id dx_alternative(Translator *t, const LlvmValue *choice, const LlvmValue *operand)
{
    if (choice->type->kind != LLVM_POINTER)
        return dx_typed_value(t, operand, dx_type(t, choice->type));
    if (operand->kind == LLVM_UNDEF)
        return dx_uint(t, 0);
    Place place;
    locate(t, operand, &place);
    begin_cast(t, &place);
    check_choice(t, choice, dx_root_of(t, operand) == dx_root_of(t, choice) && !place.index_count);
    Id index = take_element_index(t, &place);
    check_choice(t, choice, !place.offset && !place.term_count);
    return index;
}

/* A pointer to the number that lies `offset` bytes after a cast pointer. */
static Id number_at(Translator *t, const Place *start, uint64_t offset, const LlvmType *number)
{
    Place place = *start;
    place.offset += offset;
    while (llvm_is_composite(place.type) && place.type->count) {
        if (place.type->kind != LLVM_STRUCT) {
            step_into(&place, take_element_index(t, &place), 0);
            continue;
        }
        uint32_t member = dx_member_at(t, place.type, &place.offset);
        step_into(&place, dx_uint(t, member), member);
    }
    if (place.offset || place.term_count || !llvm_is_number(place.type) ||
        dx_size_of(t, place.type) != dx_size_of(t, number))
        dx_unsupported(t, "a cast pointer accesses a part of a number, or several as one");
    return chain_to(t, &place);
}

static Id load_numbers(Translator *t, const Place *place, uint64_t offset, const LlvmType *type)
{
    Id result_type = dx_type(t, type);
    if (llvm_is_number(type))
        return build_convert(&t->b, result_type,
                             build_load(&t->b, number_at(t, place, offset, type)), false);
    if (!type->count)
        return ir_const_null(t->m, result_type);
    Id *parts = arena_array(t->arena, Id, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        parts[i] = load_numbers(t, place, offset, llvm_member(type, i));
        offset += dx_size_of(t, llvm_member(type, i));
    }
    return build(&t->b, OpCompositeConstruct, result_type, parts, type->count);
}

static void store_numbers(Translator *t, const Place *place, uint64_t offset, const LlvmType *type,
                          Id value)
{
    if (llvm_is_number(type)) {
        Id pointer = number_at(t, place, offset, type);
        build_store(&t->b, pointer,
                    build_convert(&t->b, ir_pointee_of(t->m, pointer), value, false));
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        store_numbers(t, place, offset, llvm_member(type, i), build_extract(&t->b, value, i));
        offset += dx_size_of(t, llvm_member(type, i));
    }
}

static const LlvmType *cast_access_type(Translator *t, const LlvmValue *pointer)
{
    if (dx_size_of(t, pointer->type->element) > MAX_CAST_ACCESS_SIZE)
        fail(t->context, SPK_LIMIT_EXCEEDED, "more than %d bytes are copied through a cast pointer",
             MAX_CAST_ACCESS_SIZE);
    return pointer->type->element;
}

/* To index a matrix or a vector, DXC copies it to a local array of numbers. Choosing among so few
 * keeps them in registers, or lets the optimizer read the one that is meant where it came from. */
static bool is_in_short_array(const Translator *t, const Place *place)
{
    return !place->is_cast && place->index_count == 1 && place->container &&
           place->container->kind == LLVM_ARRAY && place->container->count > 1 &&
           place->container->count <= LONGEST_SHORT_ARRAY && llvm_is_number(place->type) &&
           ir_op(t->m, place->variable) == OpVariable &&
           ir_storage_of(t->m, place->variable) == StorageClassFunction &&
           !ir_is_constant(t->m, place->indices[0]);
}

static Id load_from_short_array(Translator *t, const Place *place)
{
    Id index = place->indices[0], elements[LONGEST_SHORT_ARRAY];
    uint32_t count = place->container->count;
    for (uint32_t i = 0; i < count; i++)
        elements[i] = dx_load(t, place->variable, dx_uint(t, i));
    if (count <= 4)
        return dx_element(t, build_vector(&t->b, elements, count), index);
    for (uint32_t bit = 1; bit < count; bit *= 2) {
        Id is_set = build_compare_with(&t->b, OpINotEqual,
                                       build_binary_with(&t->b, OpBitwiseAnd, index, bit), 0);
        for (uint32_t i = 0; i + bit < count; i += 2 * bit)
            elements[i] = build_select(&t->b, is_set, elements[i + bit], elements[i]);
    }
    return elements[0];
}

static void store_in_short_array(Translator *t, const Place *place, Id value)
{
    for (uint32_t i = 0; i < place->container->count; i++) {
        Id pointer = build_access_chain(&t->b, place->variable, WORDS(dx_uint(t, i)));
        Id is_meant = build_compare_with(&t->b, OpIEqual, place->indices[0], i);
        build_store(&t->b, pointer,
                    build_select(&t->b, is_meant, value, build_load(&t->b, pointer)));
    }
}

Id dx_load_memory(Translator *t, const LlvmValue *pointer)
{
    Place place;
    locate(t, pointer, &place);
    if (place.is_cast)
        return load_numbers(t, &place, 0, cast_access_type(t, pointer));
    if (is_in_short_array(t, &place))
        return load_from_short_array(t, &place);
    return build_load(&t->b, chain_to(t, &place));
}

void dx_store_memory(Translator *t, const LlvmValue *pointer, Id value)
{
    Place place;
    locate(t, pointer, &place);
    dx_check(t, dx_type_of(t, value) == dx_type(t, pointer->type->element),
             "a store's value does not fit its pointer");
    if (place.is_cast)
        store_numbers(t, &place, 0, cast_access_type(t, pointer), value);
    else if (is_in_short_array(t, &place))
        store_in_short_array(t, &place, value);
    else
        build_store(&t->b, chain_to(t, &place), value);
}

Id dx_whole_variable(Translator *t, const LlvmValue *pointer)
{
    const LlvmValue *root = dx_root_of(t, pointer);
    while (pointer->kind == LLVM_CAST && pointer->type->element == root->type->element)
        pointer = pointer->operands[0];
    return pointer == root && !dx_info(t, root)->holds_integers ? variable_of(t, root) : 0;
}

Id dx_atomic(Translator *t, Op op, Id pointer, Id value, Id comparand)
{
    Id type = ir_pointee_of(t->m, pointer), result_type = dx_type_of(t, value);
    uint32_t storage = ir_storage_of(t->m, pointer);
    bool is_shared =
        storage == StorageClassWorkgroup || storage == StorageClassTaskPayloadWorkgroupEXT;
    if (ir_scalar_width(t->m, type) == 64)
        ir_require(t->m, CapabilityInt64Atomics);
    Id scope = dx_uint(t, is_shared ? ScopeWorkgroup : ScopeDevice), relaxed = dx_uint(t, 0);
    value = build_reinterpret(&t->b, type, value);
    Id old = op == OpAtomicCompareExchange
                 ? dx_emit(t, op, type, pointer, scope, relaxed, relaxed, value,
                           build_reinterpret(&t->b, type, comparand))
                 : dx_emit(t, op, type, pointer, scope, relaxed, value);
    return build_reinterpret(&t->b, result_type, old);
}

Id dx_atomic_on_memory(Translator *t, const LlvmValue *instruction)
{
    static const uint16_t ops[] = {
        OpAtomicExchange, OpAtomicIAdd, OpAtomicISub, OpAtomicAnd,  0,           OpAtomicOr,
        OpAtomicXor,      OpAtomicSMax, OpAtomicSMin, OpAtomicUMax, OpAtomicUMin};
    Place place;
    locate(t, instruction->operands[0], &place);
    const LlvmType *type = instruction->operands[0]->type->element;
    dx_check(t, type->kind == LLVM_INTEGER, "an atomic operation is not on an integer");
    Id pointer = place.is_cast ? number_at(t, &place, 0, type) : chain_to(t, &place);
    Id value = dx_typed_value(t, instruction->operands[1], dx_type(t, type));
    if (instruction->kind == LLVM_ATOMIC) {
        dx_check(t, instruction->bits < COUNT_OF(ops) && ops[instruction->bits],
                 "an atomic operation is not one that DXIL has");
        return dx_atomic(t, (Op)ops[instruction->bits], pointer, value, 0);
    }
    Id replacement = dx_typed_value(t, instruction->operands[2], dx_type(t, type));
    ValueInfo *info = dx_info(t, instruction);
    info->members = arena_zeroed(t->arena, Id, 2);
    info->members[0] = dx_atomic(t, OpAtomicCompareExchange, pointer, replacement, value);
    if (info->used_members & 2)
        info->members[1] = build_compare(&t->b, OpIEqual, info->members[0], value);
    return 0;
}
