/* Calls to a plugin's own shader code.
 *
 * Linking needs a valid module and changes handles, so it waits until the module is settled. Until
 * then a call goes to a stub: a function without blocks whose parameters are the arguments' types.
 * The linker bridges the difference between those and the parameters of the real one. */
#include "analysis/alike.h"
#include "analysis/layout.h"
#include "analysis/type_names.h"
#include "driver/plugin/host.h"

static bool keeps_no_decoration(uint32_t kind)
{
    (void)kind;
    return false;
}

spk_library *host_add_library(Host *h, const char *name, const void *data, size_t size)
{
    Module *m = h->m;
    host_expect_pointer(h, name, "name");
    host_expect_pointer(h, data, "data");
    spk_input input = {arena_copy(m->arena, data, size), size,
                       arena_string(m->arena, name, strlen(name))};
    spk_library *library = arena_zeroed(m->arena, spk_library, 1);
    library->code.library = h->services->linker->load(m->context, &input);
    library->importer =
        (Importer){m, library->code.library, keeps_no_decoration, {.arena = m->arena}};
    vec_push(m->arena, &h->libraries, library);
    return library;
}

static Module *expect_library(Host *h, const spk_library *library)
{
    for (uint32_t i = 0; i < h->libraries.count; i++) {
        if (h->libraries.data[i] != library)
            continue;
        if (library->is_linked)
            host_fail(h, 0, "%s was linked in by run_builtin; add it again",
                      library->code.library->name);
        return library->code.library;
    }
    host_fail(h, 0, "the library is not one that add_library gave in this run");
}

static bool is_named(const Module *m, Id id, const char *name)
{
    const char *own = ir_name(m, id, IR_NO_MEMBER);
    return own && *own && strcmp(own, name) == 0;
}

void host_bind_library(Host *h, spk_library *library, const char *descriptor, uint32_t set,
                       uint32_t binding)
{
    Module *code = expect_library(h, library);
    host_expect_pointer(h, descriptor, "descriptor");
    bool is_found = false;
    ir_foreach(code, SECTION_GLOBALS, id) {
        if (!op_is_variable(ir_op(code, id)) || !ir_has_decoration(code, id, DecorationBinding) ||
            !(is_named(code, id, descriptor) ||
              is_named(code, innermost_element(code, variable_data_type(code, id)), descriptor)))
            continue;
        ir_remove_decoration(code, id, IR_NO_MEMBER, DecorationDescriptorSet);
        ir_remove_decoration(code, id, IR_NO_MEMBER, DecorationBinding);
        ir_decorate_with(code, id, DecorationDescriptorSet, set);
        ir_decorate_with(code, id, DecorationBinding, binding);
        is_found = true;
    }
    if (!is_found)
        host_fail(h, 0, "%s has no descriptor called '%s'", code->name, descriptor);
    vec_push(h->m->arena, &h->library_bindings, (Binding){set, binding});
}

/* glslang adds the parameters to a name, as in "tint(vf3;f1;". NULL unless it is exported. */
static const char *export_name(const Module *code, Id function)
{
    const char *name;
    if (!ir_is_exported(code, function))
        return NULL;
    ir_linkage(code, function, &name);
    return name;
}

static Id through_local_pointer(const Module *m, Id type)
{
    bool is_local = ir_op(m, type) == OpTypePointer &&
                    ir_as_pointer_type(m, type)->storage == StorageClassFunction;
    return is_local ? ir_pointee_type(m, type) : type;
}

static bool arguments_fit(const Module *m, const IdVec *types, const Module *code, Id function)
{
    uint32_t index = 0;
    ir_foreach_param(code, function, param) {
        if (index == types->count)
            return false;
        Id given = through_local_pointer(m, types->data[index++]);
        Id taken = through_local_pointer(code, ir_type_of(code, param));
        if (!types_alike(m, given, code, taken, ALIKE_BUT_FOR_NAMES))
            return false;
    }
    return index == types->count;
}

