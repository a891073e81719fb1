#include "jobs/dxil/program.h"

#include "base/map.h"

enum {
    ENTRY_FUNCTION,
    ENTRY_NAME,
    ENTRY_SIGNATURES,
    ENTRY_RESOURCES,
    ENTRY_PROPERTIES
};

enum {
    PROPERTY_FLAGS = 0,
    PROPERTY_GEOMETRY = 1,
    PROPERTY_DOMAIN = 2,
    PROPERTY_HULL = 3,
    PROPERTY_GROUP_SIZE = 4,
    PROPERTY_STAGE = 8,
    PROPERTY_MESH = 9,
    PROPERTY_AMPLIFICATION = 10,
    PROPERTY_WAVE_SIZE = 11,
    PROPERTY_WAVE_SIZE_RANGE = 23
};

enum {
    FLAG_EARLY_TESTS = 1 << 3,
    FLAG_NATIVE_16_BITS = 1 << 23
};

enum {
    ELEMENT_ID,
    ELEMENT_NAME,
    ELEMENT_TYPE,
    ELEMENT_SEMANTIC,
    ELEMENT_INDICES,
    ELEMENT_INTERPOLATION,
    ELEMENT_ROWS,
    ELEMENT_COLUMNS,
    ELEMENT_START_ROW,
    ELEMENT_START_COLUMN,
    ELEMENT_TAGS,
    ELEMENT_TAG_STREAM = 0
};

enum {
    RESOURCE_ID,
    RESOURCE_GLOBAL,
    RESOURCE_NAME,
    RESOURCE_SPACE,
    RESOURCE_REGISTER,
    RESOURCE_COUNT,
    RESOURCE_SHAPE_OR_SIZE,
    UAV_IS_COHERENT = 7,
    UAV_HAS_COUNTER = 8,
    UAV_IS_ORDERED = 9,
    RESOURCE_TAG_COMPONENT = 0,
    RESOURCE_TAG_STRIDE = 1,
    UAV_TAG_IS_REORDER_COHERENT = 4,
    CBV_TAG_IS_TEXTURE_BUFFER = 0
};

enum {
    ANNOTATION_IS_UAV = 1 << 12,
    ANNOTATION_IS_ORDERED = 1 << 13,
    ANNOTATION_IS_COHERENT = 1 << 14,
    ANNOTATION_HAS_COUNTER = 1 << 15,
    ANNOTATION_IS_REORDER_COHERENT = 1 << 16
};

enum {
    MAX_ELEMENTS = 1024,
    MAX_ROWS = 128,
    MAX_CONTROL_POINTS = 32,
    MAX_TAGS = 64,
    FIRST_PATCH_PRIMITIVE = 8 /* one control point */
};

static uint32_t number_of(const LlvmMetadata *node)
{
    return node->value ? (uint32_t)node->value->bits : 0;
}

uint32_t dxil_number(const LlvmModule *module, const LlvmMetadata *node, uint32_t index)
{
    return number_of(llvm_operand(module, node, index));
}

static const char *string_at(const LlvmModule *module, const LlvmMetadata *node, uint32_t index)
{
    const char *string = llvm_operand(module, node, index)->string;
    return string ? string : "";
}

const LlvmMetadata *dxil_tagged(const LlvmModule *module, const LlvmMetadata *list, uint32_t tag)
{
    for (uint32_t i = 0; i < MIN(list->count, 2 * MAX_TAGS); i += 2)
        if (dxil_number(module, list, i) == tag)
            return llvm_operand(module, list, i + 1);
    return llvm_metadata(module, 0);
}

uint32_t dxil_constant_member(const LlvmValue *constant, uint32_t index)
{
    bool has_member = constant->kind == LLVM_AGGREGATE && index < constant->operand_count;
    return has_member ? (uint32_t)constant->operands[index]->bits : 0;
}

