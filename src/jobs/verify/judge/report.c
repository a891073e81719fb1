/* Showing results to a person, in words and in pictures. */
#include "analysis/layout.h"
#include "ir/ir.h"
#include "jobs/verify/judge/compare.h"
#include "jobs/verify/judge/png.h"
#include "jobs/verify/plan/supply.h"

enum {
    PICTURE_WIDTH = 256,
    SHOWN_KNOBS = 40
};

static const Resource *resource_at(const Plan *plan, uint32_t offset)
{
    Resource *const *resource = &vec_last(&plan->workload.resources);
    while ((*resource)->offset > offset)
        resource--;
    return *resource;
}

void report_name(Text *text, const char *name)
{
    for (; *name; name++)
        text_put_char(text, harmless_character(*name));
}

static void put_component(Text *text, uint32_t component)
{
    if (component < 4)
        text_printf(text, ".%c", "xyzw"[component]);
    else
        text_printf(text, "[%u]", component);
}

/* Steps from a struct into the member that holds `*offset`; zero if that is padding. */
static Id enter_member(Text *text, const Module *m, Id type, uint32_t *offset, MemberLayout *layout)
{
    const MemberLayout *members = layout_members(m, type, text->arena);
    uint32_t count = ir_inst(m, type)->count, found = count;
    for (uint32_t i = 0; i < count; i++)
        if (members[i].offset <= *offset &&
            (found == count || members[i].offset > members[found].offset))
            found = i;
    if (found == count)
        return 0;
    const char *name = ir_name(m, type, found);
    text_put_char(text, '.');
    if (name && *name)
        report_name(text, name);
    else
        text_printf(text, "%u", found);
    *layout = members[found];
    *offset -= layout->offset;
    return ir_element_type(m, type, found);
}

static void put_path(Text *text, const Module *m, Id type, uint32_t offset)
{
    MemberLayout layout = {0};
    while (ir_op(m, type) == OpTypeStruct || type_is_array(m, type)) {
        if (ir_op(m, type) == OpTypeStruct) {
            type = enter_member(text, m, type, &offset, &layout);
            continue;
        }
        uint32_t stride = layout_array_stride(m, type);
        if (!stride)
            return;
        text_printf(text, "[%u]", offset / stride);
        offset %= stride;
        type = ir_element_type(m, type, 0);
    }
    uint32_t size = ir_scalar_width(m, type) / 8, stride = layout.matrix_stride;
    if (!size)
        return;
    if (ir_op(m, type) == OpTypeMatrix && stride) {
        uint32_t major = offset / stride, minor = offset % stride / size;
        text_printf(text, "[%u][%u]", layout.row_major ? minor : major,
                    layout.row_major ? major : minor);
    } else if (ir_op(m, type) == OpTypeVector) {
        put_component(text, offset / size);
    }
}

static void put_wire(Text *text, const Wire *wire)
{
    if (wire->built_in == INTERFACE_NONE)
        text_printf(text, ", %slocation %u, component %u", wire->is_patch ? "patch " : "",
                    wire->location, wire->position);
    else
        text_printf(text, ", %s[%u]", grammar_enumerant_name(OPERAND_BUILT_IN, wire->built_in),
                    wire->position);
}

static void put_texel(Text *text, const Resource *image, uint32_t offset)
{
    const ImageShape *shape = &image->shape;
    uint32_t texel = offset / format_size(image->format);
    uint32_t row = texel / shape->width, slice = row / shape->height;
    text_printf(text, ", pixel (%u, %u)", texel % shape->width, row % shape->height);
    if (shape->depth * shape->layers > 1)
        text_printf(text, " of layer %u", slice);
}

void report_place(const Plan *plan, uint32_t offset, Text *text)
{
    const Resource *resource = resource_at(plan, offset);
    const Meaning *meaning = plan_meaning(plan, resource);
    const Record *record = meaning->record;
    offset -= resource->offset;
    report_name(text, meaning->label);
    if (resource->kind == RESOURCE_IMAGE)
        put_texel(text, resource, offset);
    else if (resource->kind == RESOURCE_TEXEL_BUFFER)
        text_printf(text, ", texel %u", offset / format_size(resource->format));
    else if (record)
        text_printf(text, " %u", offset / record->size);
    else
        text_printf(text, ", byte %u", offset);

    if (record) {
        bool is_painted = resource->kind == RESOURCE_IMAGE;
        put_wire(text, record_wire_at(record, is_painted ? painted_offset(plan, resource, offset)
                                                         : offset % record->size));
    } else if (resource->format.channels > 1) {
        uint32_t channel =
            offset / scalar_size(resource->format.scalar) % resource->format.channels;
        text_printf(text, ", %c", "RGBA"[channel]);
    } else if (meaning->type) {
        text_put(text, ", at ");
        put_path(text, meaning->m, meaning->type, offset);
    }
}

