/* Inside a module, functions keep DXIL's signatures. Exports and imports have those of dxc -spirv,
 * with every parameter behind a pointer and a struct as a result; an adapter lies between. */
#include "jobs/dxil/lower/library.h"

#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/source_types.h"

/* A function as other modules see it. */
typedef struct Symbol {
    const LlvmFunction *source;
    const char *name;
    Id function;
    Boundary result, *parameters; /* of these, one for each of the source's */
    uint32_t first_parameter;     /* one if the source's first points at the result */
} Symbol;

static Id result_type(Translator *t, const LlvmType *type)
{
    return type->kind == LLVM_VOID ? ir_type_void(t->m) : dx_type(t, type);
}

Id dx_callee(Translator *t, const LlvmFunction *callee)
{
    ValueInfo *info = dx_info(t, callee->value);
    if (info->id)
        return info->id;
    const char *name = mangling_plain_name(t->arena, callee->value->name);
    if (!callee->is_defined && (!t->program->is_library || starts_with(name, "dx.")))
        dx_unsupported(t, "the function '%s' is called but not defined", name);
    const LlvmType *signature = callee->signature;
    Id *types = arena_array(t->arena, Id, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        const LlvmType *type = signature->members[i];
        types[i] = type->kind == LLVM_POINTER
                       ? ir_type_pointer(t->m, StorageClassFunction, dx_type(t, type->element))
                       : dx_type(t, type);
    }
    Id type = ir_type_function(t->m, result_type(t, signature->element), types, signature->count);
    info->id = ir_add_function(t->m, type,
                               callee->attributes.no_inline ? FunctionControlDontInlineMask : 0);
    dx_name(t, info->id, name);
    vec_push(t->arena, &t->callees, callee);
    return info->id;
}

void dx_set_linkage(Translator *t, Id target, LinkageType linkage, const char *name)
{
    /* Declarations come before definitions. */
    if (linkage == LinkageTypeImport && ir_op(t->m, target) == OpFunction)
        ir_insert(t->m, SECTION_FUNCTIONS, ir_first(t->m, SECTION_FUNCTIONS), target);
    WordVec values = {0};
    ir_push_string(t->arena, &values, name);
    vec_push(t->arena, &values, linkage);
    ir_decorate(t->m, target, IR_NO_MEMBER, DecorationLinkageAttributes, values.data, values.count);
    ir_require(t->m, CapabilityLinkage);
}

static const LlvmValue *constructor_list(const Translator *t)
{
    vec_foreach(LlvmValue *const, global, &t->module->globals)
        if ((*global)->name && strcmp((*global)->name, "llvm.global_ctors") == 0 &&
            (*global)->operand_count && (*global)->operands[0]->kind == LLVM_AGGREGATE)
            return (*global)->operands[0];
    return NULL;
}

void dx_declare_initializer(Translator *t)
{
    const LlvmValue *list = constructor_list(t);
    if (!list)
        return;
    t->initializer = dx_add_procedure(t, "initialize_statics");
    Id is_pending = ir_add_global(t->m, StorageClassPrivate, t->boolean, ir_const_bool(t->m, true));
    dx_begin_function(t, t->initializer);
    Id end = dx_begin_if(t, build_load(&t->b, is_pending));
    build_store(&t->b, is_pending, ir_const_bool(t->m, false));
    for (uint32_t i = 0; i < list->operand_count; i++) {
        const LlvmValue *item = list->operands[i];
        dx_check(t, item->operand_count >= 2 && item->operands[1]->kind == LLVM_FUNCTION,
                 "a static initializer is not a function");
        dx_emit(t, OpFunctionCall, dx_type_of(t, t->initializer),
                dx_callee(t, item->operands[1]->function));
    }
    dx_enter(t, end);
    dx_return(t);
    dx_end_function(t);
}

void dx_initialize_before(Translator *t, Id function)
{
    if (!t->initializer)
        return;
    Builder b = builder_before(t->m, ir_block_body(t->m, ir_entry_block(t->m, function)));
    build(&b, OpFunctionCall, dx_type_of(t, t->initializer), &t->initializer, 1);
}

static Symbol declare_symbol(Translator *t, const LlvmFunction *source)
{
    const LlvmType *signature = source->signature;
    SourceTypeVec types = mangling_signature(t->arena, source->value->name);
    Symbol symbol = {.source = source,
                     .name = mangling_plain_name(t->arena, source->value->name),
                     .parameters = arena_array(t->arena, Boundary, signature->count)};
    symbol.first_parameter = signature->element->kind == LLVM_VOID && types.count &&
                             !types.data[0].is_void && types.count == signature->count &&
                             signature->members[0]->kind == LLVM_POINTER;
    if (types.count + symbol.first_parameter != signature->count + 1)
        types.data = arena_zeroed(t->arena, SourceType, signature->count + 1);

    Id *pointers = arena_array(t->arena, Id, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        symbol.parameters[i] =
            dx_boundary_of(t, source, i + 1, types.data[i + 1 - symbol.first_parameter]);
        pointers[i] =
            ir_type_pointer(t->m, StorageClassFunction, dx_source_type(t, symbol.parameters[i]));
    }
    symbol.result =
        symbol.first_parameter ? symbol.parameters[0] : dx_boundary_of(t, source, 0, types.data[0]);
    Id result = symbol.result.type->kind == LLVM_VOID ? ir_type_void(t->m)
                                                      : dx_source_type(t, symbol.result);
    symbol.function =
        ir_add_function(t->m,
                        ir_type_function(t->m, result, pointers + symbol.first_parameter,
                                         signature->count - symbol.first_parameter),
                        0);
    dx_name(t, symbol.function, symbol.name);
    return symbol;
}

