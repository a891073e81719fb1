/* Recursion is bounded by the nesting of types. */
#include "jobs/dxil/lower/source_types.h"

enum {
    ANNOTATIONS_OF_STRUCTS = 0,
    ANNOTATIONS_OF_FUNCTIONS = 1,
    PARAMETER_TAGS = 1,
    FIELD_MATRIX = 2,
    FIELD_NAME = 6,
    FIELD_COMPONENT = 7,
    MATRIX_ORIENTATION = 2,
    ORIENTATION_ROW_MAJOR = 1,
    COMPONENT_BOOL = 1,
    MAX_CONVERTED_SIZE = 1 << 16
};

/* The array of rows that a matrix holds, or NULL. */
static const LlvmType *rows_of_matrix(const LlvmType *type)
{
    if (type->kind != LLVM_STRUCT || !starts_with(type->name, "class.matrix.") || type->count != 1)
        return NULL;
    const LlvmType *rows = type->members[0];
    return rows->kind == LLVM_ARRAY && rows->count >= 1 && rows->count <= 4 &&
                   rows->element->kind == LLVM_VECTOR && rows->element->count <= 4
               ? rows
               : NULL;
}

/* That of the struct or function with this name. It is empty if it was stripped. */
static const LlvmMetadata *find_annotation(const Translator *t, uint32_t kind, const char *name)
{
    const LlvmModule *module = t->program->reflection;
    const LlvmMetadata *lists = llvm_named_metadata(module, "dx.typeAnnotations");
    for (uint32_t i = 0; i < MIN(lists->count, 2); i++) {
        const LlvmMetadata *list = llvm_operand(module, lists, i);
        for (uint32_t at = 1; dxil_number(module, list, 0) == kind && at < list->count; at += 2) {
            const LlvmValue *subject = llvm_operand(module, list, at)->value;
            const char *own = !subject                         ? NULL
                              : kind == ANNOTATIONS_OF_STRUCTS ? subject->type->name
                                                               : subject->name;
            if (own && name && strcmp(own, name) == 0)
                return llvm_operand(module, list, at + 1);
        }
    }
    return llvm_metadata(module, 0);
}

/* The struct's size, then a list of tags for each member. */
static const LlvmMetadata *annotation_of(Translator *t, const LlvmType *type)
{
    TypeInfo *info = &t->types[type->id];
    if (!info->annotation)
        info->annotation = find_annotation(t, ANNOTATIONS_OF_STRUCTS, type->name);
    return info->annotation;
}

static bool is_column_major(const Translator *t, const LlvmMetadata *matrix)
{
    return dxil_number(t->program->reflection, matrix, MATRIX_ORIENTATION) != ORIENTATION_ROW_MAJOR;
}

/* A matrix is row-major as a value. In memory it is as it was declared. */
Boundary dx_boundary_of(Translator *t, const LlvmFunction *function, uint32_t position,
                        SourceType source)
{
    const LlvmModule *module = t->program->reflection;
    const LlvmType *type =
        position ? function->signature->members[position - 1] : function->signature->element;
    if (type->kind != LLVM_POINTER)
        return (Boundary){type, source, false};
    const LlvmMetadata *all = find_annotation(t, ANNOTATIONS_OF_FUNCTIONS, function->value->name);
    const LlvmMetadata *tags =
        llvm_operand(module, llvm_operand(module, all, position), PARAMETER_TAGS);
    return (Boundary){type->element, source,
                      is_column_major(t, dxil_tagged(module, tags, FIELD_MATRIX))};
}

static const LlvmMetadata *field_tag(Translator *t, const LlvmType *type, uint32_t member,
                                     uint32_t tag)
{
    const LlvmModule *module = t->program->reflection;
    return dxil_tagged(module, llvm_operand(module, annotation_of(t, type), member + 1), tag);
}

static Boundary member_of(Translator *t, Boundary outer, uint32_t index)
{
    Boundary member = outer;
    member.type = llvm_member(outer.type, index);
    if (outer.type->kind != LLVM_STRUCT)
        return member;
    const LlvmValue *component = field_tag(t, outer.type, index, FIELD_COMPONENT)->value;
    const LlvmMetadata *matrix = field_tag(t, outer.type, index, FIELD_MATRIX);
    uint32_t code = component ? (uint32_t)component->bits : 0;
    member.source = (SourceType){.is_signed = dxil_component(code).is_signed,
                                 .is_bool = code == COMPONENT_BOOL};
    member.is_column_major = is_column_major(t, matrix);
    return member;
}

bool dx_is_unsigned_at(Translator *t, const LlvmType *type, uint64_t offset)
{
    Boundary part = {.type = type};
    while (llvm_is_composite(part.type) && part.type->count && !rows_of_matrix(part.type)) {
        bool is_struct = part.type->kind == LLVM_STRUCT;
        if (is_struct && !annotation_of(t, part.type)->count)
            return false;
        offset %= dx_size_of(t, part.type);
        part = member_of(t, part, is_struct ? dx_member_at(t, part.type, &offset) : 0);
    }
    return !part.source.is_signed;
}

static Id source_number_type(Translator *t, const LlvmType *type, SourceType source)
{
    Id own = dx_type(t, type);
    if (ir_op(t->m, own) != OpTypeInt)
        return own;
    return source.is_bool ? t->boolean
                          : ir_type_int(t->m, ir_scalar_width(t->m, own), source.is_signed);
}

