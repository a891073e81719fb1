/* Resources for the descriptors and push constants of both sides.
 *
 * Variables that have the same set and binding share their contents. The modules are then given
 * dense bindings in set 0, so that any numbers work on any device, and so does a binding that
 * holds several kinds of descriptor, as a Direct3D heap does. */
#include "analysis/describe.h"
#include "ir/ir.h"
#include "jobs/verify/plan/plan.h"

enum {
    UNBOUNDED_DESCRIPTORS = 4,
    MOST_DESCRIPTORS = 4096,
    MOST_DISTINCT = 8, /* longer arrays repeat their contents */
    TEXEL_BUFFER_TEXELS = 1024,
    ARRAY_LAYERS = 4,
    SAMPLES = 4
};

typedef enum Family {
    FAMILY_BUFFER,
    FAMILY_IMAGE,
    FAMILY_HANDLE
} Family;

typedef struct User {
    Stage *stage;
    Descriptor descriptor;
} User;

/* The variables that stand for the same resources. The first user is A's, if A has one. */
typedef struct Group {
    VEC(User) users;
    uint32_t kinds; /* a bit for each DescriptorKind */
    uint32_t count, access, hints;
} Group;

typedef VEC(Group) GroupVec;

static Family family_of(const Descriptor *descriptor)
{
    if (descriptor->kind == DESCRIPTOR_UNIFORM_BUFFER ||
        descriptor->kind == DESCRIPTOR_STORAGE_BUFFER)
        return FAMILY_BUFFER;
    return descriptor->image.sampled_type ? FAMILY_IMAGE : FAMILY_HANDLE;
}

static Scalar texel_scalar(const User *user)
{
    return scalar_of_type(user->stage->m, user->descriptor.image.sampled_type);
}

static bool can_share(const User *one, const User *other)
{
    const Descriptor *a = &one->descriptor, *b = &other->descriptor;
    return a->set == b->set && a->binding == b->binding && family_of(a) == family_of(b) &&
           a->image.dim == b->image.dim && a->image.arrayed == b->image.arrayed &&
           a->image.multisampled == b->image.multisampled &&
           scalar_is_real(texel_scalar(one)) == scalar_is_real(texel_scalar(other));
}

/* B may use another kind of descriptor for the same thing; within A, that is another thing. */
static Group *find_group(const GroupVec *groups, const User *user, uint32_t side)
{
    Group *similar = NULL;
    vec_foreach(Group, group, groups) {
        if (!can_share(group->users.data, user))
            continue;
        if (group->kinds >> user->descriptor.kind & 1)
            return group;
        if (!similar && side == SIDE_B)
            similar = group;
    }
    return similar;
}

static void add_user(Plan *plan, GroupVec *groups, User user, uint32_t side)
{
    const Descriptor *descriptor = &user.descriptor;
    if (descriptor->kind == DESCRIPTOR_OTHER || descriptor->count > MOST_DESCRIPTORS)
        fail(plan->context, SPK_UNSUPPORTED, "cannot supply the descriptors of %s in %s",
             ir_describe(user.stage->m, descriptor->variable), plan->sides[side].side->name);
    Group *group = find_group(groups, &user, side);
    if (!group) {
        vec_push(plan->arena, groups, (Group){0});
        group = &vec_last(groups);
    }
    vec_push(plan->arena, &group->users, user);
    group->kinds |= 1u << descriptor->kind;
    group->count = MAX(group->count, descriptor->count ? descriptor->count : UNBOUNDED_DESCRIPTORS);
    group->access |= flow_marks(&user.stage->access, descriptor->variable, IR_NO_MEMBER);
    group->hints |= flow_marks(&user.stage->hints, descriptor->variable, IR_NO_MEMBER);
}

