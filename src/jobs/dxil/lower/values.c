/* LLVM's types and values as SPIR-V's. Recursion is bounded by the nesting of types. */
#include "jobs/dxil/lower/resources.h"

#define MAX_OBJECT_SIZE UINT32_MAX

uint32_t dx_held_width(const Translator *t, uint32_t width)
{
    return width == 16 && t->program->has_native_16_bits ? 16 : width <= 32 ? 32 : 64;
}

Id dx_number_type(Translator *t, bool is_float, uint32_t width)
{
    return ir_require_width(t->m, is_float ? ir_type_float(t->m, width)
                                           : ir_type_int(t->m, width, false));
}

Id dx_component_type(Translator *t, DxilComponent component)
{
    uint32_t width = dx_held_width(t, component.width);
    Id type = dx_number_type(t, component.is_float, width);
    return component.is_signed ? ir_type_int(t->m, width, true) : type;
}

bool dx_is_handle(const LlvmType *type)
{
    return type->kind == LLVM_STRUCT && strcmp(type->name, "dx.types.Handle") == 0;
}

bool dx_is_hit_object(const LlvmType *type)
{
    return type->kind == LLVM_STRUCT && strcmp(type->name, "dx.types.HitObject") == 0;
}

static Id lower_type(Translator *t, const LlvmType *type, bool with_integers);

static Id lower_struct(Translator *t, const LlvmType *type, bool with_integers)
{
    if (dx_is_handle(type) || dx_is_hit_object(type))
        return ir_type_vector(t->m, t->u32, 2);
    Id *members = arena_array(t->arena, Id, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = lower_type(t, type->members[i], with_integers);
    Id id = ir_add(t->m, SECTION_GLOBALS, OpTypeStruct, 0, members, type->count);
    const char *dot = strchr(type->name, '.');
    dx_name(t, id, dot ? dot + 1 : type->name);
    return id;
}

static Id lower_new_type(Translator *t, const LlvmType *type, bool with_integers)
{
    switch (type->kind) {
    case LLVM_INTEGER:
    case LLVM_FLOAT:
        if (type->width == 1)
            return t->boolean;
        return dx_number_type(t, type->kind == LLVM_FLOAT && !with_integers,
                              dx_held_width(t, type->width));
    case LLVM_VECTOR:
    case LLVM_ARRAY: {
        dx_check(t, type->kind == LLVM_ARRAY || type->count <= DX_MAX_LANES,
                 "a vector is too long");
        Id element = lower_type(t, type->element, with_integers);
        if (type->kind == LLVM_VECTOR && type->count > 1 && type->count <= 4)
            return ir_type_vector(t->m, element, type->count);
        return ir_type_array(t->m, element, MAX(type->count, 1));
    }
    case LLVM_STRUCT: return lower_struct(t, type, with_integers);
    case LLVM_POINTER: dx_unsupported(t, "a pointer is used as a value");
    default: dxil_malformed(t->context, "a value has a type that DXIL does not have");
    }
}

static bool has_loose_bits(const Translator *t, const LlvmType *type)
{
    if (llvm_is_number(type))
        return type->kind == LLVM_INTEGER && type->width > 1 &&
               type->width < dx_held_width(t, type->width);
    bool has_any = false;
    for (uint32_t i = 0; i < (type->kind == LLVM_STRUCT ? type->count : 1); i++)
        has_any |= t->types[llvm_member(type, i)->id].has_loose_bits;
    return has_any;
}

static bool holds_handles(const Translator *t, const LlvmType *type)
{
    bool holds_any = dx_is_handle(type) ||
                     (type->kind == LLVM_ARRAY && t->types[type->element->id].holds_handles);
    for (uint32_t i = 0; type->kind == LLVM_STRUCT && i < type->count; i++)
        holds_any |= t->types[type->members[i]->id].holds_handles;
    return holds_any;
}

static Id lower_type(Translator *t, const LlvmType *type, bool with_integers)
{
    Id *known = with_integers ? &t->types[type->id].with_integers : &t->types[type->id].id;
    if (!*known) {
        *known = lower_new_type(t, type, with_integers);
        t->types[type->id].has_loose_bits = has_loose_bits(t, type);
        t->types[type->id].holds_handles = holds_handles(t, type);
    }
    return *known;
}

Id dx_type(Translator *t, const LlvmType *type)
{
    return lower_type(t, type, false);
}

Id dx_type_with_integers(Translator *t, const LlvmType *type)
{
    return lower_type(t, type, true);
}

uint64_t dx_size_of(Translator *t, const LlvmType *type)
{
    uint64_t size = t->types[type->id].size;
    if (size)
        return size;
    if (type->kind == LLVM_STRUCT)
        for (uint32_t i = 0; i < type->count; i++)
            size += dx_size_of(t, type->members[i]);
    else if (llvm_is_composite(type))
        size = dx_size_of(t, type->element) * type->count;
    else
        size = dx_held_width(t, type->width) / 8;
    if (size > MAX_OBJECT_SIZE)
        fail(t->context, SPK_LIMIT_EXCEEDED, "a variable is larger than 4 GB");
    return t->types[type->id].size = size ? size : 4;
}

uint32_t dx_member_at(Translator *t, const LlvmType *type, uint64_t *offset)
{
    uint32_t member = 0;
    while (member + 1 < type->count && *offset >= dx_size_of(t, type->members[member]))
        *offset -= dx_size_of(t, type->members[member++]);
    return member;
}

Id dx_value(Translator *t, const LlvmValue *value)
{
    ValueInfo *info = dx_info(t, value);
    if (value->type->kind == LLVM_POINTER)
        dx_type(t, value->type); /* refuses it */
    if (info->id)
        return info->id;
    if (llvm_is_constant(value))
        return dx_constant(t, value);
    if (dx_is_handle(value->type))
        return dx_handle_value(t, value);
    Id type = dx_type(t, value->type);
    dx_check(t, info->members, "a value is used before it is defined");
    return build(&t->b, OpCompositeConstruct, type, info->members, value->type->count);
}

Id dx_typed_value(Translator *t, const LlvmValue *value, Id type)
{
    Id id = dx_value(t, value);
    dx_check(t, dx_type_of(t, id) == type, "an operand has the wrong type");
    return id;
}

Id dx_lane(Translator *t, const LlvmValue *value, uint32_t lane)
{
    Id whole = dx_value(t, value);
    if (value->type->kind != LLVM_VECTOR)
        return whole;
    dx_check(t, lane < value->type->count, "vectors differ in length");
    const Id *lanes = dx_info(t, value)->lanes;
    return lanes ? lanes[lane] : build_extract(&t->b, whole, lane);
}

Id *dx_new_lanes(Translator *t, const LlvmType *vector)
{
    dx_type(t, vector); /* refuses one that is too long */
    return arena_array(t->arena, Id, MAX(vector->count, 1));
}

Id dx_from_lanes(Translator *t, const LlvmValue *value, Id *lanes)
{
    Id type = dx_type(t, value->type), number = dx_type(t, value->type->element);
    for (uint32_t i = 0; i < value->type->count; i++)
        dx_check(t, dx_type_of(t, lanes[i]) == number, "an operand has the wrong type");
    dx_info(t, value)->lanes = lanes;
    return build(&t->b, OpCompositeConstruct, type, lanes, value->type->count);
}
