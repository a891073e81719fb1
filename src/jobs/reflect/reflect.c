/* Structs are numbered as they are first met, and that order is part of the stored format. */
#include "jobs/reflect/reflect.h"

#include <stdlib.h>

#include "analysis/describe.h"
#include "analysis/entry_access.h"
#include "analysis/interface.h"
#include "analysis/layout.h"
#include "analysis/requirements.h"
#include "base/sparse.h"
#include "ir/ir.h"
#include "spirv/stages.h"

typedef VEC(const spk_varying *) VaryingVec;
typedef VEC(const spk_symbol *) SymbolVec;

typedef struct Reflector {
    const Module *m;
    Arena *result;
    Describer describer;

    /* Entry points refer to these, so they are there before they are filled in. */
    VEC(Descriptor) descriptors;
    IdVec push_constants;
    spk_resource *resources;
    spk_push_block *blocks;
    IndexMap places; /* from a variable to its place among those of its kind, plus one */

    EntryAccess access;
    IndexMap next_mode; /* from a function to its first execution mode, and from that to the next */
    Id workgroup_size;
} Reflector;

static const char *name_of(const Reflector *r, Id target)
{
    return describe_name(&r->describer, target, IR_NO_MEMBER);
}

static uint32_t access_of(uint32_t marks)
{
    return (marks & ACCESS_READ ? SPK_ACCESS_READ : 0u) |
           (marks & ACCESS_WRITE ? SPK_ACCESS_WRITE : 0u) |
           (marks & ACCESS_ATOMIC ? SPK_ACCESS_ATOMIC : 0u) |
           (marks & ACCESS_COMPARE ? SPK_ACCESS_COMPARE : 0u);
}

static void add_header(const Reflector *r, spk_reflection *reflection)
{
    const Module *m = r->m;
    WordVec capabilities = {0};
    StringVec extensions = {0};
    ir_foreach(m, SECTION_CAPABILITIES, id)
        vec_push(r->result, &capabilities, ir_arg(m, id, 0));
    ir_foreach(m, SECTION_EXTENSIONS, id)
        vec_push(r->result, &extensions,
                 describe_text(&r->describer, ir_string_arg(ir_inst(m, id), 0)));
    reflection->capabilities = capabilities.data;
    reflection->capability_count = capabilities.count;
    reflection->extensions = extensions.data;
    reflection->extension_count = extensions.count;
    RequirementVec requirements = requirements_of(m, r->result);
    reflection->requirements = requirements.data;
    reflection->requirement_count = requirements.count;
}

/* Entry points */

static spk_varying *make_varying(Reflector *r, const InterfaceSlot *slot, Id type)
{
    spk_varying *varying =
        DESCRIPTION(r->result, spk_varying, .type = describe_data_type(&r->describer, type),
                    .built_in = SPK_ABSENT, .location = SPK_ABSENT, .index = slot->index,
                    .flags = slot->flags, .arrayed = SPK_ABSENT);
    if (slot->built_in != INTERFACE_NONE) {
        varying->built_in = slot->built_in;
    } else if (slot->location != INTERFACE_NONE) {
        varying->location = slot->location;
        varying->component = slot->component;
        varying->location_count = interface_location_count(r->m, type);
    }
    return varying;
}

/* A block's members are placed one by one, so each is an item; any other variable is one. */
static void add_varyings(Reflector *r, uint32_t model, Id variable, const Flow *access,
                         VaryingVec *varyings)
{
    const Module *m = r->m;
    SlotVec slots = {0};
    if (!interface_add_slots(m, model, variable, m->arena, &slots))
        ir_report(m, SPK_WARNING, variable, "cannot tell all the locations that this takes");
    if (!slots.count)
        vec_push(m->arena, &slots,
                 (InterfaceSlot){.built_in = INTERFACE_NONE, .location = INTERFACE_NONE});
    Id whole = interface_type(m, model, variable);
    bool is_block =
        ir_op(m, whole) == OpTypeStruct && slots.data->variable &&
        (ir_has_decoration(m, whole, DecorationBlock) || slots.data->built_in != INTERFACE_NONE);
    vec_foreach(const InterfaceSlot, slot, &slots) {
        if (slot != slots.data && (!is_block || slot->member == slot[-1].member))
            continue;
        uint32_t member = is_block ? slot->member : IR_NO_MEMBER;
        spk_varying *varying =
            make_varying(r, slot, member == IR_NO_MEMBER ? whole : ir_arg(m, whole, member));
        varying->name = describe_name(&r->describer, is_block ? whole : variable, member);
        varying->is_block_member = is_block;
        if (is_block)
            varying->block = describe_text(&r->describer, ir_name(m, whole, IR_NO_MEMBER));
        if (interface_is_arrayed(m, model, variable))
            varying->arrayed = type_default_length(m, ir_pointee_of(m, variable));
        varying->is_used = flow_marks(access, variable, member) != 0;
        vec_push(r->result, varyings, varying);
    }
}

