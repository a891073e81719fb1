#include "analysis/describe_json.h"

#include "analysis/describe.h"

static void put_dimension(Json *json, const spk_dimension *dimension)
{
    json_begin_object(json, NULL);
    json_optional(json, "length", dimension->length, dimension->length);
    if (dimension->is_specialized)
        json_unless_absent(json, "spec_id", dimension->spec_id);
    if (dimension->stride)
        json_unsigned(json, "stride", dimension->stride);
    json_end_object(json);
}

/* describe_data_type has bounded the recursion. */
void describe_type_in_json(Json *json, const spk_type *type)
{
    json_string(json, "type", type->name);
    if (type->columns) {
        json_unsigned(json, "columns", type->columns);
        json_unsigned(json, "rows", type->components);
    } else if (type->components) {
        json_unsigned(json, "components", type->components);
    } else if (type->structure) {
        json_unsigned(json, "struct", type->structure->index);
    } else if (type->kind == SPK_TYPE_POINTER) {
        json_string(json, "storage_class",
                    grammar_enumerant_name(OPERAND_STORAGE_CLASS, type->storage_class));
    }
    if (type->pointee) {
        json_begin_object(json, "pointee");
        describe_type_in_json(json, type->pointee);
        json_end_object(json);
    }
    if (!type->dimension_count)
        return;
    json_begin_array(json, "array");
    for (size_t i = 0; i < type->dimension_count; i++)
        put_dimension(json, type->dimensions[i]);
    json_end_array(json);
}

void describe_varying_in_json(Json *json, uint32_t index, uint32_t flags)
{
    static const struct {
        uint32_t flag;
        const char *key;
    } keys[] = {{SPK_VARYING_FLAT, "flat"},
                {SPK_VARYING_NO_PERSPECTIVE, "no_perspective"},
                {SPK_VARYING_CENTROID, "centroid"},
                {SPK_VARYING_SAMPLE, "sample"},
                {SPK_VARYING_PER_VERTEX, "per_vertex"},
                {SPK_VARYING_PER_PRIMITIVE, "per_primitive"},
                {SPK_VARYING_PATCH, "patch"},
                {SPK_VARYING_INVARIANT, "invariant"}};
    if (index)
        json_unsigned(json, "index", index);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (flags & keys[i].flag)
            json_bool(json, keys[i].key, true);
}

void describe_descriptors_in_json(Json *json, spk_resource_kind kind, uint32_t count)
{
    uint32_t own = 0;
    while (own < DESCRIPTOR_OTHER && describe_resource_kind((DescriptorKind)own) != kind)
        own++;
    json_string(json, "kind", descriptor_kind_name((DescriptorKind)own));
    json_optional(json, "count", count, count);
}
