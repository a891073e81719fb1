#include "analysis/describe.h"

#include "analysis/layout.h"
#include "ir/ir.h"

enum {
    MOST_INDIRECTIONS = 8
};

Describer describer_make(const Module *m, Arena *result)
{
    return (Describer){m, result, .type_places = {.arena = m->arena},
                       .struct_places = {.arena = m->arena}, .ruler = {m, .arena = m->arena}};
}

const char *describe_text(const Describer *d, const char *text)
{
    return text ? arena_string(d->result, text, strlen(text)) : NULL;
}

static const char *unless_empty(const Describer *d, const char *name)
{
    return name && *name ? describe_text(d, name) : NULL;
}

const char *describe_name(const Describer *d, Id target, uint32_t member)
{
    return unless_empty(d, ir_name(d->m, target, member));
}

uint32_t describe_decoration(const Module *m, Id target, uint32_t kind)
{
    uint32_t value;
    return ir_decoration_value(m, target, IR_NO_MEMBER, kind, &value) ? value : SPK_ABSENT;
}

static spk_type number_type(const Describer *d, Id type)
{
    const Inst *inst = ir_inst(d->m, type);
    uint32_t width = as_number_type(inst)->width;
    if (ir_is_encoded_float(d->m, type))
        return (spk_type){
            grammar_enumerant_name(OPERAND_FP_ENCODING, as_float_type(inst)->encoding),
            SPK_TYPE_OTHER, .width = width};
    if (inst->op == OpTypeFloat)
        return (spk_type){arena_printf(d->result, "float%u", width), SPK_TYPE_FLOAT,
                          .width = width};
    bool is_signed = as_int_type(inst)->is_signed;
    return (spk_type){arena_printf(d->result, "%sint%u", is_signed ? "" : "u", width),
                      is_signed ? SPK_TYPE_INT : SPK_TYPE_UINT, .width = width};
}

static spk_type innermost_type(const Describer *d, Id type)
{
    switch (ir_op(d->m, type)) {
    case OpTypeInt:
    case OpTypeFloat: return number_type(d, type);
    case OpTypeVoid: return (spk_type){"void", .kind = SPK_TYPE_VOID};
    case OpTypeBool: return (spk_type){"bool", .kind = SPK_TYPE_BOOL};
    case OpTypeStruct: return (spk_type){"struct", .kind = SPK_TYPE_STRUCT};
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: return (spk_type){"pointer", .kind = SPK_TYPE_POINTER};
    case OpTypeImage: return (spk_type){"image", .kind = SPK_TYPE_IMAGE};
    case OpTypeSampler: return (spk_type){"sampler", .kind = SPK_TYPE_SAMPLER};
    case OpTypeSampledImage: return (spk_type){"sampled_image", .kind = SPK_TYPE_SAMPLED_IMAGE};
    case OpTypeAccelerationStructureKHR:
        return (spk_type){"acceleration_structure", .kind = SPK_TYPE_ACCELERATION_STRUCTURE};
    default: return (spk_type){.name = type ? op_name(ir_op(d->m, type)) : NULL};
    }
}

static void add_dimensions(const Describer *d, Id type, spk_type *described)
{
    const Module *m = d->m;
    VEC(const spk_dimension *) dimensions = {0};
    for (; type_is_array(m, type); type = ir_element_type(m, type, 0)) {
        Id length = type_length_constant(m, type);
        vec_push(d->result, &dimensions,
                 DESCRIPTION(d->result, spk_dimension, type_default_length(m, type),
                             layout_array_stride(m, type), op_is_spec_constant(ir_op(m, length)),
                             describe_decoration(m, length, DecorationSpecId)));
    }
    described->dimensions = dimensions.data;
    described->dimension_count = dimensions.count;
}

static const spk_struct *find_struct(Describer *d, Id type)
{
    if (!map_get(&d->struct_places, type)) {
        vec_push(d->result, &d->structs,
                 DESCRIPTION(d->result, spk_struct, describe_name(d, type, IR_NO_MEMBER),
                             .index = d->structs.count));
        vec_push(d->m->arena, &d->struct_types, type);
        map_set(&d->struct_places, type, d->structs.count);
    }
    return d->structs.data[map_get(&d->struct_places, type) - 1];
}