static const spk_varying *const *list_varyings(Reflector *r, const EntryPointView *entry,
                                               uint32_t storage_class, const Flow *access,
                                               size_t *count)
{
    SparseMap seen = {.arena = &r->m->context->scratch};
    VaryingVec varyings = {0};
    for (uint32_t i = 0; i < entry->interface_count; i++)
        if (ir_storage_of(r->m, entry->interface[i]) == storage_class &&
            sparse_add(&seen, entry->interface[i], 0))
            add_varyings(r, entry->model, entry->interface[i], access, &varyings);
    *count = varyings.count;
    return varyings.data;
}

static const spk_execution_mode *make_mode(const Reflector *r, const Inst *inst)
{
    uint32_t first = OPERAND_INDEX(ModeOperands, values), count = REST_COUNT(inst, ModeOperands);
    uint64_t *operands = arena_array(r->result, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = inst->args[first + i];
        if (ir_arg_is_id(inst, first + i) &&
            !constant_default_bits(r->m, inst->args[first + i], &operands[i]))
            operands[i] = UINT64_MAX;
    }
    return DESCRIPTION(r->result, spk_execution_mode, operands, count, as_mode(inst)->mode);
}

static void add_modes(const Reflector *r, Id function, spk_entry_point *described)
{
    const Module *m = r->m;
    VEC(const spk_execution_mode *) modes = {0};
    for (Id id = map_get(&r->next_mode, function); id; id = map_get(&r->next_mode, id))
        vec_push(r->result, &modes, make_mode(r, ir_inst(m, id)));
    described->modes = modes.data;
    described->mode_count = modes.count;
}

static Id find_mode(const Reflector *r, Id function, uint32_t mode)
{
    Id id = map_get(&r->next_mode, function);
    while (id && ir_as_mode(r->m, id)->mode != mode)
        id = map_get(&r->next_mode, id);
    return id;
}

static void add_workgroup_size(const Reflector *r, const EntryPointView *entry,
                               spk_entry_point *described)
{
    WorkgroupSize workgroup;
    described->has_workgroup_size = workgroup_size_from(
        r->m, entry->model, find_mode(r, entry->function, ExecutionModeLocalSize),
        find_mode(r, entry->function, ExecutionModeLocalSizeId), r->workgroup_size, &workgroup);
    if (!described->has_workgroup_size)
        workgroup = (WorkgroupSize){0};
    for (uint32_t i = 0; i < COUNT_OF(workgroup.size); i++) {
        described->workgroup_size[i] = workgroup.size[i];
        described->workgroup_size_spec_ids[i] =
            describe_decoration(r->m, workgroup.constants[i], DecorationSpecId);
    }
}

