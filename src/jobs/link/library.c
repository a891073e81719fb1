#include "jobs/link/library.h"

#include "analysis/globals.h"
#include "ir/ir.h"
#include "jobs/link/keys.h"
#include "jobs/link/names.h"

void library_prepare(Module *m)
{
    if (m->first_unknown)
        ir_fail(m, SPK_UNSUPPORTED, m->first_unknown,
                "this is newer than spvkit's grammar, so the ids that it uses are not known and "
                "the module cannot be linked");
    ir_flatten_decoration_groups(m);
}

bool library_is_program(const Module *m)
{
    if (ir_has_capability(m, CapabilityGraphARM))
        ir_foreach(m, SECTION_FUNCTIONS, id)
            if (ir_op(m, id) == OpGraphEntryPointARM)
                return true;
    return ir_first(m, SECTION_ENTRY_POINTS) != 0;
}

IdVec library_symbols(const Module *m)
{
    IdVec symbols = {0};
    ir_foreach(m, SECTION_GLOBALS, id)
        if (op_is_variable(ir_op(m, id)) && *symbol_name(m, id))
            vec_push(m->arena, &symbols, id);
    ir_foreach_function(m, function)
        if (*symbol_name(m, function))
            vec_push(m->arena, &symbols, function);
    return symbols;
}

BitSet library_entry_functions(const Module *m)
{
    BitSet functions = bitset_make(m->arena, m->id_count);
    ir_foreach(m, SECTION_ENTRY_POINTS, entry_point)
        bitset_add(&functions, ir_view_entry_point(m, entry_point).function);
    /* No source name looks like these, which are DXC's and glslang's. */
    ir_foreach_function(m, function)
        if (starts_with(symbol_name(m, function), "src.") || *symbol_name(m, function) == '@')
            bitset_add(&functions, function);
    return functions;
}

bool library_is_state(const Module *m, Id variable)
{
    uint32_t storage = ir_storage_of(m, variable);
    return storage == StorageClassPrivate || storage == StorageClassWorkgroup ||
           storage == StorageClassCrossWorkgroup;
}

static void set_linkage(Module *m, Id symbol, const char *name, uint32_t linkage)
{
    WordVec values = {0};
    ir_push_string(m->arena, &values, name);
    vec_push(m->arena, &values, linkage);
    ir_remove_decoration(m, symbol, IR_NO_MEMBER, DecorationLinkageAttributes);
    ir_decorate(m, symbol, IR_NO_MEMBER, DecorationLinkageAttributes, values.data, values.count);
}

static uint32_t *name_count(KeyTable *counts, const char *name)
{
    keys_put_text(counts, name, symbol_base_length(name));
    return keys_find(counts);
}

/* The name as the source has it, as compilers export it; an overload keeps its encoded name. */
static const char *linkage_name(const Module *m, KeyTable *counts, Id symbol)
{
    const char *name = symbol_name(m, symbol);
    if (ir_linkage(m, symbol, NULL) != IR_NO_LINKAGE || *name_count(counts, name) > 1)
        return name;
    return symbol_base_name(m, symbol);
}

/* The same for each copy of a module, whether or not it has debug information or was cut before. */
static uint32_t fingerprint(const Module *m)
{
    uint32_t sum = 0;
    ir_foreach_function(m, function) {
        const char *name = symbol_name(m, function);
        sum += hash_bytes(name, symbol_base_length(name));
    }
    return sum;
}

static void share_state(Module *m, const IdVec *exports, const IdVec *imports)
{
    IdVec variables = {0};
    GlobalUses uses = global_uses_build(m, m->arena);
    global_uses_reach(&uses, exports->data, exports->count, &variables);
    global_uses_reach(&uses, imports->data, imports->count, &variables);
    BitSet reached = bitset_make(m->arena, m->id_count);
    vec_foreach(const Id, variable, &variables)
        bitset_add(&reached, *variable);

    uint32_t mark = fingerprint(m);
    KeyTable namesakes = keys_make(m->arena);
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (!op_is_variable(ir_op(m, id)) || !library_is_state(m, id))
            continue;
        const char *name = ir_name(m, id, IR_NO_MEMBER);
        name = name ? name : "";
        uint32_t earlier = (*name_count(&namesakes, name))++;
        if (!bitset_has(&reached, id) || ir_linkage(m, id, NULL) != IR_NO_LINKAGE)
            continue;
        ir_add_extension(m, "SPV_KHR_linkonce_odr");
        set_linkage(m, id,
                    arena_printf(m->arena, "%.*s" SHARED_MARK "%08x", (int)symbol_base_length(name),
                                 name, mark + earlier),
                    LinkageTypeLinkOnceODR);
    }
}

static void remove_definition(Module *m, Id symbol)
{
    Inst *inst = ir_inst(m, symbol);
    if (inst->op != OpFunction) {
        uint32_t args_before_initializer = inst->op == OpVariable ? 1 : 2;
        ir_truncate_args(inst, MIN(inst->count, args_before_initializer));
        return;
    }
    as_function(inst)->control = 0; /* what the stub promised need not hold for the real one */
    ir_foreach(m, symbol, block)
        ir_erase(m, block);
}

void library_cut(Module *m, const IdVec *exports, const IdVec *imports)
{
    KeyTable counts = keys_make(m->arena);
    IdVec symbols = library_symbols(m);
    vec_foreach(const Id, symbol, &symbols)
        ++*name_count(&counts, symbol_name(m, *symbol));

    ir_add_capability(m, CapabilityLinkage);
    vec_foreach(const Id, symbol, exports)
        if (ir_linkage(m, *symbol, NULL) == IR_NO_LINKAGE)
            set_linkage(m, *symbol, linkage_name(m, &counts, *symbol), LinkageTypeExport);
    vec_foreach(const Id, symbol, imports)
        set_linkage(m, *symbol, linkage_name(m, &counts, *symbol), LinkageTypeImport);
    share_state(m, exports, imports);
    vec_foreach(const Id, symbol, imports)
        remove_definition(m, *symbol);
    ir_resolve_module(m);
}
