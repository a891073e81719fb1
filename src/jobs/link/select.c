/* `spvkit lib`: choosing a module's exports and imports by name, and listing its symbols. */
#include "driver/recipe.h"
#include "ir/ir.h"
#include "ir/order.h"
#include "jobs/link/library.h"
#include "jobs/link/link.h"
#include "jobs/link/names.h"

/* A later one overrules an earlier one. */
typedef enum Choice {
    NOT_CHOSEN,
    EXPORT_BY_GLOB,
    IMPORT_BY_GLOB,
    EXPORT_BY_NAME,
    IMPORT_BY_NAME
} Choice;

typedef struct Selector {
    Module *m;
    bool drops_entry_points;
    IdVec symbols;
    BitSet entry_functions;
    IndexMap choices;
} Selector;

static void note_candidates(const Selector *s, const IdVec *candidates)
{
    vec_foreach(const Id, symbol, candidates) {
        const char *mangled = symbol_mangled_name(s->m, *symbol);
        ir_report(s->m, SPK_NOTE, 0, "candidate: %s%s%s%s",
                  symbol_signature(s->m, *symbol, STYLE_GLSL), mangled ? ", or '" : "",
                  mangled ? mangled : "", mangled ? "'" : "");
    }
}

static void report_no_match(const Selector *s, const char *pattern)
{
    Module *m = s->m;
    const char *base = arena_string(m->arena, pattern, symbol_base_length(pattern));
    IdVec overloads = {0};
    vec_foreach(const Id, symbol, &s->symbols)
        if (strchr(pattern, '(') && symbol_matches(m, *symbol, base))
            vec_push(m->arena, &overloads, *symbol);
    const char *hint = !ir_first(m, SECTION_NAMES) ? "; the module's names were stripped"
                       : overloads.count || pattern_is_glob(pattern)
                           ? ""
                           : symbol_suggest(m, &s->symbols, pattern);
    ir_report(m, SPK_ERROR, 0, "no function or variable matches '%s'%s", pattern, hint);
    note_candidates(s, &overloads);
}

static bool glob_takes(const Selector *s, Id symbol, const char *pattern, bool is_import)
{
    uint32_t linkage = ir_linkage(s->m, symbol, NULL);
    if (linkage == LinkageTypeImport && !is_import)
        return false;
    if (ir_op(s->m, symbol) == OpFunction)
        return !bitset_has(&s->entry_functions, symbol);
    return library_is_state(s->m, symbol) && linkage != LinkageTypeLinkOnceODR &&
           !(is_import && strcmp(pattern, "*") == 0);
}

/* Why a symbol that was named cannot be given the linkage, or NULL. */
static const char *obstacle(const Selector *s, Id symbol, bool is_import)
{
    if (bitset_has(&s->entry_functions, symbol) && !s->drops_entry_points)
        return "it is an entry point; add --drop-entry-points";
    if (is_import && map_get(&s->choices, symbol) == EXPORT_BY_NAME)
        return "it is to be exported as well";
    if (!is_import && ir_linkage(s->m, symbol, NULL) == LinkageTypeImport)
        return "it is an import";
    return NULL;
}

static void choose(Selector *s, const char *pattern, bool is_import)
{
    Module *m = s->m;
    bool is_glob = pattern_is_glob(pattern);
    IdVec matches = {0};
    vec_foreach(const Id, symbol, &s->symbols)
        if (symbol_matches(m, *symbol, pattern) &&
            (!is_glob || glob_takes(s, *symbol, pattern, is_import)))
            vec_push(m->arena, &matches, *symbol);

    if (!matches.count) {
        report_no_match(s, pattern);
    } else if (!is_glob && matches.count > 1) {
        ir_report(m, SPK_ERROR, 0,
                  "'%s' is ambiguous: give its parameter types, or '%.*s(*' for every overload",
                  pattern, (int)symbol_base_length(pattern), pattern);
        note_candidates(s, &matches);
    } else if (!is_glob && obstacle(s, matches.data[0], is_import)) {
        ir_report(m, SPK_ERROR, 0, "cannot %s '%s': %s", is_import ? "import" : "export", pattern,
                  obstacle(s, matches.data[0], is_import));
    } else {
        uint32_t choice = (is_glob ? EXPORT_BY_GLOB : EXPORT_BY_NAME) + (is_import ? 1u : 0u);
        vec_foreach(const Id, symbol, &matches)
            map_set(&s->choices, *symbol, MAX(map_get(&s->choices, *symbol), choice));
    }
}

