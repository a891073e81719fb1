/* Matching imports with definitions. A symbol is a name without glslang's encoding of parameters,
 * and for a shader's function also its parameter types: compilers export overloads under one name.
 */
#include "jobs/link/library.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

typedef struct Resolver {
    Linker *l;
    Module *m;
    KeyTable first_by_name;
    IndexMap import_types; /* of the functions whose calls need a bridge */
} Resolver;

static Id *first_named(Resolver *r, const char *name, size_t length)
{
    keys_put_text(&r->first_by_name, name, length);
    return keys_find(&r->first_by_name);
}

static Id *first_namesake(Resolver *r, Id symbol)
{
    const char *name = symbol_name(r->m, symbol);
    return first_named(r, name, symbol_base_length(name));
}

static bool is_function(const Module *m, Id symbol)
{
    return ir_op(m, symbol) == OpFunction;
}

static Id function_type(const Module *m, Id function)
{
    return OPERAND_OR_ZERO(m, function, FunctionOperands, signature);
}

/* Whether the names tell two functions apart, as they do overloads on structs of one shape. */
static bool are_named_apart(const Module *m, Id a, Id b)
{
    const char *x = symbol_mangled_name(m, a), *y = symbol_mangled_name(m, b);
    return x && y && strcmp(x, y) != 0;
}

/* How well `definition` can stand for `user`, which is an import or another copy of it. */
static Fit fit_of(Resolver *r, Id user, Id definition)
{
    const Module *m = r->m;
    if (is_function(m, user) != is_function(m, definition))
        return FIT_NONE;
    if (is_function(m, user))
        return link_fit_function(r->l, function_type(m, user), function_type(m, definition));
    return link_types_match(r->l, ir_type_of(m, user), ir_type_of(m, definition),
                            ALIKE_BUT_FOR_NAMES)
               ? FIT_EXACT
               : FIT_NONE;
}

static void bind(Resolver *r, Id user, Id definition)
{
    const Module *m = r->m;
    if (!is_function(m, user)) {
        link_unify_types(r->l, ir_type_of(m, user), ir_type_of(m, definition));
    } else if (function_type(m, user) != function_type(m, definition)) {
        link_unify_signatures(r->l, function_type(m, user), function_type(m, definition));
        map_set(&r->import_types, user, function_type(m, user));
    }
    Unit *provider = link_unit_of(r->l, definition);
    provider->is_imported_from |= provider != link_unit_of(r->l, user);
    link_plan_merge(r->l, definition, user);
}

static bool define_the_same(Resolver *r, Id a, Id b)
{
    const Module *m = r->m;
    if (!is_function(m, a) || !is_function(m, b) || !ir_is_structured(m))
        return true;
    if (are_named_apart(m, a, b))
        return false;
    Fit fit = link_fit_parameters(r->l, function_type(m, a), function_type(m, b));
    return link_unit_of(r->l, a) == link_unit_of(r->l, b) ? fit == FIT_EXACT : fit != FIT_NONE;
}

static void report_mismatch(Resolver *r, Id user, Id definition)
{
    link_report(r->l, SPK_ERROR, user, "type mismatch: '%s' is defined with another type in %s",
                symbol_base_name(r->m, user), link_unit_of(r->l, definition)->name);
    link_note_both(r->l, user, definition);
}

static void define(Resolver *r, Id symbol)
{
    Id *first = first_namesake(r, symbol);
    Id rival = *first;
    while (rival && !define_the_same(r, rival, symbol))
        rival = map_get(&r->l->next_overload, rival);
    if (!rival) {
        map_set(&r->l->next_overload, symbol, *first);
        *first = symbol;
        vec_push(r->l->arena, &r->l->definitions, symbol);
    } else if (ir_linkage(r->m, symbol, NULL) == LinkageTypeExport) {
        link_report(r->l, SPK_ERROR, symbol, "duplicate symbol '%s': %s exports it too, as %s",
                    symbol_base_name(r->m, symbol), link_unit_of(r->l, rival)->name,
                    symbol_signature(r->m, rival, STYLE_GLSL));
    } else if (fit_of(r, symbol, rival) == FIT_NONE) {
        report_mismatch(r, symbol, rival);
    } else {
        bind(r, symbol, rival);
    }
}

/* State that was shared across a cut is the same as an export of its plain name. */
static bool bind_shared_state(Resolver *r, Id variable)
{
    const char *name = symbol_name(r->m, variable), *mark = strrchr(name, *SHARED_MARK);
    Id exported = mark && mark != name ? *first_named(r, name, (size_t)(mark - name)) : 0;
    if (!exported || fit_of(r, variable, exported) == FIT_NONE)
        return false;
    bind(r, variable, exported);
    return true;
}