static void find_users(Plan *plan, uint32_t side, Stage *stage, GroupVec *groups,
                       BlockViewVec *push_constants)
{
    const Module *m = stage->m;
    EntryPointView entry = ir_view_entry_point(m, stage->entry_point);
    BitSet listed = bitset_make(plan->arena, m->id_count);
    for (uint32_t i = 0; i < entry.interface_count; i++)
        bitset_add(&listed, entry.interface[i]);
    ir_foreach(m, SECTION_GLOBALS, id) {
        User user = {.stage = stage};
        if (!op_is_variable(ir_op(m, id)) ||
            (!bitset_has(&listed, id) && !flow_marks(&stage->access, id, IR_NO_MEMBER)))
            continue;
        if (descriptor_view(m, id, &user.descriptor))
            add_user(plan, groups, user, side);
        else if (ir_storage_of(m, id) == StorageClassPushConstant)
            vec_push(plan->arena, push_constants,
                     (BlockView){stage, id, variable_data_type(m, id)});
    }
}

static Meaning describe_element(const Plan *plan, const Group *group, uint32_t element)
{
    const Module *m = group->users.data->stage->m;
    const Descriptor *descriptor = &group->users.data->descriptor;
    Text label = {.arena = plan->arena};
    for (const char *c = descriptor_kind_name(descriptor->kind); *c; c++)
        text_put_char(&label, *c == '_' ? ' ' : *c);
    const char *name = ir_name(m, descriptor->variable, IR_NO_MEMBER);
    if (!name || !*name)
        name = ir_name(m, descriptor->type, IR_NO_MEMBER);
    if (name && *name)
        text_printf(&label, " '%s'", name);
    text_printf(&label, " (set %u, binding %u", descriptor->set, descriptor->binding);
    if (group->count > 1)
        text_printf(&label, ", descriptor %u", element);
    text_put_char(&label, ')');
    return (Meaning){.label = text_string(&label),
                     .picture = arena_printf(plan->arena, "image%u.%u.%u", descriptor->set,
                                             descriptor->binding, element),
                     .key = hash_words(1, WORDS(descriptor->set, descriptor->binding, element))};
}

static Resource *add_buffer(Plan *plan, const Group *group, uint32_t element, Meaning meaning)
{
    BlockViewVec views = {0};
    vec_foreach(const User, user, &group->users)
        vec_push(plan->arena, &views,
                 (BlockView){user->stage, user->descriptor.variable, user->descriptor.type});
    const Descriptor *first = &group->users.data->descriptor;
    bool is_uniform = first->kind == DESCRIPTOR_UNIFORM_BUFFER;
    BufferName name = {false, first->set, first->binding,
                       group->count > 1 ? element : EACH_DESCRIPTOR};
    return plan_add_buffer(plan, name, &views, is_uniform ? ROLE_PARAMETER : ROLE_DATA, meaning);
}

/* Whether an image may be the one that a variable holds. */
static bool may_come_from(const Module *m, Id image, const Descriptor *descriptor)
{
    Id source = image;
    while (ir_op(m, source) == OpLoad || ir_op(m, source) == OpCopyObject ||
           op_is_access_chain(ir_op(m, source)))
        source = ir_as_unary(m, source)->value;
    return ir_parent(m, source) == SECTION_GLOBALS ? source == descriptor->variable
                                                   : ir_type_of(m, image) == descriptor->type;
}

/* A format may not have more channels than a write gives it. */
static uint32_t channels_written(const Group *group)
{
    uint32_t fewest = 4;
    vec_foreach(const User, user, &group->users) {
        const Module *m = user->stage->m;
        ir_foreach_function(m, function)
            ir_foreach(m, function, block)
                ir_foreach(m, block, id)
                    if (ir_op(m, id) == OpImageWrite &&
                        may_come_from(m, ir_as_texel(m, id)->image, &user->descriptor))
                        fewest =
                            MIN(fewest, ir_lane_count(m, ir_type_of(m, ir_as_texel(m, id)->texel)));
    }
    return fewest;
}

static Format choose_format(const Group *group)
{
    vec_foreach(const User, user, &group->users)
        if (format_of_image(user->descriptor.image.format).scalar != SCALAR_NONE)
            return format_of_image(user->descriptor.image.format);
    Scalar scalar = texel_scalar(group->users.data);
    bool is_signed = scalar_is_signed_integer(scalar);
    if (scalar_size(scalar) == 8)
        return format_of_image(is_signed ? ImageFormatR64i : ImageFormatR64ui);
    uint32_t channels = group->access & ACCESS_ATOMIC  ? 1
                        : group->access & ACCESS_WRITE ? channels_written(group)
                                                       : 4;
    if (channels == 1)
        return format_of_image(scalar_is_real(scalar) ? ImageFormatR32f
                               : is_signed            ? ImageFormatR32i
                                                      : ImageFormatR32ui);
    if (channels < 4)
        return format_of_image(scalar_is_real(scalar) ? ImageFormatRg32f
                               : is_signed            ? ImageFormatRg32i
                                                      : ImageFormatRg32ui);
    return format_of_vector(scalar);
}

