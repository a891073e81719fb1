/* Reflection's stored format. It is written from the public structures alone. */
#include "analysis/describe_json.h"
#include "base/numerals.h"
#include "jobs/reflect/reflect.h"

enum {
    FORMAT_VERSION = 1
};

#define PUT_ALL(json, key, items, count, put)                                                      \
    do {                                                                                           \
        json_begin_array(json, key);                                                               \
        for (size_t item = 0; item < (count); item++)                                              \
            put(json, (items)[item]);                                                              \
        json_end_array(json);                                                                      \
    } while (0)

static void put_enumerant(Json *json, const char *key, OperandKind kind, uint32_t value)
{
    if (grammar_enumerant(kind, value))
        json_string(json, key, grammar_enumerant_name(kind, value));
    else
        json_string(json, key, arena_printf(json->text->arena, "%u", value));
}

static void put_access(Json *json, uint32_t access)
{
    static const char *const names[] = {"none", "read", "write", "read_write"};
    json_string(json, "access", names[access & (SPK_ACCESS_READ | SPK_ACCESS_WRITE)]);
}

static void put_header(Json *json, const spk_reflection *r)
{
    json_unsigned(json, "version", FORMAT_VERSION);
    json_string(json, "spirv_version",
                arena_printf(json->text->arena, "%u.%u", r->spirv_version >> 16 & 0xFF,
                             r->spirv_version >> 8 & 0xFF));
    json_begin_line_array(json, "capabilities");
    for (size_t i = 0; i < r->capability_count; i++)
        put_enumerant(json, NULL, OPERAND_CAPABILITY, r->capabilities[i]);
    json_end_array(json);
    json_begin_line_array(json, "extensions");
    for (size_t i = 0; i < r->extension_count; i++)
        json_string(json, NULL, r->extensions[i]);
    json_end_array(json);
}

static void put_varying(Json *json, const spk_varying *varying)
{
    json_begin_line_object(json, NULL);
    json_string(json, "name", varying->name);
    if (varying->is_block_member)
        json_string(json, "block", varying->block);
    if (varying->built_in != SPK_ABSENT) {
        put_enumerant(json, "built_in", OPERAND_BUILT_IN, varying->built_in);
    } else if (varying->location != SPK_ABSENT) {
        json_unsigned(json, "location", varying->location);
        json_unsigned(json, "component", varying->component);
        json_unsigned(json, "location_count", varying->location_count);
    }
    describe_varying_in_json(json, varying->index, varying->flags);
    describe_type_in_json(json, varying->type);
    if (varying->arrayed != SPK_ABSENT)
        json_unsigned(json, "arrayed", varying->arrayed);
    json_bool(json, "used", varying->is_used);
    json_end_object(json);
}

static void put_mode(Json *json, const spk_execution_mode *mode)
{
    json_begin_line_object(json, NULL);
    put_enumerant(json, "name", OPERAND_EXECUTION_MODE, mode->mode);
    json_begin_array(json, "operands");
    for (size_t i = 0; i < mode->operand_count; i++)
        json_optional(json, NULL, mode->operands[i] != UINT64_MAX, mode->operands[i]);
    json_end_array(json);
    json_end_object(json);
}

static void put_workgroup_size(Json *json, const spk_entry_point *entry)
{
    json_begin_line_array(json, "workgroup_size");
    for (size_t i = 0; i < COUNT_OF(entry->workgroup_size); i++)
        json_unsigned(json, NULL, entry->workgroup_size[i]);
    json_end_array(json);
    json_begin_line_array(json, "workgroup_size_spec_ids");
    for (size_t i = 0; i < COUNT_OF(entry->workgroup_size); i++)
        json_unless_absent(json, NULL, entry->workgroup_size_spec_ids[i]);
    json_end_array(json);
}

static void put_use(Json *json, const spk_resource_use *use)
{
    json_begin_line_object(json, NULL);
    json_unsigned(json, "index", use->resource->index);
    put_access(json, use->access);
    json_end_object(json);
}

static void put_entry_point(Json *json, const spk_entry_point *entry)
{
    json_begin_object(json, NULL);
    json_string(json, "name", entry->name);
    put_enumerant(json, "stage", OPERAND_EXECUTION_MODEL, entry->model);
    if (entry->has_workgroup_size)
        put_workgroup_size(json, entry);
    PUT_ALL(json, "modes", entry->modes, entry->mode_count, put_mode);
    PUT_ALL(json, "inputs", entry->inputs, entry->input_count, put_varying);
    PUT_ALL(json, "outputs", entry->outputs, entry->output_count, put_varying);
    PUT_ALL(json, "descriptors", entry->descriptors, entry->descriptor_count, put_use);
    json_begin_line_array(json, "push_constants");
    for (size_t i = 0; i < entry->push_constant_count; i++)
        json_unsigned(json, NULL, entry->push_constants[i]->index);
    json_end_array(json);
    json_end_object(json);
}

static void put_image(Json *json, const spk_resource *resource)
{
    const spk_image *image = resource->image;
    if (resource->input_attachment_index != SPK_ABSENT)
        json_unsigned(json, "input_attachment_index", resource->input_attachment_index);
    json_begin_line_object(json, "image");
    put_enumerant(json, "dimension", OPERAND_DIM, image->dimension);
    json_bool(json, "arrayed", image->is_arrayed);
    json_bool(json, "multisampled", image->is_multisampled);
    json_bool(json, "depth", image->is_depth);
    put_enumerant(json, "format", OPERAND_IMAGE_FORMAT, image->format);
    describe_type_in_json(json, image->texel);
    json_end_object(json);
}

