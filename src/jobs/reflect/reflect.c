#include "jobs/reflect/reflect.h"

#include "analysis/interface.h"
#include "analysis/layout.h"
#include "analysis/resources.h"
#include "analysis/type_json.h"
#include "base/numerals.h"
#include "ir/ir.h"

enum {
    FORMAT_VERSION = 1
};

typedef struct Resources {
    VEC(Descriptor) descriptors;
    IdVec push_constants;
} Resources;

static void put_enumerant(Reflector *r, const char *key, OperandKind kind, uint32_t value)
{
    if (grammar_enumerant(kind, value))
        json_string(&r->json, key, grammar_enumerant_name(kind, value));
    else
        json_string(&r->json, key, arena_printf(r->arena, "%u", value));
}

static void put_access(Reflector *r, uint32_t marks)
{
    static const char *const names[] = {"none", "read", "write", "read_write"};
    json_string(&r->json, "access", names[!!(marks & ACCESS_READ) + 2 * !!(marks & ACCESS_WRITE)]);
}

static void put_header(Reflector *r)
{
    const Module *m = r->m;
    json_unsigned(&r->json, "version", FORMAT_VERSION);
    json_string(&r->json, "spirv_version",
                arena_printf(r->arena, "%u.%u", m->version >> 16 & 0xFF, m->version >> 8 & 0xFF));
    json_begin_line_array(&r->json, "capabilities");
    ir_foreach(m, SECTION_CAPABILITIES, id)
        put_enumerant(r, NULL, OPERAND_CAPABILITY, ir_arg(m, id, 0));
    json_end_array(&r->json);
    json_begin_line_array(&r->json, "extensions");
    ir_foreach(m, SECTION_EXTENSIONS, id)
        json_string(&r->json, NULL, ir_string_arg(ir_inst(m, id), 0));
    json_end_array(&r->json);
}

static void put_placement(Reflector *r, const InterfaceSlot *slot, Id type)
{
    if (slot->built_in != INTERFACE_NONE) {
        put_enumerant(r, "built_in", OPERAND_BUILT_IN, slot->built_in);
    } else if (slot->location != INTERFACE_NONE) {
        json_unsigned(&r->json, "location", slot->location);
        json_unsigned(&r->json, "component", slot->component);
        json_unsigned(&r->json, "location_count", interface_location_count(r->m, type));
    }
    reflect_slot_flags(r, slot);
}

/* A block's members are placed one by one, so each is an item; any other variable is one. */
static void put_interface_variable(Reflector *r, uint32_t model, Id variable, const Flow *access)
{
    const Module *m = r->m;
    SlotVec slots = {0};
    if (!interface_add_slots(m, model, variable, r->arena, &slots))
        ir_report(m, SPK_WARNING, variable, "cannot tell all the locations that this takes");
    if (!slots.count)
        vec_push(r->arena, &slots,
                 (InterfaceSlot){.built_in = INTERFACE_NONE, .location = INTERFACE_NONE});
    Id whole = interface_type(m, model, variable);
    bool is_block =
        ir_op(m, whole) == OpTypeStruct && slots.data->variable &&
        (ir_has_decoration(m, whole, DecorationBlock) || slots.data->built_in != INTERFACE_NONE);
    vec_foreach(const InterfaceSlot, slot, &slots) {
        if (slot != slots.data && (!is_block || slot->member == slot[-1].member))
            continue;
        uint32_t member = is_block ? slot->member : IR_NO_MEMBER;
        Id type = member == IR_NO_MEMBER ? whole : ir_arg(m, whole, member);
        json_begin_line_object(&r->json, NULL);
        reflect_name(r, is_block ? whole : variable, member);
        if (is_block)
            json_string(&r->json, "block", ir_name(m, whole, IR_NO_MEMBER));
        put_placement(r, slot, type);
        reflect_type(r, type);
        if (interface_is_arrayed(m, model, variable))
            json_unsigned(&r->json, "arrayed", type_default_length(m, ir_pointee_of(m, variable)));
        json_bool(&r->json, "used", flow_marks(access, variable, member) != 0);
        json_end_object(&r->json);
    }
}

