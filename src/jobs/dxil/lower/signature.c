/* Gives signature elements the built-ins and variables that dxc -spirv would. */
#include "jobs/dxil/lower/signature.h"

#include "jobs/dxil/lower/operations.h"

enum {
    MESH_TOPOLOGY_LINE = 1,
    TRIANGLE_VERTICES = 3
};

Interface *dx_interface(const Translator *t)
{
    if (!t->interface)
        dx_unsupported(t, "a stage's inputs or outputs are used outside its entry point");
    return t->interface;
}

static bool choose(Port *port, BuiltIn built_in, bool condition)
{
    port->built_in = built_in;
    return condition;
}

/* Many system values are built-ins at some points of the pipeline, and plain data at others. */
static bool choose_built_in(Port *port, DxilStage stage)
{
    bool is_input = port->storage == StorageClassInput;
    bool is_attribute = is_input && stage == DXIL_VERTEX,
         is_pixel_input = is_input && stage == DXIL_PIXEL;
    bool is_of_vertex = !is_attribute && !port->is_per_patch;
    bool is_for_rasterizer = is_pixel_input || (!is_input && stage != DXIL_HULL);
    DxilInterpolation interpolation = port->element->interpolation;
    switch (port->element->semantic) {
    case SV_VERTEX_ID: return choose(port, BuiltInVertexIndex, is_attribute);
    case SV_INSTANCE_ID: return choose(port, BuiltInInstanceIndex, is_attribute);
    case SV_POSITION:
        return choose(port, is_pixel_input ? BuiltInFragCoord : BuiltInPosition, is_of_vertex);
    case SV_CLIP_DISTANCE: return choose(port, BuiltInClipDistance, is_of_vertex);
    case SV_CULL_DISTANCE: return choose(port, BuiltInCullDistance, is_of_vertex);
    case SV_RENDER_TARGET_ARRAY_INDEX: return choose(port, BuiltInLayer, is_for_rasterizer);
    case SV_VIEWPORT_ARRAY_INDEX: return choose(port, BuiltInViewportIndex, is_for_rasterizer);
    case SV_PRIMITIVE_ID: return choose(port, BuiltInPrimitiveId, is_for_rasterizer);
    case SV_SHADING_RATE:
        return choose(port, is_input ? BuiltInShadingRateKHR : BuiltInPrimitiveShadingRateKHR,
                      is_for_rasterizer && stage != DXIL_DOMAIN);
    case SV_SAMPLE_INDEX: return choose(port, BuiltInSampleId, is_pixel_input);
    case SV_IS_FRONT_FACE: return choose(port, BuiltInFrontFacing, is_pixel_input);
    case SV_BARYCENTRICS:
        return choose(port,
                      interpolation >= DXIL_NO_PERSPECTIVE && interpolation != DXIL_SAMPLE
                          ? BuiltInBaryCoordNoPerspKHR
                          : BuiltInBaryCoordKHR,
                      is_pixel_input);
    case SV_COVERAGE: return choose(port, BuiltInSampleMask, true);
    case SV_DEPTH:
    case SV_DEPTH_LESS_EQUAL:
    case SV_DEPTH_GREATER_EQUAL: return choose(port, BuiltInFragDepth, true);
    case SV_STENCIL_REF: return choose(port, BuiltInFragStencilRefEXT, true);
    case SV_TESS_FACTOR: return choose(port, BuiltInTessLevelOuter, true);
    case SV_INSIDE_TESS_FACTOR: return choose(port, BuiltInTessLevelInner, true);
    case SV_CULL_PRIMITIVE: return choose(port, BuiltInCullPrimitiveEXT, true);
    default: return false;
    }
}

