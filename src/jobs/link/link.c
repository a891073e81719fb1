/* The linker. The inputs are brought to one version and put end to end in one module. What they
 * have in common is then merged: equal declarations, each import with its definition, and the
 * variables that stand for the same thing. The ordinary passes remove what is left unused. */
#include "analysis/spec_keys.h"
#include "ir/absorb.h"
#include "jobs/link/library.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

Unit *link_unit_of(const Linker *l, Id id)
{
    uint32_t low = 0, high = l->units.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (l->units.data[middle].first <= id)
            low = middle;
        else
            high = middle;
    }
    return &l->units.data[low];
}

void link_report(const Linker *l, spk_severity severity, Id id, const char *format, ...)
{
    Text message = {.arena = l->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    SourcePosition position = ir_source_position(l->m, id);
    report_diagnostic(l->m->context, (spk_diagnostic){.severity = severity,
                                                      .input = link_unit_of(l, id)->name,
                                                      .message = text_string(&message),
                                                      .source_file = position.file,
                                                      .source_line = position.line,
                                                      .source_column = position.column});
}

void link_note_both(const Linker *l, Id a, Id b)
{
    const char *first = symbol_signature(l->m, a, STYLE_GLSL);
    const char *second = symbol_signature(l->m, b, STYLE_GLSL);
    if (strcmp(first, second) == 0) {
        first = symbol_signature(l->m, a, STYLE_EXPANDED);
        second = symbol_signature(l->m, b, STYLE_EXPANDED);
    }
    link_report(l, SPK_NOTE, a, "declared here as %s", first);
    link_report(l, SPK_NOTE, b, "declared here as %s%s", second,
                strcmp(first, second) == 0 ? ", with another layout or other decorations" : "");
}

void link_stop_if_failed(Context *context)
{
    if (context->error_count)
        fail_reported(context, SPK_INVALID_INPUT);
}

/* Of two that merge the earlier stays. Programs go first, so reflection sees their names. */
static void absorb_inputs(Linker *l, Module **inputs, uint32_t count)
{
    VEC(Module *) programs = {0}, libraries = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (library_is_program(inputs[i]))
            vec_push(l->arena, &programs, inputs[i]);
        else
            vec_push(l->arena, &libraries, inputs[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_program = i < programs.count;
        Module *input = is_program ? programs.data[i] : libraries.data[i - programs.count];
        if (!i)
            l->m->generator = input->generator;
        vec_push(l->arena, &l->units,
                 (Unit){input->name, l->m->id_count, is_program,
                        .signs_of_modes = link_signs_of_modes(input)});
        ir_absorb(l->m, input);
    }
}

static void check_entry_point_names(Linker *l)
{
    KeyTable names = keys_make(l->arena);
    ir_foreach(l->m, SECTION_ENTRY_POINTS, id) {
        if (ir_op(l->m, id) != OpEntryPoint) /* conditional ones may be variants of one */
            continue;
        EntryPointView view = ir_view_entry_point(l->m, id);
        keys_put(&names, &view.model, 1);
        keys_put_text(&names, view.name, strlen(view.name));
        Id first = keys_first(&names, id);
        if (first != id)
            link_report(l, SPK_ERROR, id,
                        "duplicate %s entry point '%s', also in %s; rename one with "
                        "--rename-entry FILE:%s=NAME, or drop it with 'spvkit lib'",
                        grammar_enumerant_name(OPERAND_EXECUTION_MODEL, view.model), view.name,
                        link_unit_of(l, first)->name, view.name);
    }
}

/* Returns whether the result is a finished program, with nothing left to link. */
static bool check_completeness(Linker *l)
{
    IdVec roots = {0};
    ir_foreach(l->m, SECTION_ENTRY_POINTS, id)
        vec_push(l->arena, &roots, ir_view_entry_point(l->m, id).function);
    ir_foreach(l->m, SECTION_FUNCTIONS, id)
        if (ir_op(l->m, id) == OpGraphEntryPointARM)
            vec_push(l->arena, &roots, id);
    bool is_library = link_has_flag(l, SPK_LINK_CREATE_LIBRARY);
    if (!is_library && !roots.count && !link_has_flag(l, SPK_LINK_ALLOW_PARTIAL_LINKAGE))
        report(l->m->context, SPK_ERROR,
               "no input has an entry point; to make a library, add --create-library");
    is_library |= !roots.count;
    if (is_library)
        words_append(l->arena, &roots, l->definitions.data, l->definitions.count);
    return !link_check_undefined(l, &roots) && !is_library;
}

Linker link_start(Module *m, const spk_link_options *options)
{
    return (Linker){.m = m,
                    .arena = m->arena,
                    .options = options,
                    .merged_into = {.arena = m->arena},
                    .next_overload = {.arena = m->arena},
                    .aliases = bitset_make(m->arena, 0),
                    .reported = bitset_make(m->arena, 0)};
}

void link_merge_declarations(Linker *l, const Target *target)
{
    l->first_new = l->m->id_count;
    l->is_for_opengl = target->api == TARGET_OPENGL || link_looks_like_opengl(l->m);
    spec_keys_keep_names(l->m);
    link_note_spec_constants(l);
    link_remove_duplicates(l);
}

void link_merge_symbols(Linker *l)
{
    link_unify_resources(l);
    link_make_merges(l);
    link_build_bridges(l);
    vec_foreach(Id, definition, &l->definitions)
        *definition = ir_resolve(l->m, *definition);
    l->uses = global_uses_build(l->m, l->arena);
}

void link_complete_entry_points(Linker *l, bool is_complete)
{
    link_check_spec_ids(l, is_complete);
    link_add_execution_modes(l);
    link_unify_interfaces(l);
    link_stop_if_failed(l->m->context);
}

Module *link_modules(Module **inputs, uint32_t count, const spk_link_options *options,
                     const Target *target)
{
    Context *context = inputs[0]->context;
    context->input_name = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!inputs[i]->name)
            inputs[i]->name = arena_printf(&context->arena, "input %u", i + 1);
        library_prepare(inputs[i]);
        link_size_implicit_arrays(inputs[i]);
    }
    link_reconcile(inputs, count, target);
    link_stop_if_failed(context);
    link_rename_entry_points(inputs, count, options);
    link_override(inputs, count, options->overrides);

    uint32_t instruction_count = 0;
    for (uint32_t i = 0; i < count; i++)
        instruction_count += inputs[i]->id_count;
    Linker l =
        link_start(ir_module_create(context, inputs[0]->version, instruction_count), options);
    absorb_inputs(&l, inputs, count);
    check_entry_point_names(&l);
    link_merge_declarations(&l, target);
    link_resolve_symbols(&l);
    link_merge_symbols(&l);
    bool is_complete = check_completeness(&l);
    link_complete_entry_points(&l, is_complete);
    link_finish(&l, is_complete);
    link_check_initializers(&l);
    link_stop_if_failed(context);
    return l.m;
}