DxilComponent dxil_component(uint32_t component_type)
{
    switch (component_type) {
    case 2: return (DxilComponent){.width = 16, .is_signed = true};
    case 3: return (DxilComponent){.width = 16};
    case 4: return (DxilComponent){.width = 32, .is_signed = true};
    case 6: return (DxilComponent){.width = 64, .is_signed = true};
    case 7: return (DxilComponent){.width = 64};
    /* Floats are plain, snorm or unorm. */
    case 8:
    case 11:
    case 12: return (DxilComponent){.width = 16, .is_float = true};
    case 9:
    case 13:
    case 14: return (DxilComponent){.width = 32, .is_float = true};
    case 10:
    case 15:
    case 16: return (DxilComponent){.width = 64, .is_float = true};
    default: return (DxilComponent){.width = 32};
    }
}

static const uint32_t *read_semantic_indices(const LlvmModule *module, Arena *arena,
                                             const LlvmMetadata *list, uint32_t rows)
{
    uint32_t *indices = arena_array(arena, uint32_t, rows);
    for (uint32_t row = 0; row < rows; row++)
        indices[row] =
            row && row >= list->count ? indices[row - 1] + 1 : dxil_number(module, list, row);
    return indices;
}

static DxilSignature read_signature(const DxilProgram *program, Arena *arena,
                                    const LlvmMetadata *list)
{
    const LlvmModule *module = program->module;
    if (list->count > MAX_ELEMENTS)
        dxil_malformed(program->context, "a signature has %u elements", list->count);
    DxilSignature signature = {arena_array(arena, DxilElement, list->count), list->count};
    for (uint32_t i = 0; i < list->count; i++) {
        const LlvmMetadata *node = llvm_operand(module, list, i);
        uint32_t semantic = dxil_number(module, node, ELEMENT_SEMANTIC);
        uint32_t interpolation = dxil_number(module, node, ELEMENT_INTERPOLATION);
        DxilElement element = {
            .name = string_at(module, node, ELEMENT_NAME),
            .semantic = (DxilSemantic)semantic,
            .component = dxil_component(dxil_number(module, node, ELEMENT_TYPE)),
            .interpolation = (DxilInterpolation)interpolation,
            .rows = dxil_number(module, node, ELEMENT_ROWS),
            .columns = dxil_number(module, node, ELEMENT_COLUMNS),
            .stream = number_of(
                dxil_tagged(module, llvm_operand(module, node, ELEMENT_TAGS), ELEMENT_TAG_STREAM))};
        if (dxil_number(module, node, ELEMENT_ID) != i || semantic >= SV_COUNT ||
            interpolation > DXIL_NO_PERSPECTIVE_SAMPLE || element.rows < 1 ||
            element.rows > MAX_ROWS || element.columns < 1 || element.columns > 4)
            dxil_malformed(program->context, "the signature element '%s' is not valid",
                           element.name);
        element.semantic_indices = read_semantic_indices(
            module, arena, llvm_operand(module, node, ELEMENT_INDICES), element.rows);
        signature.elements[i] = element;
    }
    return signature;
}

static const LlvmFunction *function_at(const DxilProgram *program, const LlvmMetadata *node,
                                       uint32_t index)
{
    const LlvmValue *value = llvm_operand(program->module, node, index)->value;
    if (value && (value->kind != LLVM_FUNCTION || !value->function->is_defined))
        dxil_malformed(program->context, "an entry point has no body");
    return value ? value->function : NULL;
}

static void read_group_size(const LlvmModule *module, DxilEntry *entry, const LlvmMetadata *node)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        entry->group_size[axis] = dxil_number(module, node, axis);
}

static uint32_t vertices_of_primitive(uint32_t primitive)
{
    static const uint8_t counts[FIRST_PATCH_PRIMITIVE] = {0, 1, 2, 3, 0, 0, 4, 6};
    return primitive < FIRST_PATCH_PRIMITIVE ? counts[primitive]
                                             : primitive - FIRST_PATCH_PRIMITIVE + 1;
}