/* No two axes are alike, so that mixing them up shows. */
static ImageShape choose_shape(const ImageType *image, bool is_storage)
{
    uint32_t scale = is_storage ? 2 : 1;
    ImageShape shape = {.view_type =
                            image->arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                        .width = 16 * scale,
                        .height = 8 * scale,
                        .depth = 1,
                        .layers = image->arrayed ? ARRAY_LAYERS : 1,
                        .levels = is_storage || image->multisampled ? 1 : 4,
                        .samples = image->multisampled ? SAMPLES : 1};
    if (image->dim == Dim1D) {
        shape.view_type = image->arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
        shape.height = 1;
    } else if (image->dim == Dim3D) {
        shape.view_type = VK_IMAGE_VIEW_TYPE_3D;
        shape.depth = 4;
        shape.layers = 1;
    } else if (image->dim == DimCube) {
        shape.view_type = image->arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        shape.width = shape.height;
        shape.layers = image->arrayed ? 12 : 6;
    }
    return shape;
}

static VkFormatFeatureFlags2 format_features(const Group *group)
{
    bool is_buffer = group->users.data->descriptor.image.dim == DimBuffer;
    VkFormatFeatureFlags2 features = 0;
    if (group->access & ACCESS_ATOMIC)
        features |= is_buffer ? VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT
                              : VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT;
    if (group->access & ACCESS_COMPARE)
        features |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT;
    vec_foreach(const User, user, &group->users) {
        const Descriptor *descriptor = &user->descriptor;
        uint32_t access = flow_marks(&user->stage->access, descriptor->variable, IR_NO_MEMBER);
        if (descriptor->image.format != ImageFormatUnknown ||
            (descriptor->kind != DESCRIPTOR_STORAGE_IMAGE &&
             descriptor->kind != DESCRIPTOR_STORAGE_TEXEL_BUFFER))
            continue;
        if (access & ACCESS_READ)
            features |= VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT;
        if (access & ACCESS_WRITE)
            features |= VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    }
    return features;
}