static Port make_port(const DxilEntry *entry, DxilSignatureKind kind, const DxilElement *element)
{
    DxilStage stage = entry->stage;
    bool is_extra = kind == DXIL_PATCH_OR_PRIMITIVE;
    bool is_input = kind == DXIL_INPUTS || (is_extra && stage == DXIL_DOMAIN);
    Port port = {.element = element,
                 .storage = is_input ? StorageClassInput : StorageClassOutput,
                 .is_per_patch = is_extra && stage != DXIL_MESH,
                 .is_per_primitive = is_extra && stage == DXIL_MESH};
    if (kind == DXIL_INPUTS &&
        (stage == DXIL_GEOMETRY || stage == DXIL_HULL || stage == DXIL_DOMAIN))
        port.vertices = MAX(entry->input_vertices, 1);
    else if (kind == DXIL_OUTPUTS && (stage == DXIL_HULL || stage == DXIL_MESH))
        port.vertices = MAX(entry->output_vertices, 1);
    else if (port.is_per_primitive)
        port.vertices = MAX(entry->output_primitives, 1);
    port.is_built_in = choose_built_in(&port, stage);
    if (port.is_built_in)
        port.number_count = port.built_in == BuiltInTessLevelOuter ? 4
                            : port.built_in == BuiltInTessLevelInner
                                ? 2
                                : port.built_in == BuiltInSampleMask;
    return port;
}

static bool is_distance(const Port *port)
{
    return port->is_built_in &&
           (port->built_in == BuiltInClipDistance || port->built_in == BuiltInCullDistance);
}

/* Distances are joined in the order of their semantic indices. Of a geometry shader's streams only
 * the first that has a built-in output gets it. */
static void share_built_ins(Port *ports, uint32_t count)
{
    for (Port *port = ports; port != ports + count; port++) {
        port->owner = port;
        for (Port *other = ports; port->is_built_in && other != ports + count; other++) {
            if (!other->is_built_in || other->built_in != port->built_in)
                continue;
            if (other->element->stream != port->element->stream) {
                port->is_built_in = other->element->stream > port->element->stream;
            } else if (is_distance(port)) {
                uint32_t numbers = other->element->rows * other->element->columns;
                port->owner = MIN(port->owner, other);
                port->number_count += numbers;
                if (*other->element->semantic_indices < *port->element->semantic_indices)
                    port->first_number += numbers;
            }
        }
        if (!port->is_built_in) {
            port->owner = port;
            port->number_count = 0;
        }
    }
}

/* An input's declaration depends on whether it is read at a vertex, or interpolated by hand. */
static void note_input_uses(Interface *interface, const LlvmFunction *function)
{
    for (uint32_t block = 0; block < function->block_count; block++) {
        for (const LlvmValue *value = function->blocks[block].first; value; value = value->next) {
            DxOpcode opcode = dx_opcode(value);
            bool evaluates = opcode >= DxEvalSnapped && opcode <= DxEvalCentroid;
            if ((!evaluates && opcode != DxAttributeAtVertex) ||
                value->operands[1]->bits >= interface->entry->signatures[DXIL_INPUTS].count)
                continue;
            Port *port = &interface->ports[DXIL_INPUTS][value->operands[1]->bits];
            port->is_evaluated |= evaluates;
            if (!evaluates && !port->is_built_in) {
                port->is_per_vertex = true;
                port->vertices = TRIANGLE_VERTICES;
            }
        }
    }
}

static Id port_type(Translator *t, const Port *port)
{
    const DxilElement *element = port->element;
    Id type;
    if (port->is_built_in) {
        type = dx_built_in_type(t, port->built_in);
        if (port->number_count)
            type = ir_type_array(t->m, type, port->number_count);
    } else {
        /* Vulkan interpolates by hand only in 32 bits. */
        Id number = port->is_evaluated ? t->f32 : dx_component_type(t, element->component);
        if (ir_scalar_width(t->m, number) == 16)
            ir_require(t->m, CapabilityStorageInputOutput16);
        type = ir_type_vector(t->m, number, element->columns);
        if (element->rows > 1)
            type = ir_type_array(t->m, type, element->rows);
    }
    return port->vertices ? ir_type_array(t->m, type, port->vertices) : type;
}

static void decorate_interpolation(Translator *t, const Port *port)
{
    DxilInterpolation mode = port->element->interpolation;
    bool is_plain = !port->is_built_in;
    if (port->is_per_vertex) {
        ir_require(t->m, CapabilityFragmentBarycentricKHR);
        ir_add_decoration(t->m, port->variable, DecorationPerVertexKHR);
        return;
    }
    if (is_plain && mode == DXIL_CONSTANT)
        ir_add_decoration(t->m, port->variable, DecorationFlat);
    if (is_plain && mode >= DXIL_NO_PERSPECTIVE && mode != DXIL_SAMPLE)
        ir_add_decoration(t->m, port->variable, DecorationNoPerspective);
    if (mode == DXIL_CENTROID || mode == DXIL_NO_PERSPECTIVE_CENTROID)
        ir_add_decoration(t->m, port->variable, DecorationCentroid);
    if (mode >= DXIL_SAMPLE) {
        ir_require(t->m, CapabilitySampleRateShading);
        ir_add_decoration(t->m, port->variable, DecorationSample);
    }
}