static void put_resource(Json *json, const spk_resource *resource)
{
    json_begin_object(json, NULL);
    json_string(json, "name", resource->name);
    json_unless_absent(json, "set", resource->set);
    json_unless_absent(json, "binding", resource->binding);
    describe_descriptors_in_json(json, resource->kind, resource->count);
    if (resource->is_count_specialized)
        json_unless_absent(json, "count_spec_id", resource->count_spec_id);
    put_access(json, resource->access);
    if (resource->access & SPK_ACCESS_ATOMIC)
        json_bool(json, "atomic", true);
    if (resource->access & SPK_ACCESS_COMPARE)
        json_bool(json, "compare", true);
    describe_type_in_json(json, resource->type);
    if (resource->type->structure)
        json_unsigned(json, "size", resource->size);
    if (resource->image)
        put_image(json, resource);
    json_end_object(json);
}

static void put_push_block(Json *json, const spk_push_block *block)
{
    json_begin_line_object(json, NULL);
    json_string(json, "name", block->name);
    json_unsigned(json, "offset", block->offset);
    json_unsigned(json, "size", block->size);
    describe_type_in_json(json, block->type);
    json_end_object(json);
}

static void put_float(Json *json, const char *key, uint32_t width, uint64_t bits)
{
    FloatFormat format = float_format(width);
    FloatClass kind = float_classify(format, bits);
    if (kind == FLOAT_NAN || kind == FLOAT_INFINITE) {
        bool is_negative = bits & float_sign_bit(format);
        json_string(json, key, kind == FLOAT_NAN ? "NaN" : is_negative ? "-Infinity" : "Infinity");
        return;
    }
    Text digits = {.arena = json->text->arena};
    numeral_put_shortest(&digits, format, bits);
    json_literal(json, key, text_string(&digits));
}

static void put_spec_constant(Json *json, const spk_spec_constant *constant)
{
    spk_type_kind kind = constant->type->kind;
    uint32_t width = constant->type->width;
    json_begin_line_object(json, NULL);
    json_string(json, "name", constant->name);
    json_unsigned(json, "id", constant->id);
    describe_type_in_json(json, constant->type);
    if (!constant->has_default)
        json_string(json, "default", NULL);
    else if (kind == SPK_TYPE_BOOL)
        json_bool(json, "default", constant->default_bits);
    else if (kind == SPK_TYPE_FLOAT && (width == 16 || width == 32 || width == 64))
        put_float(json, "default", width, constant->default_bits);
    else if (kind == SPK_TYPE_INT && width)
        json_signed(json, "default", sign_extend(constant->default_bits, width));
    else
        json_unsigned(json, "default", constant->default_bits);
    json_end_object(json);
}

static void put_member(Json *json, const spk_member *member)
{
    json_begin_line_object(json, NULL);
    json_string(json, "name", member->name);
    if (member->offset != SPK_ABSENT) {
        json_unsigned(json, "offset", member->offset);
        json_unsigned(json, "size", member->size);
    }
    describe_type_in_json(json, member->type);
    if (member->matrix_stride) {
        json_unsigned(json, "matrix_stride", member->matrix_stride);
        json_bool(json, "row_major", member->is_row_major);
    }
    json_end_object(json);
}

static void put_symbol(Json *json, const spk_symbol *symbol)
{
    json_begin_line_object(json, NULL);
    json_string(json, "name", symbol->name);
    json_string(json, "kind", symbol->is_function ? "function" : "variable");
    put_enumerant(json, "linkage", OPERAND_LINKAGE_TYPE, symbol->linkage);
    if (symbol->is_function) {
        json_begin_object(json, "result");
        describe_type_in_json(json, symbol->type);
        json_end_object(json);
        PUT_ALL(json, "parameters", symbol->parameters, symbol->parameter_count, put_member);
    } else {
        describe_type_in_json(json, symbol->type);
    }
    json_end_object(json);
}

static void put_struct(Json *json, const spk_struct *structure)
{
    json_begin_object(json, NULL);
    json_string(json, "name", structure->name);
    if (structure->member_count && structure->members[0]->offset != SPK_ABSENT)
        json_unsigned(json, "size", structure->size);
    PUT_ALL(json, "members", structure->members, structure->member_count, put_member);
    json_end_object(json);
}

static void put_requirement(Json *json, const spk_requirement *requirement)
{
    json_begin_line_object(json, NULL);
    json_string(json, "name", requirement->name);
    if (requirement->least || requirement->most) {
        json_signed(json, "least", requirement->least);
        json_signed(json, "most", requirement->most);
    }
    if (requirement->entry_point)
        json_string(json, "entry_point", requirement->entry_point);
    json_end_object(json);
}

void reflect_write_json(const spk_reflection *r, Text *text)
{
    Json *json = &(Json){.text = text};
    json_begin_object(json, NULL);
    put_header(json, r);
    if (r->requirement_count)
        PUT_ALL(json, "requirements", r->requirements, r->requirement_count, put_requirement);
    PUT_ALL(json, "entry_points", r->entry_points, r->entry_point_count, put_entry_point);
    PUT_ALL(json, "descriptors", r->descriptors, r->descriptor_count, put_resource);
    PUT_ALL(json, "push_constants", r->push_constants, r->push_constant_count, put_push_block);
    PUT_ALL(json, "spec_constants", r->spec_constants, r->spec_constant_count, put_spec_constant);
    PUT_ALL(json, "imports", r->imports, r->import_count, put_symbol);
    PUT_ALL(json, "exports", r->exports, r->export_count, put_symbol);
    PUT_ALL(json, "structs", r->structs, r->struct_count, put_struct);
    json_end_object(json);
}