static Id source_struct(Translator *t, Boundary boundary)
{
    const LlvmType *type = boundary.type;
    TypeInfo *info = &t->types[type->id];
    if (info->source_type)
        return info->source_type;
    if (dx_is_handle(type))
        return dx_type(t, type);
    if (dx_is_hit_object(type))
        dx_unsupported(t, "a hit object is passed between libraries");
    Id own = dx_type(t, type), *members = arena_array(t->arena, Id, type->count);
    bool is_same = true;
    for (uint32_t i = 0; i < type->count; i++) {
        members[i] = dx_source_type(t, member_of(t, boundary, i));
        is_same &= members[i] == ir_element_type(t->m, own, i);
    }
    info->source_type =
        is_same ? own : ir_add(t->m, SECTION_GLOBALS, OpTypeStruct, 0, members, type->count);
    if (!is_same)
        dx_name(t, info->source_type, ir_name(t->m, own, IR_NO_MEMBER));
    for (uint32_t i = 0; i < type->count; i++) {
        const char *name = field_tag(t, type, i, FIELD_NAME)->string;
        if (name)
            ir_set_name(t->m, info->source_type, i, name);
    }
    return info->source_type;
}

/* A row becomes one of SPIR-V's columns. With one row or column a matrix is a vector. */
static Id source_matrix(Translator *t, const LlvmType *rows, SourceType source)
{
    Id number = source_number_type(t, rows->element->element, source);
    uint32_t columns = rows->element->count;
    if (rows->count == 1 || columns == 1)
        return ir_type_vector(t->m, number, rows->count * columns);
    Id row = ir_type_vector(t->m, number, columns);
    return ir_op(t->m, number) == OpTypeFloat
               ? ir_intern(t->m, OpTypeMatrix, 0, WORDS(row, rows->count))
               : ir_type_array(t->m, row, rows->count);
}

Id dx_source_type(Translator *t, Boundary boundary)
{
    const LlvmType *type = boundary.type;
    if (rows_of_matrix(type))
        return source_matrix(t, rows_of_matrix(type), boundary.source);
    if (type->kind == LLVM_STRUCT)
        return source_struct(t, boundary);
    if (!llvm_is_composite(type))
        return source_number_type(t, type, boundary.source);
    Id element = dx_source_type(t, member_of(t, boundary, 0));
    return type->kind == LLVM_VECTOR && type->count <= 4
               ? ir_type_vector(t->m, element, type->count)
               : ir_type_array(t->m, element, MAX(type->count, 1));
}

static void flatten(Translator *t, Id value, IdVec *numbers)
{
    Id type = dx_type_of(t, value);
    if (ir_is_scalar_type(t->m, type))
        vec_push(t->arena, numbers, value);
    else
        for (uint32_t i = 0; i < ir_element_count(t->m, type); i++)
            flatten(t, build_extract(&t->b, value, i), numbers);
}

/* Takes the numbers that it needs from `*next`. */
static Id assemble(Translator *t, Id type, const Id **next)
{
    if (ir_is_scalar_type(t->m, type))
        return build_convert(&t->b, type, *(*next)++, false);
    uint32_t count = ir_element_count(t->m, type);
    Id *parts = arena_array(t->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = assemble(t, ir_element_type(t->m, type, i), next);
    return build(&t->b, OpCompositeConstruct, type, parts, count);
}

static void transpose(Id *numbers, uint32_t rows, uint32_t columns)
{
    Id copy[16];
    memcpy(copy, numbers, (size_t)rows * columns * sizeof *numbers);
    for (uint32_t i = 0; i < rows * columns; i++)
        numbers[i % columns * rows + i / columns] = copy[i];
}

bool dx_crosses_unchanged(Translator *t, Boundary boundary)
{
    return dx_source_type(t, boundary) == dx_type(t, boundary.type) &&
           !t->types[boundary.type->id].has_loose_bits;
}

Id dx_cross_boundary(Translator *t, Boundary boundary, Id value, bool to_source)
{
    const LlvmType *type = boundary.type, *rows = rows_of_matrix(type);
    Id result_type = to_source ? dx_source_type(t, boundary) : dx_type(t, type);
    if (dx_crosses_unchanged(t, boundary))
        return value;
    if (dx_size_of(t, type) > MAX_CONVERTED_SIZE)
        fail(t->context, SPK_LIMIT_EXCEEDED,
             "a library's function has a parameter of more than %d bytes", MAX_CONVERTED_SIZE);
    if (!type->count && llvm_is_composite(type))
        return ir_const_null(t->m, result_type);
    if (!rows && (type->kind == LLVM_STRUCT || type->kind == LLVM_ARRAY)) {
        Id *parts = arena_array(t->arena, Id, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            parts[i] = dx_cross_boundary(t, member_of(t, boundary, i),
                                         build_extract(&t->b, value, i), to_source);
        return build(&t->b, OpCompositeConstruct, result_type, parts, type->count);
    }
    bool extends = to_source && t->types[type->id].has_loose_bits;
    if (!rows && !extends && type->count != 1 && type->count <= 4)
        return build_convert(&t->b, result_type, value, false);
    IdVec numbers = {0};
    flatten(t, value, &numbers);
    for (uint32_t i = 0; extends && i < numbers.count; i++)
        numbers.data[i] = dx_extend(t, llvm_scalar(rows ? rows->element : type), numbers.data[i],
                                    boundary.source.is_signed);
    if (rows && boundary.is_column_major)
        transpose(numbers.data, to_source ? rows->element->count : rows->count,
                  to_source ? rows->count : rows->element->count);
    const Id *next = numbers.data;
    return assemble(t, result_type, &next);
}