static void read_stage_state(const DxilProgram *program, DxilEntry *entry,
                             const LlvmMetadata *properties)
{
    const LlvmModule *module = program->module;
    const LlvmMetadata *state;
    switch (entry->stage) {
    case DXIL_GEOMETRY:
        state = dxil_tagged(module, properties, PROPERTY_GEOMETRY);
        entry->input_vertices = vertices_of_primitive(dxil_number(module, state, 0));
        entry->output_vertices = dxil_number(module, state, 1);
        entry->stream_mask = dxil_number(module, state, 2);
        entry->output_topology = dxil_number(module, state, 3);
        entry->instances = dxil_number(module, state, 4);
        break;
    case DXIL_DOMAIN:
        state = dxil_tagged(module, properties, PROPERTY_DOMAIN);
        entry->domain = dxil_number(module, state, 0);
        entry->input_vertices = dxil_number(module, state, 1);
        break;
    case DXIL_HULL:
        state = dxil_tagged(module, properties, PROPERTY_HULL);
        entry->patch_function = function_at(program, state, 0);
        entry->input_vertices = dxil_number(module, state, 1);
        entry->output_vertices = dxil_number(module, state, 2);
        entry->domain = dxil_number(module, state, 3);
        entry->partitioning = dxil_number(module, state, 4);
        entry->output_topology = dxil_number(module, state, 5);
        break;
    case DXIL_MESH:
        state = dxil_tagged(module, properties, PROPERTY_MESH);
        read_group_size(module, entry, llvm_operand(module, state, 0));
        entry->output_vertices = dxil_number(module, state, 1);
        entry->output_primitives = dxil_number(module, state, 2);
        entry->output_topology = dxil_number(module, state, 3);
        break;
    case DXIL_AMPLIFICATION:
        state = dxil_tagged(module, properties, PROPERTY_AMPLIFICATION);
        read_group_size(module, entry, llvm_operand(module, state, 0));
        break;
    default: read_group_size(module, entry, dxil_tagged(module, properties, PROPERTY_GROUP_SIZE));
    }
    if (entry->input_vertices > MAX_CONTROL_POINTS)
        dxil_malformed(program->context, "a patch has %u control points", entry->input_vertices);

    state = dxil_tagged(module, properties, PROPERTY_WAVE_SIZE_RANGE);
    if (!state->count)
        state = dxil_tagged(module, properties, PROPERTY_WAVE_SIZE);
    entry->least_wave_size = dxil_number(module, state, 0);
    entry->most_wave_size = MAX(entry->least_wave_size, dxil_number(module, state, 1));
}

static void read_entry(DxilProgram *program, Arena *arena, const LlvmMetadata *node, uint32_t stage)
{
    const LlvmModule *module = program->module;
    const LlvmMetadata *properties = llvm_operand(module, node, ENTRY_PROPERTIES);
    uint32_t flags = number_of(dxil_tagged(module, properties, PROPERTY_FLAGS));
    program->has_native_16_bits |= (flags & FLAG_NATIVE_16_BITS) != 0;
    DxilEntry entry = {.name = string_at(module, node, ENTRY_NAME),
                       .function = function_at(program, node, ENTRY_FUNCTION),
                       .has_early_tests = flags & FLAG_EARLY_TESTS};
    if (program->is_library) {
        const LlvmMetadata *own_stage = dxil_tagged(module, properties, PROPERTY_STAGE);
        if (!own_stage->value)
            return; /* it holds the flags of the whole library */
        stage = number_of(own_stage);
    }
    if (stage == DXIL_NODE)
        fail(program->context, SPK_UNSUPPORTED, "work graphs are not supported: '%s' is a node",
             entry.name);
    if (stage > DXIL_NODE || stage == DXIL_LIBRARY || (!entry.function && stage != DXIL_HULL))
        dxil_malformed(program->context, "the entry point '%s' is not valid", entry.name);
    entry.stage = (DxilStage)stage;

    const LlvmMetadata *signatures = llvm_operand(module, node, ENTRY_SIGNATURES);
    for (uint32_t kind = 0; kind < DXIL_SIGNATURE_KINDS; kind++)
        entry.signatures[kind] =
            read_signature(program, arena, llvm_operand(module, signatures, kind));
    read_stage_state(program, &entry, properties);
    vec_push(arena, &program->entries, entry);
}