static const spk_type *make_type(Describer *d, Id type, uint32_t indirections)
{
    const Module *m = d->m;
    Id element = innermost_element(m, type);
    spk_type described = innermost_type(d, ir_scalar_type(m, element));
    described.storage_class =
        ir_is_pointer_type(m, element) ? ir_as_pointer_type(m, element)->storage : SPK_ABSENT;
    if (ir_op(m, element) == OpTypeMatrix) {
        described.columns = ir_element_count(m, element);
        described.components = ir_lane_count(m, ir_element_type(m, element, 0));
    } else if (ir_op(m, element) == OpTypeVector) {
        described.components = ir_lane_count(m, element);
    } else if (ir_op(m, element) == OpTypeStruct) {
        described.structure = find_struct(d, element);
    }
    if (ir_pointee_type(m, element) && indirections < MOST_INDIRECTIONS)
        described.pointee = make_type(d, ir_pointee_type(m, element), indirections + 1);
    add_dimensions(d, type, &described);
    return arena_copy(d->result, &described, sizeof described);
}

const spk_type *describe_data_type(Describer *d, Id type)
{
    if (!map_get(&d->type_places, type)) {
        vec_push(d->m->arena, &d->types, make_type(d, type, 0));
        map_set(&d->type_places, type, d->types.count);
    }
    return d->types.data[map_get(&d->type_places, type) - 1];
}

static const char **member_names(const Module *m, Id type)
{
    uint32_t count = ir_inst(m, type)->count;
    const char **names = arena_zeroed(m->arena, const char *, count);
    ir_foreach_annotation(m, type, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op == OpMemberName && as_annotation(inst)->member < count)
            names[as_annotation(inst)->member] = ir_string_arg(inst, 2);
    }
    return names;
}

static const spk_member *make_member(Describer *d, Id type, const char *name, MemberLayout layout)
{
    spk_member *member = DESCRIPTION(d->result, spk_member, unless_empty(d, name),
                                     describe_data_type(d, type), .offset = SPK_ABSENT);
    if (layout.has_offset) {
        member->offset = layout.offset;
        member->size = ruler_size(&d->ruler, type, layout);
    }
    if (layout.matrix_stride && member->type->columns) {
        member->matrix_stride = layout.matrix_stride;
        member->is_row_major = layout.row_major;
    }
    return member;
}

/* Their members may name more structs. */
void describe_structs(Describer *d)
{
    const Module *m = d->m;
    for (uint32_t index = 0; index < d->structs.count; index++) {
        spk_struct *described = d->structs.data[index];
        Id type = d->struct_types.data[index];
        const Inst *inst = ir_inst(m, type);
        const MemberLayout *layouts = layout_members(m, type, m->arena);
        const char **names = member_names(m, type);
        const spk_member **members = arena_array(d->result, const spk_member *, inst->count);
        for (uint32_t i = 0; i < inst->count; i++)
            members[i] = make_member(d, inst->args[i], names[i], layouts[i]);
        described->members = members;
        described->member_count = inst->count;
        if (inst->count && layouts[0].has_offset)
            described->size = ruler_size(&d->ruler, type, (MemberLayout){0});
    }
}

void describe_block_range(const Module *m, Id variable, uint32_t *offset, uint32_t *size)
{
    Id type = variable_data_type(m, variable);
    uint32_t end = layout_size(m, type, (MemberLayout){0}), start = end;
    if (ir_op(m, type) == OpTypeStruct) {
        const MemberLayout *members = layout_members(m, type, m->arena);
        for (uint32_t i = 0; i < ir_inst(m, type)->count; i++)
            start = MIN(start, members[i].offset);
    }
    *offset = start;
    *size = end - start;
}

spk_resource_kind describe_resource_kind(DescriptorKind kind)
{
    static const spk_resource_kind kinds[] = {
        [DESCRIPTOR_SAMPLER] = SPK_RESOURCE_SAMPLER,
        [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = SPK_RESOURCE_COMBINED_IMAGE_SAMPLER,
        [DESCRIPTOR_SAMPLED_IMAGE] = SPK_RESOURCE_SAMPLED_IMAGE,
        [DESCRIPTOR_STORAGE_IMAGE] = SPK_RESOURCE_STORAGE_IMAGE,
        [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = SPK_RESOURCE_UNIFORM_TEXEL_BUFFER,
        [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = SPK_RESOURCE_STORAGE_TEXEL_BUFFER,
        [DESCRIPTOR_UNIFORM_BUFFER] = SPK_RESOURCE_UNIFORM_BUFFER,
        [DESCRIPTOR_STORAGE_BUFFER] = SPK_RESOURCE_STORAGE_BUFFER,
        [DESCRIPTOR_INPUT_ATTACHMENT] = SPK_RESOURCE_INPUT_ATTACHMENT,
        [DESCRIPTOR_ACCELERATION_STRUCTURE] = SPK_RESOURCE_ACCELERATION_STRUCTURE,
        [DESCRIPTOR_OTHER] = SPK_RESOURCE_OTHER};
    return kinds[kind];
}