/* Compilers give globals their values at the top of the entry point. Without an initializer a
 * variable starts undefined, so giving it one changes nothing else. */
static void keep_initial_values(Module *m, Id function)
{
    if (!ir_entry_block(m, function))
        return;
    BitSet touched = bitset_make(m->arena, 0);
    ir_foreach(m, ir_entry_block(m, function), id) {
        if (ir_op(m, id) != OpStore)
            continue;
        Id variable = ir_as_store(m, id)->pointer, value = ir_as_store(m, id)->value;
        /* Only the first store is the initializer. */
        if (ir_op(m, variable) == OpVariable && bitset_add(&touched, variable) &&
            ir_storage_of(m, variable) == StorageClassPrivate && !ir_initializer(m, variable) &&
            op_is_constant(ir_op(m, value)) && ir_linkage(m, variable, NULL) != LinkageTypeImport)
            ir_rewrite(m, variable, OpVariable, WORDS(StorageClassPrivate, value));
    }
}

static void drop_entry_points(Module *m)
{
    ir_foreach(m, SECTION_ENTRY_POINTS, entry_point) {
        keep_initial_values(m, ir_view_entry_point(m, entry_point).function);
        ir_erase(m, entry_point);
    }
    ir_foreach(m, SECTION_EXECUTION_MODES, mode)
        ir_erase(m, mode);
    ir_order_globals(m);
    recipe_run_flag(m, "--dead-code", (PassSettings){0});
}

void link_make_library(Module *m, const spk_library_options *options)
{
    library_prepare(m);
    Selector s = {m, (options->flags & SPK_LIBRARY_DROP_ENTRY_POINTS) != 0, library_symbols(m),
                  library_entry_functions(m), ir_map(m, m->arena)};
    for (size_t i = 0; i < options->exports.count; i++)
        choose(&s, options->exports.names[i], false);
    for (size_t i = 0; i < options->imports.count; i++)
        choose(&s, options->imports.names[i], true);
    if (m->context->error_count)
        fail_reported(m->context, SPK_INVALID_INPUT);

    IdVec exports = {0}, imports = {0};
    vec_foreach(const Id, symbol, &s.symbols) {
        Choice choice = (Choice)map_get(&s.choices, *symbol);
        IdVec *list = choice == IMPORT_BY_GLOB || choice == IMPORT_BY_NAME ? &imports : &exports;
        if (choice != NOT_CHOSEN)
            vec_push(m->arena, list, *symbol);
    }
    library_cut(m, &exports, &imports);
    if (s.drops_entry_points)
        drop_entry_points(m);
}

static const char *linkage_word(const Module *m, Id symbol, const BitSet *entry_functions)
{
    switch (ir_linkage(m, symbol, NULL)) {
    case LinkageTypeExport: return "export";
    case LinkageTypeImport: return "import";
    case LinkageTypeWeakAMD: return "weak";
    case IR_NO_LINKAGE: break;
    default: return "linkonce";
    }
    if (bitset_has(entry_functions, symbol))
        return "entry";
    return ir_op(m, symbol) == OpFunction || library_is_state(m, symbol) ? "local" : NULL;
}

void link_list_symbols(const Module *m, Text *text)
{
    IdVec symbols = library_symbols(m);
    BitSet entry_functions = library_entry_functions(m);
    vec_foreach(const Id, symbol, &symbols) {
        const char *word = linkage_word(m, *symbol, &entry_functions);
        if (word)
            text_printf(text, "%-8s %s\n", word, symbol_signature(m, *symbol, STYLE_GLSL));
    }
}