static DxilShape checked_shape(const DxilProgram *program, uint32_t shape)
{
    if (shape == DXIL_NO_SHAPE || shape > DXIL_FEEDBACK_TEXTURE_ARRAY)
        dxil_malformed(program->context, "a resource is of the unknown kind %u", shape);
    return (DxilShape)shape;
}

/* The record points at a variable of the HLSL type, whose first member is a texel. */
static void read_declared_type(DxilResource *resource, const LlvmValue *symbol)
{
    if (!symbol || symbol->type->kind != LLVM_POINTER)
        return;
    const LlvmValue *global = symbol->kind == LLVM_CAST ? symbol->operands[0] : symbol;
    resource->global = global->kind == LLVM_GLOBAL ? global : NULL;
    const LlvmType *type = symbol->type->element;
    resource->is_array |= type->kind == LLVM_ARRAY;
    while (type->kind == LLVM_ARRAY)
        type = type->element;
    if (type->kind != LLVM_STRUCT || !type->count)
        return;
    resource->type = type;
    const LlvmType *texel = type->members[0];
    uint32_t words = llvm_scalar(texel)->width == 64 ? 2 : 1; /* DXIL splits each in two */
    resource->component_count = words * (llvm_is_number(texel) ? 1 : texel->count);
}

static DxilResource read_resource(const DxilProgram *program, DxilClass resource_class,
                                  const LlvmMetadata *node)
{
    const LlvmModule *module = program->module;
    const LlvmMetadata *tags = llvm_operand(module, node, node->count - 1);
    DxilResource resource = {.name = string_at(module, node, RESOURCE_NAME),
                             .resource_class = resource_class,
                             .shape = DXIL_SAMPLER,
                             .id = dxil_number(module, node, RESOURCE_ID),
                             .space = dxil_number(module, node, RESOURCE_SPACE),
                             .first_register = dxil_number(module, node, RESOURCE_REGISTER),
                             .count = dxil_number(module, node, RESOURCE_COUNT)};
    if (resource.count == 0)
        resource.count = DXIL_UNBOUNDED;
    resource.is_array = resource.count != 1;
    read_declared_type(&resource, llvm_operand(module, node, RESOURCE_GLOBAL)->value);
    if (resource_class == DXIL_CBV) {
        bool is_texture_buffer = number_of(dxil_tagged(module, tags, CBV_TAG_IS_TEXTURE_BUFFER));
        resource.shape = is_texture_buffer ? DXIL_TEXTURE_BUFFER : DXIL_CONSTANT_BUFFER;
        resource.size = dxil_number(module, node, RESOURCE_SHAPE_OR_SIZE);
    } else if (resource_class != DXIL_SAMPLERS) {
        resource.shape = checked_shape(program, dxil_number(module, node, RESOURCE_SHAPE_OR_SIZE));
        resource.component =
            dxil_component(number_of(dxil_tagged(module, tags, RESOURCE_TAG_COMPONENT)));
        resource.size = number_of(dxil_tagged(module, tags, RESOURCE_TAG_STRIDE));
    }
    if (resource_class == DXIL_UAV) {
        resource.is_coherent = dxil_number(module, node, UAV_IS_COHERENT) ||
                               number_of(dxil_tagged(module, tags, UAV_TAG_IS_REORDER_COHERENT));
        resource.has_counter = dxil_number(module, node, UAV_HAS_COUNTER);
        resource.is_ordered = dxil_number(module, node, UAV_IS_ORDERED);
    }
    return resource;
}

static const LlvmMetadata *resource_list(const LlvmModule *module, uint32_t resource_class)
{
    return llvm_operand(module,
                        llvm_operand(module, llvm_named_metadata(module, "dx.resources"), 0),
                        resource_class);
}