static void put_interface(Reflector *r, const char *key, const EntryPointView *entry,
                          uint32_t storage_class, const Flow *access)
{
    BitSet seen = bitset_make(r->arena, 0);
    json_begin_array(&r->json, key);
    for (uint32_t i = 0; i < entry->interface_count; i++)
        if (ir_storage_of(r->m, entry->interface[i]) == storage_class &&
            bitset_add(&seen, entry->interface[i]))
            put_interface_variable(r, entry->model, entry->interface[i], access);
    json_end_array(&r->json);
}

static void put_modes(Reflector *r, Id function)
{
    const Module *m = r->m;
    json_begin_array(&r->json, "modes");
    ir_foreach(m, SECTION_EXECUTION_MODES, id) {
        const Inst *inst = ir_inst(m, id);
        if (as_mode(inst)->function != function)
            continue;
        json_begin_line_object(&r->json, NULL);
        put_enumerant(r, "name", OPERAND_EXECUTION_MODE, as_mode(inst)->mode);
        json_begin_array(&r->json, "operands");
        for (uint32_t i = OPERAND_INDEX(ModeOperands, values); i < inst->count; i++) {
            uint64_t value = inst->args[i];
            bool is_known =
                !ir_arg_is_id(inst, i) || constant_default_bits(m, inst->args[i], &value);
            json_optional(&r->json, NULL, is_known, value);
        }
        json_end_array(&r->json);
        json_end_object(&r->json);
    }
    json_end_array(&r->json);
}

static void put_workgroup_size(Reflector *r, Id entry_point)
{
    WorkgroupSize workgroup;
    if (!workgroup_size(r->m, entry_point, &workgroup))
        return;
    json_begin_line_array(&r->json, "workgroup_size");
    for (uint32_t i = 0; i < 3; i++)
        json_unsigned(&r->json, NULL, workgroup.size[i]);
    json_end_array(&r->json);
    json_begin_line_array(&r->json, "workgroup_size_spec_ids");
    for (uint32_t i = 0; i < 3; i++)
        reflect_spec_id(r, NULL, workgroup.constants[i]);
    json_end_array(&r->json);
}

/* From SPIR-V 1.4, a variable that an entry point lists is in use whatever its code does. */
static void put_used_resources(Reflector *r, const Resources *resources,
                               const EntryPointView *entry, Flow *access)
{
    for (uint32_t i = 0; i < entry->interface_count; i++)
        flow_mark(access, entry->interface[i], ACCESS_NAMED);
    json_begin_array(&r->json, "descriptors");
    for (uint32_t i = 0; i < resources->descriptors.count; i++) {
        uint32_t marks = flow_marks(access, resources->descriptors.data[i].variable, IR_NO_MEMBER);
        if (!marks)
            continue;
        json_begin_line_object(&r->json, NULL);
        json_unsigned(&r->json, "index", i);
        put_access(r, marks);
        json_end_object(&r->json);
    }
    json_end_array(&r->json);
    json_begin_line_array(&r->json, "push_constants");
    for (uint32_t i = 0; i < resources->push_constants.count; i++)
        if (flow_marks(access, resources->push_constants.data[i], IR_NO_MEMBER))
            json_unsigned(&r->json, NULL, i);
    json_end_array(&r->json);
}

static void put_entry_point(Reflector *r, const Resources *resources, Id entry_point)
{
    Arena *scratch = &r->m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    EntryPointView entry = ir_view_entry_point(r->m, entry_point);
    Flow access = access_analyze(r->m, entry_point, scratch);
    json_begin_object(&r->json, NULL);
    json_string(&r->json, "name", entry.name);
    put_enumerant(r, "stage", OPERAND_EXECUTION_MODEL, entry.model);
    put_workgroup_size(r, entry_point);
    put_modes(r, entry.function);
    put_interface(r, "inputs", &entry, StorageClassInput, &access);
    put_interface(r, "outputs", &entry, StorageClassOutput, &access);
    put_used_resources(r, resources, &entry, &access);
    json_end_object(&r->json);
    arena_release(scratch, mark);
}