static void declare(Translator *t, Port *port)
{
    bool is_input = port->storage == StorageClassInput;
    /* Operations read these too, and an entry point may have each only once. */
    if (port->is_built_in && is_input &&
        (port->built_in == BuiltInSampleId || port->built_in == BuiltInPrimitiveId)) {
        port->variable = dx_built_in_variable(t, port->built_in);
        return;
    }
    Id variable = port->variable = ir_add_global(t->m, port->storage, port_type(t, port), 0);
    if (port->is_built_in) {
        ir_decorate_with(t->m, variable, DecorationBuiltIn, port->built_in);
    } else {
        ir_decorate_with(t->m, variable, DecorationLocation, port->location);
        dx_name(t, variable,
                arena_printf(t->arena, "%s.var.%s", is_input ? "in" : "out",
                             dx_semantic_text(t, port)));
    }
    if (port->is_per_patch)
        ir_add_decoration(t->m, variable, DecorationPatch);
    if (port->is_per_primitive)
        ir_add_decoration(t->m, variable, DecorationPerPrimitiveEXT);
    if (!is_input && t->interface->entry->stream_mask > 1)
        ir_decorate_with(t->m, variable, DecorationStream, port->element->stream);
    if (is_input && t->stage == DXIL_PIXEL)
        decorate_interpolation(t, port);
}

Id dx_port_variable(Translator *t, Port *port)
{
    if (!port->owner->variable)
        declare(t, port->owner);
    return port->owner->variable;
}

static void declare_even_if_unused(Translator *t, Port *port)
{
    for (uint32_t i = 0; i < (port->rows ? port->element->rows : 1); i++) {
        Id variable = dx_port_variable(t, port->rows ? &port->rows[i] : port);
        vec_push(t->arena, &t->interface->variables, variable);
    }
}

static void declare_primitive_indices(Translator *t, Interface *interface)
{
    const DxilEntry *entry = interface->entry;
    BuiltIn built_in = entry->output_topology == MESH_TOPOLOGY_LINE
                           ? BuiltInPrimitiveLineIndicesEXT
                           : BuiltInPrimitiveTriangleIndicesEXT;
    Id type = ir_type_array(t->m, dx_built_in_type(t, built_in), MAX(entry->output_primitives, 1));
    interface->primitive_indices = ir_add_global(t->m, StorageClassOutput, type, 0);
    ir_decorate_with(t->m, interface->primitive_indices, DecorationBuiltIn, built_in);
}

void dx_make_interface(Translator *t, const DxilEntry *entry)
{
    Interface *interface = t->interface = arena_zeroed(t->arena, Interface, 1);
    interface->entry = entry;
    for (uint32_t kind = 0; kind < DXIL_SIGNATURE_KINDS; kind++) {
        const DxilSignature *signature = &entry->signatures[kind];
        Port *ports = interface->ports[kind] = arena_array(t->arena, Port, signature->count);
        for (uint32_t i = 0; i < signature->count; i++)
            ports[i] = make_port(entry, (DxilSignatureKind)kind, &signature->elements[i]);
        share_built_ins(ports, signature->count);
    }
    if (entry->stage == DXIL_PIXEL)
        note_input_uses(interface, entry->function);
    dx_assign_locations(t, interface);
    if (entry->stage == DXIL_MESH)
        declare_primitive_indices(t, interface);

    for (uint32_t kind = 0; kind < DXIL_SIGNATURE_KINDS; kind++) {
        for (uint32_t i = 0; i < entry->signatures[kind].count; i++) {
            Port *port = &interface->ports[kind][i];
            bool shades_each_sample =
                entry->stage == DXIL_PIXEL && (port->element->semantic == SV_SAMPLE_INDEX ||
                                               port->element->interpolation >= DXIL_SAMPLE);
            interface->shades_each_sample |= shades_each_sample;
            if (port->storage == StorageClassOutput || shades_each_sample)
                declare_even_if_unused(t, port);
        }
    }
}