static int compare_words(const void *a, const void *b)
{
    return compare_numbers(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The places of the descriptors, or else the push constants, that the entry point in hand uses. */
static WordVec used_places(const Reflector *r, bool of_push_constants)
{
    Arena *scratch = &r->m->context->scratch;
    SparseMap seen = {.arena = scratch};
    WordVec places = {0};
    vec_foreach(const Id, variable, &r->access.variables) {
        bool is_pushed = ir_storage_of(r->m, *variable) == StorageClassPushConstant;
        if (map_get(&r->places, *variable) && is_pushed == of_push_constants &&
            sparse_add(&seen, *variable, 0))
            vec_push(scratch, &places, map_get(&r->places, *variable) - 1);
    }
    if (places.count)
        qsort(places.data, places.count, sizeof *places.data, compare_words);
    return places;
}

static void add_used_resources(const Reflector *r, spk_entry_point *described)
{
    VEC(const spk_resource_use *) uses = {0};
    VEC(const spk_push_block *) blocks = {0};
    WordVec places = used_places(r, false);
    vec_foreach(const uint32_t, i, &places) {
        uint32_t marks =
            flow_marks(&r->access.flow, r->descriptors.data[*i].variable, IR_NO_MEMBER);
        vec_push(r->result, &uses,
                 DESCRIPTION(r->result, spk_resource_use, &r->resources[*i], access_of(marks)));
    }
    places = used_places(r, true);
    vec_foreach(const uint32_t, i, &places)
        vec_push(r->result, &blocks, &r->blocks[*i]);
    described->descriptors = uses.data;
    described->descriptor_count = uses.count;
    described->push_constants = blocks.data;
    described->push_constant_count = blocks.count;
}

static const spk_entry_point *make_entry_point(Reflector *r, Id entry_point)
{
    Arena *scratch = &r->m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    EntryPointView entry = ir_view_entry_point(r->m, entry_point);
    const Flow *access = &r->access.flow;
    entry_access_select(&r->access, entry_point, scratch);
    spk_entry_point *e =
        DESCRIPTION(r->result, spk_entry_point, describe_text(&r->describer, entry.name),
                    entry.model, .stage = stage_vulkan_bit(stage_kind(entry.model)));
    add_workgroup_size(r, &entry, e);
    add_modes(r, entry.function, e);
    e->inputs = list_varyings(r, &entry, StorageClassInput, access, &e->input_count);
    e->outputs = list_varyings(r, &entry, StorageClassOutput, access, &e->output_count);
    entry_access_add_interface(&r->access, entry_point);
    add_used_resources(r, e);
    arena_release(scratch, mark);
    return e;
}

static void add_entry_points(Reflector *r, spk_reflection *reflection)
{
    const Module *m = r->m;
    r->access = entry_access_make(m, m->arena);
    r->workgroup_size = workgroup_size_constant(m);
    ir_foreach_reverse(m, SECTION_EXECUTION_MODES, id) {
        Id function = ir_as_mode(m, id)->function;
        map_set(&r->next_mode, id, map_get(&r->next_mode, function));
        map_set(&r->next_mode, function, id);
    }
    VEC(const spk_entry_point *) entry_points = {0};
    ir_foreach(r->m, SECTION_ENTRY_POINTS, id)
        vec_push(r->result, &entry_points, make_entry_point(r, id));
    reflection->entry_points = entry_points.data;
    reflection->entry_point_count = entry_points.count;
}

/* Resources */

static void find_resources(Reflector *r)
{
    const Module *m = r->m;
    ir_foreach(m, SECTION_GLOBALS, id) {
        Descriptor descriptor;
        if (descriptor_view(m, id, &descriptor)) {
            vec_push(m->arena, &r->descriptors, descriptor);
            map_set(&r->places, id, r->descriptors.count);
        } else if (op_is_variable(ir_op(m, id)) &&
                   ir_storage_of(m, id) == StorageClassPushConstant) {
            vec_push(m->arena, &r->push_constants, id);
            map_set(&r->places, id, r->push_constants.count);
        }
    }
    r->resources = arena_array(r->result, spk_resource, r->descriptors.count);
    r->blocks = arena_array(r->result, spk_push_block, r->push_constants.count);
}

static spk_resource make_resource(Reflector *r, uint32_t index, const Flow *access)
{
    const Module *m = r->m;
    const Descriptor *descriptor = &r->descriptors.data[index];
    const ImageType *image = &descriptor->image;
    Id variable = descriptor->variable;
    Id length = type_length_constant(m, variable_data_type(m, variable));
    spk_resource resource = {.name = name_of(r, variable),
                             .type = describe_data_type(&r->describer, descriptor->type),
                             .index = index,
                             .set = describe_decoration(m, variable, DecorationDescriptorSet),
                             .binding = describe_decoration(m, variable, DecorationBinding),
                             .kind = describe_resource_kind(descriptor->kind),
                             .count = descriptor->count,
                             .is_count_specialized = op_is_spec_constant(ir_op(m, length)),
                             .count_spec_id = describe_decoration(m, length, DecorationSpecId),
                             .access = access_of(flow_marks(access, variable, IR_NO_MEMBER)),
                             .input_attachment_index =
                                 describe_decoration(m, variable, DecorationInputAttachmentIndex)};
    if (resource.type->structure)
        resource.size = ruler_size(&r->describer.ruler, descriptor->type, (MemberLayout){0});
    if (image->sampled_type)
        resource.image = DESCRIPTION(r->result, spk_image,
                                     describe_data_type(&r->describer, image->sampled_type),
                                     image->dim, image->format, image->arrayed != 0,
                                     image->multisampled != 0, image->depth == 1);
    return resource;
}

static void add_descriptors(Reflector *r, spk_reflection *reflection)
{
    Flow access = access_analyze(r->m, 0, r->m->arena);
    const spk_resource **list = arena_array(r->result, const spk_resource *, r->descriptors.count);
    for (uint32_t i = 0; i < r->descriptors.count; i++) {
        r->resources[i] = make_resource(r, i, &access);
        list[i] = &r->resources[i];
    }
    reflection->descriptors = list;
    reflection->descriptor_count = r->descriptors.count;
}

static void add_push_constants(Reflector *r, spk_reflection *reflection)
{
    uint32_t count = r->push_constants.count;
    const spk_push_block **list = arena_array(r->result, const spk_push_block *, count);
    for (uint32_t i = 0; i < count; i++) {
        Id variable = r->push_constants.data[i];
        spk_push_block *block = &r->blocks[i];
        *block = (spk_push_block){
            name_of(r, variable),
            describe_data_type(&r->describer, variable_data_type(r->m, variable)), .index = i};
        describe_block_range(r->m, variable, &block->offset, &block->size);
        list[i] = block;
    }
    reflection->push_constants = list;
    reflection->push_constant_count = count;
}

static void add_spec_constants(Reflector *r, spk_reflection *reflection)
{
    const Module *m = r->m;
    VEC(const spk_spec_constant *) constants = {0};
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (!op_is_spec_constant(ir_op(m, id)) || !ir_has_decoration(m, id, DecorationSpecId))
            continue;
        uint64_t bits;
        bool is_known = constant_default_bits(m, id, &bits);
        vec_push(r->result, &constants,
                 DESCRIPTION(r->result, spk_spec_constant, name_of(r, id),
                             describe_data_type(&r->describer, ir_type_of(m, id)),
                             is_known ? bits : 0, is_known,
                             describe_decoration(m, id, DecorationSpecId)));
    }
    reflection->spec_constants = constants.data;
    reflection->spec_constant_count = constants.count;
}

/* Linkage */

static void add_symbol(Reflector *r, Id id, bool imports, SymbolVec *symbols)
{
    const Module *m = r->m;
    Describer *d = &r->describer;
    const char *name;
    uint32_t linkage = ir_linkage(m, id, &name);
    if (linkage == IR_NO_LINKAGE || (linkage == LinkageTypeImport) != imports)
        return;
    spk_symbol *symbol = DESCRIPTION(r->result, spk_symbol, describe_text(d, name),
                                     describe_data_type(d, ir_type_of(m, id)), .linkage = linkage,
                                     .is_function = ir_op(m, id) == OpFunction);
    VEC(const spk_member *) parameters = {0};
    if (symbol->is_function)
        ir_foreach_param(m, id, param)
            vec_push(r->result, &parameters,
                     DESCRIPTION(r->result, spk_member, name_of(r, param),
                                 describe_data_type(d, ir_type_of(m, param)),
                                 .offset = SPK_ABSENT));
    symbol->parameters = parameters.data;
    symbol->parameter_count = parameters.count;
    vec_push(r->result, symbols, symbol);
}

static const spk_symbol *const *list_symbols(Reflector *r, bool imports, size_t *count)
{
    SymbolVec symbols = {0};
    ir_foreach(r->m, SECTION_GLOBALS, id)
        add_symbol(r, id, imports, &symbols);
    ir_foreach_function(r->m, function)
        add_symbol(r, function, imports, &symbols);
    *count = symbols.count;
    return symbols.data;
}

spk_reflection reflect_module(const Module *m, Arena *result)
{
    Reflector r = {m, result, .describer = describer_make(m, result), .places = {.arena = m->arena},
                   .next_mode = {.arena = m->arena}};
    spk_reflection reflection = {SPK_REFLECTION_REVISION, .spirv_version = m->version};
    constants_keep_values(m, true);
    find_resources(&r);
    add_header(&r, &reflection);
    add_entry_points(&r, &reflection);
    add_descriptors(&r, &reflection);
    add_push_constants(&r, &reflection);
    add_spec_constants(&r, &reflection);
    reflection.imports = list_symbols(&r, true, &reflection.import_count);
    reflection.exports = list_symbols(&r, false, &reflection.export_count);
    describe_structs(&r.describer);
    reflection.structs = (const spk_struct *const *)r.describer.structs.data;
    reflection.struct_count = r.describer.structs.count;
    constants_keep_values(m, false);
    return reflection;
}