static Id load_across(Translator *t, Boundary boundary, Id pointer, bool to_source)
{
    return dx_cross_boundary(t, boundary, build_load(&t->b, pointer), to_source);
}

/* What an adapter passes on for one of its own parameters. */
static Id adapt_argument(Translator *t, Boundary boundary, Id parameter, bool is_value,
                         bool is_export)
{
    if (is_value)
        return is_export ? load_across(t, boundary, parameter, false)
                         : dx_local_holding(t, dx_cross_boundary(t, boundary, parameter, true));
    if (dx_crosses_unchanged(t, boundary))
        return parameter;
    return dx_local_holding(t, load_across(t, boundary, parameter, !is_export));
}

/* An export calls the function inside; for an import, the function inside calls it. */
static void emit_adapter(Translator *t, const Symbol *symbol, bool is_export)
{
    const LlvmType *signature = symbol->source->signature;
    Id inner = dx_callee(t, symbol->source), callee = is_export ? inner : symbol->function;
    dx_name(t, inner, arena_printf(t->arena, "dxil.%s", symbol->name));
    dx_begin_function(t, is_export ? symbol->function : inner);
    Id parameter = ir_first(t->m, ir_params(t->m, t->function)), result_pointer = 0;
    IdVec args = {0};
    vec_push(t->arena, &args, callee);
    if (symbol->first_parameter && is_export) {
        result_pointer = ir_add_local(t->m, t->function, dx_type(t, symbol->result.type));
        vec_push(t->arena, &args, result_pointer);
    } else if (symbol->first_parameter) {
        result_pointer = parameter;
        parameter = ir_next(t->m, parameter);
    }

    uint32_t first_arg = args.count;
    for (uint32_t i = symbol->first_parameter, own = parameter; own;
         own = ir_next(t->m, own), i++) {
        Id arg = adapt_argument(t, symbol->parameters[i], own,
                                signature->members[i]->kind != LLVM_POINTER, is_export);
        vec_push(t->arena, &args, arg);
    }
    Id result = build(&t->b, OpFunctionCall, dx_type_of(t, callee), args.data, args.count);
    const Id *arg = args.data + first_arg;
    for (uint32_t i = symbol->first_parameter, own = parameter; own;
         own = ir_next(t->m, own), i++, arg++)
        if (signature->members[i]->kind == LLVM_POINTER && *arg != own)
            build_store(&t->b, own, load_across(t, symbol->parameters[i], *arg, is_export));

    if (result_pointer && is_export)
        result = build_load(&t->b, result_pointer);
    if (symbol->result.type->kind != LLVM_VOID)
        result = dx_cross_boundary(t, symbol->result, result, is_export);
    if (result_pointer && !is_export)
        build_store(&t->b, result_pointer, result);
    if (ir_op(t->m, dx_type_of(t, t->function)) == OpTypeVoid)
        dx_return(t);
    else
        dx_emit(t, OpReturnValue, 0, result);
    dx_end_function(t);
}

/* Overloads share a name, as they do in DXC's SPIR-V; the linker tells them apart by type. */
static void add_symbol(Translator *t, const LlvmFunction *source)
{
    Symbol symbol = declare_symbol(t, source);
    emit_adapter(t, &symbol, source->is_defined);
    if (source->is_defined)
        dx_initialize_before(t, symbol.function);
    dx_set_linkage(t, symbol.function, source->is_defined ? LinkageTypeExport : LinkageTypeImport,
                   symbol.name);
}

static void export_functions(Translator *t)
{
    BitSet of_entries = bitset_make(t->arena, t->module->functions.count);
    vec_foreach(const DxilEntry, entry, &t->program->entries) {
        if (entry->function)
            bitset_add(&of_entries, entry->function->index);
        if (entry->patch_function)
            bitset_add(&of_entries, entry->patch_function->index);
    }
    for (uint32_t i = 0; i < t->module->functions.count; i++) {
        const LlvmFunction *function = t->module->functions.data[i];
        if (function->is_defined && function->value->flags & LLVM_IS_EXTERNAL &&
            !bitset_has(&of_entries, i))
            add_symbol(t, function);
    }
}

static void translate_callee(Translator *t, const LlvmFunction *callee)
{
    Id function = dx_info(t, callee->value)->id;
    LlvmValue *const *source = callee->parameters;
    ir_foreach_param(t->m, function, parameter) {
        dx_name(t, parameter, (*source)->name);
        dx_info(t, *source++)->id = parameter;
    }
    dx_translate_body(t, callee, function);
}

void dx_translate_functions(Translator *t)
{
    if (t->program->is_library) {
        t->stage = DXIL_LIBRARY;
        export_functions(t);
    }
    for (uint32_t i = 0; i < t->callees.count; i++) {
        if (t->callees.data[i]->is_defined)
            translate_callee(t, t->callees.data[i]);
        else
            add_symbol(t, t->callees.data[i]);
    }
    if (!t->program->entries.count)
        ir_require(t->m, CapabilityLinkage);
}
