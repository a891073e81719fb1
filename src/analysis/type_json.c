#include "analysis/type_json.h"

#include "analysis/layout.h"
#include "analysis/resource_flow.h"
#include "ir/ir.h"

enum {
    MOST_INDIRECTIONS = 8
};

static void put_name(Reflector *r, const char *name)
{
    json_string(&r->json, "name", name && *name ? name : NULL);
}

void reflect_name(Reflector *r, Id target, uint32_t member)
{
    put_name(r, ir_name(r->m, target, member));
}

void reflect_spec_id(Reflector *r, const char *key, Id constant)
{
    uint32_t id = 0;
    bool has_id = ir_decoration_value(r->m, constant, IR_NO_MEMBER, DecorationSpecId, &id);
    json_optional(&r->json, key, has_id, id);
}

static const char *type_name(const Reflector *r, Id type)
{
    const Inst *inst = ir_inst(r->m, type);
    switch (inst->op) {
    case OpTypeVoid: return "void";
    case OpTypeBool: return "bool";
    case OpTypeInt:
        return arena_printf(r->arena, "%sint%u", as_int_type(inst)->is_signed ? "" : "u",
                            as_int_type(inst)->width);
    case OpTypeFloat:
        return inst->count > 1 ? grammar_enumerant_name(OPERAND_FP_ENCODING, inst->args[1])
                               : arena_printf(r->arena, "float%u", as_number_type(inst)->width);
    case OpTypeStruct: return "struct";
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: return "pointer";
    case OpTypeImage: return "image";
    case OpTypeSampler: return "sampler";
    case OpTypeSampledImage: return "sampled_image";
    case OpTypeAccelerationStructureKHR: return "acceleration_structure";
    default: return type ? op_name(inst->op) : NULL;
    }
}

static void put_dimensions(Reflector *r, Id type)
{
    const Module *m = r->m;
    json_begin_array(&r->json, "array");
    for (; type_is_array(m, type); type = ir_element_type(m, type, 0)) {
        uint32_t length = type_default_length(m, type);
        json_begin_object(&r->json, NULL);
        json_optional(&r->json, "length", length, length);
        if (op_is_spec_constant(ir_op(m, type_length_constant(m, type))))
            reflect_spec_id(r, "spec_id", type_length_constant(m, type));
        if (layout_array_stride(m, type))
            json_unsigned(&r->json, "stride", layout_array_stride(m, type));
        json_end_object(&r->json);
    }
    json_end_array(&r->json);
}

static uint32_t struct_index(Reflector *r, Id type)
{
    if (!map_get(&r->struct_places, type)) {
        vec_push(r->arena, &r->structs, type);
        map_set(&r->struct_places, type, r->structs.count);
    }
    return map_get(&r->struct_places, type) - 1;
}

static void put_type(Reflector *r, Id type, uint32_t indirections)
{
    const Module *m = r->m;
    Id element = innermost_element(m, type);
    bool is_matrix = ir_op(m, element) == OpTypeMatrix;
    json_string(&r->json, "type", type_name(r, ir_scalar_type(m, element)));
    if (is_matrix) {
        json_unsigned(&r->json, "columns", ir_element_count(m, element));
        json_unsigned(&r->json, "rows", ir_lane_count(m, ir_element_type(m, element, 0)));
    } else if (ir_op(m, element) == OpTypeVector) {
        json_unsigned(&r->json, "components", ir_lane_count(m, element));
    } else if (ir_op(m, element) == OpTypeStruct) {
        json_unsigned(&r->json, "struct", struct_index(r, element));
    } else if (ir_is_pointer_type(m, element)) {
        json_string(
            &r->json, "storage_class",
            grammar_enumerant_name(OPERAND_STORAGE_CLASS, ir_as_pointer_type(m, element)->storage));
    }
    if (ir_pointee_type(m, element) && indirections < MOST_INDIRECTIONS) {
        json_begin_object(&r->json, "pointee");
        put_type(r, ir_pointee_type(m, element), indirections + 1);
        json_end_object(&r->json);
    }
    if (element != type)
        put_dimensions(r, type);
}

void reflect_type(Reflector *r, Id type)
{
    put_type(r, type, 0);
}

static const char **member_names(const Reflector *r, Id type)
{
    uint32_t count = ir_inst(r->m, type)->count;
    const char **names = arena_zeroed(r->arena, const char *, count);
    ir_foreach_annotation(r->m, type, id) {
        const Inst *inst = ir_inst(r->m, id);
        if (inst->op == OpMemberName && as_annotation(inst)->member < count)
            names[as_annotation(inst)->member] = ir_string_arg(inst, 2);
    }
    return names;
}

static void put_member(Reflector *r, Id type, const char *name, MemberLayout layout)
{
    json_begin_line_object(&r->json, NULL);
    put_name(r, name);
    if (layout.has_offset) {
        json_unsigned(&r->json, "offset", layout.offset);
        json_unsigned(&r->json, "size", layout_size(r->m, type, layout));
    }
    reflect_type(r, type);
    if (layout.matrix_stride && ir_op(r->m, innermost_element(r->m, type)) == OpTypeMatrix) {
        json_unsigned(&r->json, "matrix_stride", layout.matrix_stride);
        json_bool(&r->json, "row_major", layout.row_major);
    }
    json_end_object(&r->json);
}

void reflect_structs(Reflector *r)
{
    json_begin_array(&r->json, "structs");
    for (uint32_t index = 0; index < r->structs.count; index++) {
        Id type = r->structs.data[index];
        const Inst *inst = ir_inst(r->m, type);
        const MemberLayout *layouts = layout_members(r->m, type, r->arena);
        const char **names = member_names(r, type);
        json_begin_object(&r->json, NULL);
        reflect_name(r, type, IR_NO_MEMBER);
        if (inst->count && layouts[0].has_offset)
            json_unsigned(&r->json, "size", layout_size(r->m, type, (MemberLayout){0}));
        json_begin_array(&r->json, "members");
        for (uint32_t i = 0; i < inst->count; i++)
            put_member(r, inst->args[i], names[i], layouts[i]);
        json_end_array(&r->json);
        json_end_object(&r->json);
    }
    json_end_array(&r->json);
}

void reflect_slot_flags(Reflector *r, const InterfaceSlot *slot)
{
    static const struct {
        uint32_t flag;
        const char *key;
    } flags[] = {{SLOT_FLAT, "flat"},
                 {SLOT_NO_PERSPECTIVE, "no_perspective"},
                 {SLOT_CENTROID, "centroid"},
                 {SLOT_SAMPLE, "sample"},
                 {SLOT_PER_VERTEX, "per_vertex"},
                 {SLOT_PATCH, "patch"},
                 {SLOT_PER_PRIMITIVE, "per_primitive"},
                 {SLOT_INVARIANT, "invariant"}};
    if (slot->index)
        json_unsigned(&r->json, "index", slot->index);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (slot->flags & flags[i].flag)
            json_bool(&r->json, flags[i].key, true);
}

void reflect_block_range(Reflector *r, Id variable)
{
    const Module *m = r->m;
    Id type = variable_data_type(m, variable);
    uint32_t end = layout_size(m, type, (MemberLayout){0}), start = end;
    if (ir_op(m, type) == OpTypeStruct) {
        const MemberLayout *members = layout_members(m, type, r->arena);
        for (uint32_t i = 0; i < ir_inst(m, type)->count; i++)
            start = MIN(start, members[i].offset);
    }
    json_unsigned(&r->json, "offset", start);
    json_unsigned(&r->json, "size", end - start);
}