static Id find_export(Host *h, const Module *code, const char *name, const IdVec *types)
{
    Module *m = h->m;
    size_t length = strlen(name);
    ir_foreach_function(code, function) {
        const char *own = export_name(code, function);
        if (own && strncmp(own, name, length) == 0 && (!own[length] || own[length] == '(') &&
            arguments_fit(m, types, code, function))
            return function;
    }
    Text exports = {.arena = m->arena};
    ir_foreach_function(code, function) {
        const char *own = export_name(code, function);
        const Inst *type = ir_inst(code, ir_as_function(code, function)->signature);
        if (own)
            text_printf(&exports, "%s%.*s(%s)", exports.size ? ", " : "", (int)strcspn(own, "("),
                        own,
                        types_text(code, as_function_type(type)->params,
                                   REST_COUNT(type, FunctionType), STYLE_GLSL));
    }
    host_fail(h, 0, "%s has no %s(%s); it exports %s", code->name, name,
              types_text(m, types->data, types->count, STYLE_GLSL),
              exports.size ? text_string(&exports) : "no function");
}

static Id import_result_type(Host *h, spk_library *library, Id definition)
{
    const Module *code = library->code.library;
    Id type = ir_type_of(code, definition);
    if (ir_op(code, type) == OpTypeVoid)
        return ir_type_void(h->m);
    Id copy = import_type(&library->importer, type);
    if (!copy)
        host_fail(h, 0, "'%s' returns %s, which is not made of scalars alone",
                  export_name(code, definition), type_text(code, type, STYLE_GLSL));
    host_expect_type(h, copy);
    return copy;
}

static Id stub_for(Host *h, spk_library *library, const char *name, const IdVec *types)
{
    Module *m = h->m;
    Id definition = find_export(h, library->code.library, name, types);
    Id result = import_result_type(h, library, definition);
    Id signature = ir_type_function(m, result, types->data, types->count);
    vec_foreach(const Stub, stub, &library->code.stubs)
        if (stub->definition == definition && ir_op(m, stub->function) == OpFunction &&
            ir_as_function(m, stub->function)->signature == signature)
            return stub->function;

    /* At the front, a walk over the functions that has begun does not meet it. */
    Id function = host_add_function(h, signature, 0);
    if (function != ir_first(m, SECTION_FUNCTIONS))
        ir_insert_before(m, ir_first(m, SECTION_FUNCTIONS), function);
    ir_set_name(m, function, IR_NO_MEMBER, name);
    vec_push(m->arena, &library->code.stubs, (Stub){function, definition});
    return function;
}

Id host_call_library(Host *h, Id where, spk_library *library, const char *function,
                     const Id *arguments, size_t count)
{
    Module *m = h->m;
    expect_library(h, library);
    host_expect_pointer(h, function, "function");
    host_find_place(h, where, OpFunctionCall);
    WordVec words = host_join_words(h, WORDS(0), arguments, count);
    IdVec types = {0};
    for (size_t i = 0; i < count; i++) {
        const Inst *argument = host_expect_result(h, arguments[i]);
        if (!argument->type || argument->op == OpFunction)
            host_fail(h, arguments[i], "argument %zu is not a value", i);
        vec_push(m->arena, &types, argument->type);
    }
    Id stub = words.data[0] = stub_for(h, library, function, &types);
    return host_build(h, where, OpFunctionCall, ir_type_of(m, stub), words.data, words.count);
}

bool host_has_stubs(const Host *h)
{
    for (uint32_t i = 0; i < h->libraries.count; i++)
        if (h->libraries.data[i]->code.stubs.count && !h->libraries.data[i]->is_linked)
            return true;
    return false;
}

static void link_all(Context *context, void *argument)
{
    Host *h = argument;
    VEC(Injection) injections = {0};
    for (uint32_t i = 0; i < h->libraries.count; i++) {
        spk_library *library = h->libraries.data[i];
        if (library->is_linked || !library->code.stubs.count)
            continue;
        library->is_linked = true;
        vec_push(&context->arena, &injections, library->code);
    }
    h->services->linker->link(h->m, injections.data, injections.count);
}

void host_link_libraries(Host *h)
{
    Context *context = h->m->context;
    spk_status status = context_try(context, link_all, h);
    if (status == SPK_OUT_OF_MEMORY)
        fail_reported(context, status);
    h->blamed = status != SPK_OK;
    if (status != SPK_OK)
        ir_fail(h->m, status, 0, "the shader code of %s could not be linked in", host_describe(h));
    h->services->has_injected = true;
}