static bool is_blank(const Plan *plan, uint32_t offset, const uint8_t *memory)
{
    Cell cell = plan->cells.data[offset];
    return cell.role == ROLE_BLANK &&
           memcmp(memory + offset, plan->fixed.data + offset, scalar_size(cell.scalar)) == 0;
}

void report_value(const Plan *plan, uint32_t offset, const uint8_t *memory, Text *text)
{
    if (is_blank(plan, offset, memory))
        text_put(text, "not written");
    else
        scalar_print(text, plan->cells.data[offset].scalar, memory + offset);
}

void report_knobs(const Plan *plan, const uint8_t *memory, Text *text)
{
    for (uint32_t i = 0; i < MIN(plan->knobs.count, SHOWN_KNOBS); i++) {
        uint32_t offset = plan->knobs.data[i];
        const Resource *buffer = resource_at(plan, offset);
        const Meaning *meaning = plan_meaning(plan, buffer);
        Scalar scalar = plan->cells.data[offset].scalar;
        uint64_t bits = scalar_load_bits(scalar, memory + offset);
        text_printf(text, " %s", meaning->address);
        put_path(text, meaning->m, meaning->type, offset - buffer->offset);
        if (scalar_is_signed_integer(scalar))
            text_printf(text, "=%lld", (long long)sign_extend(bits, 8 * scalar_size(scalar)));
        else
            text_printf(text, "=%llu", (unsigned long long)bits);
    }
    if (plan->knobs.count > SHOWN_KNOBS)
        text_printf(text, " and %u more", plan->knobs.count - SHOWN_KNOBS);
}

static uint8_t brightness(const Plan *plan, uint32_t offset, const uint8_t *memory)
{
    Scalar scalar = plan->cells.data[offset].scalar;
    if (is_blank(plan, offset, memory))
        return 0;
    if (!scalar_is_real(scalar))
        return (uint8_t)(hash_mix(0, (uint32_t)scalar_load_bits(scalar, memory + offset)) >> 24);
    double value = scalar_load(scalar, memory + offset);
    return value > 0 ? (uint8_t)MIN(value * 256, UINT8_MAX) : 0;
}

/* The difference is red where any channel differs, and elsewhere a faint grey copy of A. */
static void paint_texel(const Plan *plan, const Snapshots *round, const Resource *image,
                        uint32_t texel, uint8_t *const pictures[3])
{
    uint32_t size = scalar_size(image->format.scalar), channels = image->format.channels;
    uint32_t start = image->offset + texel * size * channels;
    bool differs = false;
    for (uint32_t i = 0; i < channels; i++)
        differs |=
            !numbers_agree(plan, start + i * size, round->after[SIDE_A], round->after[SIDE_B]);
    size_t at = 3 * (size_t)texel;
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        for (uint32_t i = 0; i < 3; i++)
            pictures[side][at + i] =
                brightness(plan, start + MIN(i, channels - 1) * size, round->after[side]);
    const uint8_t *a = pictures[SIDE_A] + at;
    memset(pictures[2] + at, differs ? 0 : (a[0] + a[1] + a[2]) / 12, 3);
    if (differs)
        pictures[2][at] = UINT8_MAX;
}

void report_pictures(const Plan *plan, const Snapshots *round, const Observer *observer)
{
    static const char *const suffixes[] = {"a", "b", "difference"};
    vec_foreach(Resource *, each, &plan->workload.resources) {
        const Resource *image = *each;
        if (!plan->settings->wants_pictures || image->kind != RESOURCE_IMAGE || !image->is_output)
            continue;
        uint32_t texels = shape_texels(&image->shape, 0), width = image->shape.width;
        uint8_t *pictures[COUNT_OF(suffixes)];
        for (size_t i = 0; i < COUNT_OF(suffixes); i++)
            pictures[i] = arena_array(plan->arena, uint8_t, 3 * (size_t)texels);
        for (uint32_t texel = 0; texel < texels; texel++)
            paint_texel(plan, round, image, texel, pictures);
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            Text png = png_encode(plan->arena, pictures[i], width, texels / width,
                                  MAX(PICTURE_WIDTH / width, 1));
            const char *name = arena_printf(plan->arena, "%s-%s.png",
                                            plan_meaning(plan, image)->picture, suffixes[i]);
            observer->on_picture(observer->user, name, png.data, png.size);
        }
    }
}