static void resolve_import(Resolver *r, Id import)
{
    Id first = *first_namesake(r, import), best = 0, tied = 0;
    uint32_t best_score = 0;
    for (Id candidate = first; candidate; candidate = map_get(&r->l->next_overload, candidate)) {
        Fit fit = fit_of(r, import, candidate);
        uint32_t score = fit + (are_named_apart(r->m, import, candidate) ? 0u : FIT_EXACT);
        if (fit == FIT_NONE || score < best_score)
            continue;
        tied = score == best_score ? best : 0;
        best = candidate;
        best_score = score;
    }
    if (tied) {
        link_report(r->l, SPK_ERROR, import, "the import %s fits more than one definition",
                    symbol_signature(r->m, import, STYLE_GLSL));
        link_note_both(r->l, best, tied);
    } else if (best) {
        bind(r, import, best);
    } else {
        vec_push(r->l->arena, &r->l->unresolved, (Unresolved){import, first});
    }
}

/* The export of an unused library that `function` looks like a stub for, or zero. */
static Id unused_export_for(Resolver *r, Id function)
{
    for (Id other = *first_namesake(r, function); other;
         other = map_get(&r->l->next_overload, other)) {
        const Unit *unit = link_unit_of(r->l, other);
        if (!unit->has_entry_points && !unit->is_imported_from && is_function(r->m, other) &&
            ir_linkage(r->m, other, NULL) == LinkageTypeExport &&
            define_the_same(r, other, function))
            return other;
    }
    return 0;
}

/* Without --override the link would succeed, and the program would run its stubs. */
static void report_forgotten_overrides(Resolver *r)
{
    const Module *m = r->m;
    BitSet entry_functions = library_entry_functions(m);
    ir_foreach_function(m, function) {
        const Unit *unit = link_unit_of(r->l, function);
        if ((!unit->has_entry_points && !unit->is_imported_from) ||
            ir_linkage(m, function, NULL) != IR_NO_LINKAGE ||
            bitset_has(&entry_functions, function) || !*symbol_name(m, function))
            continue;
        Id exported = unused_export_for(r, function);
        const char *name = exported ? symbol_base_name(m, exported) : NULL;
        if (exported)
            link_report(r->l, SPK_ERROR, exported,
                        "nothing of this library is used, and %s has its own %s; if that is a "
                        "stub, add --override %s, and otherwise leave the library out",
                        unit->name, symbol_signature(m, function, STYLE_GLSL), name);
    }
}

/* The order in which symbols are entered. Of two definitions the first is kept. */
typedef enum Rank {
    RANK_EXPORT,
    RANK_COPY,
    RANK_COPY_WITHOUT_VALUE,
    RANK_IMPORT,
    RANK_COUNT
} Rank;

static Rank rank_of(const Module *m, Id symbol)
{
    switch (ir_linkage(m, symbol, NULL)) {
    case LinkageTypeExport: return RANK_EXPORT;
    case LinkageTypeImport: return RANK_IMPORT;
    default:
        return ir_op(m, symbol) == OpVariable && ir_inst(m, symbol)->count == 1
                   ? RANK_COPY_WITHOUT_VALUE
                   : RANK_COPY;
    }
}

void link_resolve_symbols(Linker *l)
{
    Module *m = l->m;
    Resolver r = {l, m, keys_make(l->arena), {.arena = l->arena}};
    IdVec ranks[RANK_COUNT] = {0};
    for (Section section = SECTION_GLOBALS; section <= SECTION_FUNCTIONS; section++) {
        ir_foreach(m, section, id) {
            /* A kernel imports its built-ins, from no module. */
            if ((is_function(m, id) || op_is_variable(ir_op(m, id))) &&
                ir_linkage(m, id, NULL) != IR_NO_LINKAGE &&
                !ir_has_decoration(m, id, DecorationBuiltIn)) {
                IdVec *peers = &ranks[rank_of(m, id)];
                vec_push(l->arena, peers, id);
            }
        }
    }
    for (Rank rank = RANK_EXPORT; rank < RANK_IMPORT; rank++)
        vec_foreach(const Id, symbol, &ranks[rank])
            if (rank == RANK_EXPORT || !bind_shared_state(&r, *symbol))
                define(&r, *symbol);
    vec_foreach(const Id, import, &ranks[RANK_IMPORT])
        resolve_import(&r, *import);
    /* A kernel's compiler can declare imports, so its functions are never stubs. */
    if (ir_is_structured(m) && !link_has_flag(l, SPK_LINK_CREATE_LIBRARY))
        report_forgotten_overrides(&r);
    if (r.import_types.size)
        link_collect_bridges(l, &r.import_types);
}