static void put_image(Reflector *r, const Descriptor *descriptor)
{
    const ImageType *image = &descriptor->image;
    uint32_t index;
    if (ir_decoration_value(r->m, descriptor->variable, IR_NO_MEMBER,
                            DecorationInputAttachmentIndex, &index))
        json_unsigned(&r->json, "input_attachment_index", index);
    json_begin_line_object(&r->json, "image");
    put_enumerant(r, "dimension", OPERAND_DIM, image->dim);
    json_bool(&r->json, "arrayed", image->arrayed);
    json_bool(&r->json, "multisampled", image->multisampled);
    json_bool(&r->json, "depth", image->depth == 1);
    put_enumerant(r, "format", OPERAND_IMAGE_FORMAT, image->format);
    reflect_type(r, image->sampled_type);
    json_end_object(&r->json);
}

static void put_descriptor(Reflector *r, const Descriptor *descriptor, const Flow *access)
{
    const Module *m = r->m;
    uint32_t marks = flow_marks(access, descriptor->variable, IR_NO_MEMBER);
    json_begin_object(&r->json, NULL);
    reflect_name(r, descriptor->variable, IR_NO_MEMBER);
    json_optional(&r->json, "set",
                  ir_has_decoration(m, descriptor->variable, DecorationDescriptorSet),
                  descriptor->set);
    json_optional(&r->json, "binding", descriptor->has_binding, descriptor->binding);
    json_string(&r->json, "kind", descriptor_kind_name(descriptor->kind));
    json_optional(&r->json, "count", descriptor->count, descriptor->count);
    Id length = type_length_constant(m, variable_data_type(m, descriptor->variable));
    if (op_is_spec_constant(ir_op(m, length)))
        reflect_spec_id(r, "count_spec_id", length);
    put_access(r, marks);
    if (marks & ACCESS_ATOMIC)
        json_bool(&r->json, "atomic", true);
    if (marks & ACCESS_COMPARE)
        json_bool(&r->json, "compare", true);
    reflect_type(r, descriptor->type);
    if (ir_op(m, descriptor->type) == OpTypeStruct)
        json_unsigned(&r->json, "size", layout_size(m, descriptor->type, (MemberLayout){0}));
    if (descriptor->image.sampled_type)
        put_image(r, descriptor);
    json_end_object(&r->json);
}

static void put_push_constants(Reflector *r, Id variable)
{
    json_begin_line_object(&r->json, NULL);
    reflect_name(r, variable, IR_NO_MEMBER);
    reflect_block_range(r, variable);
    reflect_type(r, variable_data_type(r->m, variable));
    json_end_object(&r->json);
}

static void put_float(Reflector *r, const char *key, uint32_t width, uint64_t bits)
{
    FloatFormat format = float_format(width);
    FloatClass kind = float_classify(format, bits);
    if (kind == FLOAT_NAN || kind == FLOAT_INFINITE) {
        bool is_negative = bits & float_sign_bit(format);
        json_string(&r->json, key,
                    kind == FLOAT_NAN ? "NaN"
                    : is_negative     ? "-Infinity"
                                      : "Infinity");
        return;
    }
    Text digits = {.arena = r->arena};
    numeral_put_shortest(&digits, format, bits);
    json_literal(&r->json, key, text_string(&digits));
}