static Resource describe_image(const Plan *plan, const Group *group, const char *label)
{
    const ImageType *type = &group->users.data->descriptor.image;
    bool is_storage = group->kinds >> DESCRIPTOR_STORAGE_IMAGE & 1;
    Resource image = {.kind = RESOURCE_IMAGE,
                      .is_output = group->access & ACCESS_WRITE,
                      .format = choose_format(group),
                      .shape = choose_shape(type, is_storage),
                      .usage = is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : 0,
                      .format_features = format_features(group),
                      .aspect = VK_IMAGE_ASPECT_COLOR_BIT};
    if (type->multisampled && (image.is_output || type->dim == DimSubpassData))
        fail(plan->context, SPK_UNSUPPORTED, "cannot %s %s, which is multisampled",
             image.is_output ? "read back" : "supply", label);
    if (type->dim == DimSubpassData)
        return plan_attachment(plan, image.format, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
    if (type->dim == DimBuffer) {
        image.kind = RESOURCE_TEXEL_BUFFER;
        image.size = TEXEL_BUFFER_TEXELS * format_size(image.format);
    }
    if (group->kinds & ~(1u << DESCRIPTOR_STORAGE_IMAGE))
        image.usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    if (group->access & ACCESS_COMPARE) {
        image.format = (Format){VK_FORMAT_D32_SFLOAT, SCALAR_F32, 1};
        image.aspect = VK_IMAGE_ASPECT_DEPTH_BIT;
    }
    return image;
}

static Resource *add_image(Plan *plan, const Group *group, uint32_t element, Meaning meaning)
{
    const User *user = group->users.data;
    Resource **attachment = NULL;
    if (user->descriptor.kind == DESCRIPTOR_INPUT_ATTACHMENT) {
        uint32_t index = MAX_ATTACHMENTS;
        ir_decoration_value(user->stage->m, user->descriptor.variable, IR_NO_MEMBER,
                            DecorationInputAttachmentIndex, &index);
        if ((uint64_t)index + element >= MAX_ATTACHMENTS || !plan->workload.extent)
            fail(plan->context, SPK_UNSUPPORTED, "cannot supply %s", meaning.label);
        attachment = &plan->workload.input_attachments[index + element];
        if (*attachment)
            return *attachment;
    }
    Resource *image = plan_add_resource(plan, describe_image(plan, group, meaning.label), meaning);
    uint32_t hints = scalar_is_real(image->format.scalar) ? 0 : group->hints;
    plan_claim_rest(plan, image, image->format.scalar, integer_role(hints, ROLE_TEXEL));
    if (attachment)
        *attachment = image;
    return image;
}

static void set_decoration(Module *m, Id variable, uint32_t kind, uint32_t value)
{
    ir_remove_decoration(m, variable, IR_NO_MEMBER, kind);
    ir_decorate(m, variable, IR_NO_MEMBER, kind, WORDS(value));
}

static void bind_group(Plan *plan, const Group *group)
{
    const Descriptor *first = &group->users.data->descriptor;
    /* Spare descriptors keep an index that is slightly too large from crashing the driver. */
    uint32_t count = group->count > 1 ? MAX(group->count, MOST_DISTINCT) : 1;
    if (first->kind == DESCRIPTOR_INPUT_ATTACHMENT)
        count = group->count;
    Binding binding = {.count = count,
                       .spare_count = count - group->count,
                       .sampler = {.is_nearest = group->access & ACCESS_SAMPLE_INTEGER,
                                   .compares = group->access & ACCESS_COMPARE,
                                   .mirrors = (first->set + first->binding) % 2}};
    Family family = family_of(first);
    uint32_t distinct = MIN(group->count, MOST_DISTINCT);
    vec_foreach(const GivenBytes, given, &plan->given)
        if (given->buffer.descriptor < group->count &&
            given_is_for(given,
                         (BufferName){false, first->set, first->binding, given->buffer.descriptor}))
            distinct = group->count;
    for (uint32_t i = 0; i < distinct && family != FAMILY_HANDLE; i++) {
        Meaning meaning = describe_element(plan, group, i);
        Resource *resource = family == FAMILY_BUFFER ? add_buffer(plan, group, i, meaning)
                                                     : add_image(plan, group, i, meaning);
        vec_push(plan->arena, &binding.resources, resource);
    }
    for (uint32_t kind = 0; kind < DESCRIPTOR_OTHER; kind++) {
        if (!(group->kinds >> kind & 1))
            continue;
        binding.stages = 0;
        vec_foreach(const User, user, &group->users) {
            if (user->descriptor.kind != kind)
                continue;
            binding.stages |= (VkShaderStageFlags)stage_bit(user->stage->kind);
            set_decoration(user->stage->m, user->descriptor.variable, DecorationDescriptorSet, 0);
            set_decoration(user->stage->m, user->descriptor.variable, DecorationBinding,
                           plan->workload.bindings.count);
        }
        binding.type = (VkDescriptorType)describe_resource_kind((DescriptorKind)kind);
        vec_push(plan->arena, &plan->workload.bindings, binding);
    }
}

void plan_descriptors(Plan *plan)
{
    GroupVec groups = {0};
    BlockViewVec push_constants = {0};
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++) {
            Stage *stage = plan_stage(plan, side, (StageKind)kind);
            if (stage && !stage->is_supplied)
                find_users(plan, side, stage, &groups, &push_constants);
        }
    }
    vec_foreach(const Group, group, &groups)
        bind_group(plan, group);
    if (push_constants.count)
        plan->workload.push_constants = plan_add_buffer(
            plan, (BufferName){.is_push_constants = true, .descriptor = EACH_DESCRIPTOR},
            &push_constants, ROLE_PARAMETER, (Meaning){.label = "push constants", .key = 2});
}