static void read_resources(DxilProgram *program, Arena *arena)
{
    const LlvmModule *reflection = program->reflection;
    for (uint32_t resource_class = 0; resource_class < DXIL_CLASSES; resource_class++) {
        const LlvmMetadata *list = resource_list(program->module, resource_class);
        const LlvmMetadata *named = resource_list(reflection, resource_class);
        for (uint32_t i = 0; i < list->count; i++) {
            DxilResource resource = read_resource(program, (DxilClass)resource_class,
                                                  llvm_operand(program->module, list, i));
            if (!*resource.name && named->count == list->count)
                resource.name =
                    string_at(reflection, llvm_operand(reflection, named, i), RESOURCE_NAME);
            vec_push(arena, &program->resources, resource);
        }
    }
}

DxilResource dxil_annotated_resource(const DxilProgram *program, const LlvmValue *properties)
{
    uint32_t basic = dxil_constant_member(properties, 0);
    uint32_t detail = dxil_constant_member(properties, 1);
    DxilResource resource = {.name = "",
                             .resource_class = basic & ANNOTATION_IS_UAV ? DXIL_UAV : DXIL_SRV,
                             .shape = checked_shape(program, basic & 0xFF),
                             .is_ordered = basic & ANNOTATION_IS_ORDERED,
                             .is_coherent =
                                 basic & (ANNOTATION_IS_COHERENT | ANNOTATION_IS_REORDER_COHERENT)};
    if (resource.shape <= DXIL_TYPED_BUFFER) {
        resource.component = dxil_component(detail & 0xFF);
        resource.component_count = detail >> 8 & 0xFF;
    } else if (resource.shape == DXIL_SAMPLER) {
        resource.resource_class = DXIL_SAMPLERS;
    } else if (resource.shape == DXIL_CONSTANT_BUFFER) {
        resource.resource_class = DXIL_CBV;
        resource.size = detail;
    } else if (resource.shape == DXIL_STRUCTURED_BUFFER) {
        resource.has_counter = basic & ANNOTATION_HAS_COUNTER;
        resource.size = detail;
    }
    return resource;
}

static DxilStage read_profile(const DxilProgram *program)
{
    static const char *const profiles[] = {
        [DXIL_PIXEL] = "ps",    [DXIL_VERTEX] = "vs", [DXIL_GEOMETRY] = "gs",
        [DXIL_HULL] = "hs",     [DXIL_DOMAIN] = "ds", [DXIL_COMPUTE] = "cs",
        [DXIL_LIBRARY] = "lib", [DXIL_MESH] = "ms",   [DXIL_AMPLIFICATION] = "as"};
    const LlvmModule *module = program->module;
    const char *profile = string_at(
        module, llvm_operand(module, llvm_named_metadata(module, "dx.shaderModel"), 0), 0);
    for (uint32_t stage = 0; stage < COUNT_OF(profiles); stage++)
        if (profiles[stage] && strcmp(profiles[stage], profile) == 0)
            return (DxilStage)stage;
    fail(program->context, SPK_INVALID_INPUT, "this bitcode is not DXIL: it names no shader model");
}

const DxilProgram *dxil_read_program(Context *context, Arena *arena, const void *data, size_t size)
{
    DxilContainer container = dxil_read_container(context, data, size);
    DxilProgram *program = arena_zeroed(arena, DxilProgram, 1);
    program->context = context;
    program->module = llvm_read_module(context, arena, container.program, false);
    program->reflection = container.reflection.data
                              ? llvm_read_module(context, arena, container.reflection, true)
                              : program->module;
    DxilStage stage = read_profile(program);
    program->is_library = stage == DXIL_LIBRARY;
    for (size_t i = 0; program->is_library && i < container.program.size; i++)
        program->hash = hash_mix(program->hash, container.program.data[i]);

    const LlvmMetadata *entries = llvm_named_metadata(program->module, "dx.entryPoints");
    if (!program->is_library && entries->count != 1)
        dxil_malformed(context, "a shader has %u entry points", entries->count);
    for (uint32_t i = 0; i < entries->count; i++)
        read_entry(program, arena, llvm_operand(program->module, entries, i), stage);
    read_resources(program, arena);
    return program;
}
