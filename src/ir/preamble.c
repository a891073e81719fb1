#include "ir/preamble.h"

#include "ir/annotations.h"
#include "ir/types.h"
#include "spirv/operands.h"

/* The grammar's chains of implication are a few links long. */
static void enable_capability(Module *m, uint32_t capability)
{
    const GrammarEnumerant *entry = grammar_enumerant(OPERAND_CAPABILITY, capability);
    if (!entry || !bitset_add(&m->capabilities, capability))
        return;
    for (uint32_t i = 0; i < entry->availability.capability_count; i++)
        enable_capability(m, availability_capability(&entry->availability, i));
}

void ir_add_capability(Module *m, uint32_t capability)
{
    if (ir_has_capability(m, capability))
        return;
    ir_add(m, SECTION_CAPABILITIES, OpCapability, 0, WORDS(capability));
    enable_capability(m, capability);
}

void ir_require(Module *m, uint32_t capability)
{
    if (ir_has_capability(m, capability))
        return;
    ir_add_capability(m, capability);
    ir_require_extension_of(m, capability);
}

void ir_require_extension_of(Module *m, uint32_t capability)
{
    const GrammarEnumerant *entry = grammar_enumerant(OPERAND_CAPABILITY, capability);
    const Availability *needs = entry ? &entry->availability : &(Availability){0};
    if (!needs->extension_count || VERSION(1, needs->first_minor) <= m->version)
        return;
    const char *chosen = availability_extension(needs, 0);
    for (uint32_t i = 1; i < needs->extension_count; i++)
        if (!starts_with(chosen, "SPV_KHR_") && !starts_with(chosen, "SPV_EXT_"))
            chosen = availability_extension(needs, i);
    ir_add_extension(m, chosen);
}

Id ir_require_width(Module *m, Id type)
{
    uint32_t width = ir_scalar_width(m, type);
    bool is_float = ir_is_ieee_float(m, type);
    if (width == 8)
        ir_add_capability(m, CapabilityInt8);
    else if (width == 16)
        ir_add_capability(m, is_float ? CapabilityFloat16 : CapabilityInt16);
    else if (width == 64)
        ir_add_capability(m, is_float ? CapabilityFloat64 : CapabilityInt64);
    return type;
}

void ir_refresh_capabilities(Module *m)
{
    m->capabilities = bitset_make(m->arena, 128);
    ir_foreach(m, SECTION_CAPABILITIES, id) {
        const Inst *inst = ir_inst(m, id);
        enable_capability(m, inst->args[inst->count - 1]);
    }
}

static Id find_named(const Module *m, Section section, uint32_t op, const char *name)
{
    ir_foreach(m, section, id)
        if (ir_op(m, id) == op && strcmp(ir_string_arg(ir_inst(m, id), 0), name) == 0)
            return id;
    return 0;
}

static Id create_named(Module *m, uint32_t op, const char *name)
{
    WordVec args = {0};
    ir_push_string(m->arena, &args, name);
    return ir_create(m, op, 0, args.data, args.count);
}

static Id find_or_add_named(Module *m, Section section, uint32_t op, const char *name)
{
    Id id = find_named(m, section, op, name);
    if (!id) {
        id = create_named(m, op, name);
        ir_append(m, section, id);
    }
    return id;
}

Id ir_find_extension(const Module *m, const char *name)
{
    return find_named(m, SECTION_EXTENSIONS, OpExtension, name);
}

void ir_add_extension(Module *m, const char *name)
{
    find_or_add_named(m, SECTION_EXTENSIONS, OpExtension, name);
}

Id ir_import(Module *m, const char *name)
{
    return find_or_add_named(m, SECTION_IMPORTS, OpExtInstImport, name);
}

Id ir_add_string(Module *m, const char *text)
{
    /* First, because an OpSource may not name a string that comes later. */
    Id id = create_named(m, OpString, text);
    ir_insert(m, SECTION_SOURCES, ir_first(m, SECTION_SOURCES), id);
    return id;
}

Id ir_memory_model(const Module *m)
{
    ir_foreach(m, SECTION_MEMORY_MODEL, id)
        if (ir_op(m, id) == OpMemoryModel)
            return id;
    return 0;
}

EntryPointView ir_view_entry_point(const Module *m, Id entry_point)
{
    const Inst *inst = ir_inst(m, entry_point);
    uint32_t first = inst->op == OpConditionalEntryPointINTEL;
    const char *name = ir_string_arg(inst, first + 2);
    uint32_t interface = first + 2 + string_words(name);
    return (EntryPointView){inst->args[first], inst->args[first + 1], name, inst->args + interface,
                            inst->count - interface};
}

Id ir_add_entry_point(Module *m, uint32_t model, Id function, const char *name, const Id *interface,
                      uint32_t count)
{
    WordVec args = {0};
    words_append(m->arena, &args, WORDS(model, function));
    ir_push_string(m->arena, &args, name);
    words_append(m->arena, &args, interface, count);
    return ir_add(m, SECTION_ENTRY_POINTS, OpEntryPoint, 0, args.data, args.count);
}

void ir_set_interface(Module *m, Id entry_point, const Id *interface, uint32_t count)
{
    const Inst *inst = ir_inst(m, entry_point);
    WordVec args = {0};
    words_append(m->arena, &args, inst->args,
                 inst->count - ir_view_entry_point(m, entry_point).interface_count);
    words_append(m->arena, &args, interface, count);
    ir_rewrite(m, entry_point, inst->op, args.data, args.count);
}

bool ir_trim_interfaces(Module *m)
{
    bool changed = false;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < entry.interface_count; i++)
            if (ir_parent(m, entry.interface[i]) == SECTION_GLOBALS ||
                ir_is_pinned(m, entry.interface[i]))
                entry.interface[kept++] = entry.interface[i];
        Inst *inst = ir_inst(m, id);
        ir_truncate_args(inst, inst->count - (entry.interface_count - kept));
        changed |= kept != entry.interface_count;
    }
    return changed;
}

Id ir_find_execution_mode(const Module *m, Id function, uint32_t mode)
{
    ir_foreach(m, SECTION_EXECUTION_MODES, id) {
        const Inst *inst = ir_inst(m, id);
        if (as_mode(inst)->mode == mode && (!function || as_mode(inst)->function == function))
            return id;
    }
    return 0;
}
