/* Linking a plugin's shader code into a module, in place. The libraries are cut down and made to
 * fit first, and their functions are bound by id. So the module keeps its version, its own imports
 * and exports, and its unused code, and no name of a library can clash with one of its own. */
#include "driver/recipe.h"
#include "ir/absorb.h"
#include "jobs/link/library.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"
#include "validate/validate.h"

static void keep_only_what_is_called(const Module *m, const Injection *injection)
{
    Module *library = injection->library;
    BitSet called = bitset_make(m->arena, library->id_count);
    vec_foreach(const Stub, stub, &injection->stubs)
        if (!ir_is_erased(m, stub->function))
            bitset_add(&called, stub->definition);
    IdVec symbols = library_symbols(library);
    vec_foreach(const Id, symbol, &symbols)
        if (ir_is_exported(library, *symbol) && !bitset_has(&called, *symbol))
            ir_remove_decoration(library, *symbol, IR_NO_MEMBER, DecorationLinkageAttributes);
    recipe_run_flag(library, "--dead-code", (PassSettings){0});
    if (ir_is_structured(library))
        recipe_run_flag(library, "--trim-capabilities", (PassSettings){0});

    vec_foreach(const Id, symbol, &symbols)
        if (!ir_is_erased(library, *symbol) &&
            ir_linkage(library, *symbol, NULL) == LinkageTypeImport &&
            !ir_has_decoration(library, *symbol, DecorationBuiltIn))
            ir_fail(library, SPK_INVALID_INPUT, 0,
                    "undefined symbol '%s': injected code must be linked already",
                    symbol_base_name(library, *symbol));
    /* One that names no file would only contradict the module's own about its language. */
    ir_foreach(library, SECTION_SOURCES, id)
        if (ir_op(library, id) == OpSource && !ir_inst(library, id)->id_mask)
            ir_erase(library, id);
}

static bool has_vulkan_memory_model(const Module *m)
{
    return ir_has_capability(m, CapabilityVulkanMemoryModel);
}

static void fit_to_module(Module *library, const Module *m)
{
    if (has_vulkan_memory_model(library) && !has_vulkan_memory_model(m))
        ir_fail(library, SPK_UNSUPPORTED, 0,
                "this has the Vulkan memory model and the module has not; compile it without");
    if (m->version < VERSION(1, 4) && !link_has_storage_buffer_class(m))
        link_downgrade_storage_buffers(library);
    if (library->version <= m->version)
        return;
    link_downgrade_version(library, m->version);
    if (!validate_module(library, VALIDATE_RULES))
        ir_fail(library, SPK_UNSUPPORTED, 0,
                "this cannot be made into SPIR-V 1.%u, which the module is; compile it for that",
                m->version >> 8 & 0xFF);
}

static void prepare_libraries(Module *m, const Injection *injections, uint32_t count)
{
    Context *context = m->context;
    const Target *target = context->target;
    Module **inputs = arena_array(m->arena, Module *, count + 1);
    inputs[0] = m;
    context->target = &target_table[0]; /* Vulkan and OpenGL forbid linkage */
    for (uint32_t i = 0; i < count; i++) {
        inputs[i + 1] = injections[i].library;
        link_size_implicit_arrays(injections[i].library);
        keep_only_what_is_called(m, &injections[i]);
        fit_to_module(injections[i].library, m);
    }
    link_reconcile(inputs, count + 1, target);
    context->target = target;
}

/* Returns the stubs, with the ids that their definitions now have. */
static StubVec absorb_libraries(Linker *l, const Injection *injections, uint32_t count)
{
    Module *m = l->m;
    StubVec stubs = {0};
    vec_push(l->arena, &l->units, (Unit){m->name ? m->name : "the module", 0, true, false, 0});
    for (const Injection *injection = injections; injection != injections + count; injection++) {
        Module *library = injection->library;
        link_remove_linkage(library);
        link_remove_linkage_capability(library);
        vec_push(l->arena, &l->units,
                 (Unit){library->name, m->id_count, false, true, link_signs_of_modes(library)});
        vec_foreach(const Stub, stub, &injection->stubs)
            if (!ir_is_erased(m, stub->function))
                vec_push(l->arena, &stubs,
                         (Stub){stub->function, stub->definition + m->id_count - SECTION_END});
        ir_absorb(m, library);
    }
    return stubs;
}

static void bind_stubs(Linker *l, const StubVec *stubs)
{
    const Module *m = l->m;
    IndexMap stub_types = {.arena = l->arena};
    vec_foreach(const Stub, stub, stubs) {
        Id given = ir_as_function(m, stub->function)->signature;
        Id taken = ir_as_function(m, stub->definition)->signature;
        if (ir_entry_block(m, stub->function) || link_fit_function(l, given, taken) == FIT_NONE) {
            link_report(l, SPK_ERROR, stub->function,
                        "'%s' is called with other types than it is defined with, or was given "
                        "blocks",
                        symbol_base_name(m, stub->function));
            link_note_both(l, stub->function, stub->definition);
            link_stop_if_failed(m->context);
        }
        link_unify_signatures(l, given, taken);
        link_plan_merge(l, stub->definition, stub->function);
        map_set(&stub_types, stub->function, given);
    }
    link_collect_bridges(l, &stub_types);
}

void link_inject(Module *m, const Injection *injections, uint32_t count)
{
    static const spk_link_options options = {.size = sizeof options};
    static const PassSettings keep_all = {true, true, true};
    Context *context = m->context;
    uint32_t earlier_errors = context->error_count;
    context->error_count = 0;
    library_prepare(m);
    prepare_libraries(m, injections, count);
    link_stop_if_failed(context);

    Linker l = link_start(m, &options);
    StubVec stubs = absorb_libraries(&l, injections, count);
    link_merge_declarations(&l, context->target);
    bind_stubs(&l, &stubs);
    link_merge_symbols(&l);
    link_complete_entry_points(&l, true);
    entry_lists_update_from(m, &l.uses, keep_all);
    recipe_run_pass(m, "--spread-volatile-semantics", keep_all);
    link_check_initializers(&l);
    link_stop_if_failed(context);
    context->error_count = earlier_errors;
}