static void put_spec_constant(Reflector *r, Id constant)
{
    const Module *m = r->m;
    const Inst *type = ir_inst(m, ir_type_of(m, constant));
    uint32_t width = ir_scalar_width(m, ir_type_of(m, constant));
    uint64_t bits;
    json_begin_line_object(&r->json, NULL);
    reflect_name(r, constant, IR_NO_MEMBER);
    reflect_spec_id(r, "id", constant);
    reflect_type(r, ir_type_of(m, constant));
    if (!constant_default_bits(m, constant, &bits))
        json_string(&r->json, "default", NULL);
    else if (type->op == OpTypeBool)
        json_bool(&r->json, "default", bits);
    else if (ir_is_ieee_float(m, ir_type_of(m, constant)) &&
             (width == 16 || width == 32 || width == 64))
        put_float(r, "default", width, bits);
    else if (type->op == OpTypeInt && as_int_type(type)->is_signed && width)
        json_signed(&r->json, "default", sign_extend(bits, width));
    else
        json_unsigned(&r->json, "default", bits);
    json_end_object(&r->json);
}

static void put_symbol(Reflector *r, Id id, bool imports)
{
    const Module *m = r->m;
    const char *name;
    uint32_t linkage = ir_linkage(m, id, &name);
    if (linkage == IR_NO_LINKAGE || (linkage == LinkageTypeImport) != imports)
        return;
    bool is_function = ir_op(m, id) == OpFunction;
    json_begin_line_object(&r->json, NULL);
    json_string(&r->json, "name", name);
    json_string(&r->json, "kind", is_function ? "function" : "variable");
    put_enumerant(r, "linkage", OPERAND_LINKAGE_TYPE, linkage);
    if (is_function) {
        json_begin_object(&r->json, "result");
        reflect_type(r, ir_type_of(m, id));
        json_end_object(&r->json);
        json_begin_array(&r->json, "parameters");
        ir_foreach_param(m, id, param) {
            json_begin_object(&r->json, NULL);
            reflect_name(r, param, IR_NO_MEMBER);
            reflect_type(r, ir_type_of(m, param));
            json_end_object(&r->json);
        }
        json_end_array(&r->json);
    } else {
        reflect_type(r, ir_type_of(m, id));
    }
    json_end_object(&r->json);
}

static void put_symbols(Reflector *r, const char *key, bool imports)
{
    json_begin_array(&r->json, key);
    ir_foreach(r->m, SECTION_GLOBALS, id)
        put_symbol(r, id, imports);
    ir_foreach_function(r->m, function)
        put_symbol(r, function, imports);
    json_end_array(&r->json);
}

static Resources find_resources(const Module *m)
{
    Resources resources = {0};
    ir_foreach(m, SECTION_GLOBALS, id) {
        Descriptor descriptor;
        if (descriptor_view(m, id, &descriptor))
            vec_push(m->arena, &resources.descriptors, descriptor);
        else if (op_is_variable(ir_op(m, id)) && ir_storage_of(m, id) == StorageClassPushConstant)
            vec_push(m->arena, &resources.push_constants, id);
    }
    return resources;
}

void reflect_module(const Module *m, Text *text)
{
    Reflector *r = &(Reflector){m, m->arena, {.text = text}, {0}, ir_map(m, m->arena)};
    Resources resources = find_resources(m);
    json_begin_object(&r->json, NULL);
    put_header(r);

    json_begin_array(&r->json, "entry_points");
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        put_entry_point(r, &resources, id);
    json_end_array(&r->json);

    Flow access = access_analyze(m, 0, m->arena);
    json_begin_array(&r->json, "descriptors");
    vec_foreach(const Descriptor, descriptor, &resources.descriptors)
        put_descriptor(r, descriptor, &access);
    json_end_array(&r->json);

    json_begin_array(&r->json, "push_constants");
    vec_foreach(const Id, variable, &resources.push_constants)
        put_push_constants(r, *variable);
    json_end_array(&r->json);

    json_begin_array(&r->json, "spec_constants");
    ir_foreach(m, SECTION_GLOBALS, id)
        if (op_is_spec_constant(ir_op(m, id)) && ir_has_decoration(m, id, DecorationSpecId))
            put_spec_constant(r, id);
    json_end_array(&r->json);

    put_symbols(r, "imports", true);
    put_symbols(r, "exports", false);
    reflect_structs(r);
    json_end_object(&r->json);
}
