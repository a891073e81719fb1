/* The edits that a link's options ask for in its inputs. */
#include "jobs/link/library.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"
#include "spirv/operands.h"

static const spk_entry_rename *find_rename(const spk_link_options *options, const Module *m,
                                           const char *name)
{
    const spk_entry_rename *found = NULL;
    for (size_t i = 0; i < options->rename_count; i++) {
        const spk_entry_rename *rename = &options->renames[i];
        if (strcmp(rename->from, name) == 0 &&
            (rename->input ? strcmp(rename->input, m->name) == 0 : !found))
            found = rename;
    }
    return found;
}

/* clspv describes each kernel in an instruction that repeats its name. */
static void rename_in_reflection(Module *m, Id function, const char *name)
{
    enum {
        KERNEL = 1 /* whose operands start with the function and the name */
    };
    for (Section section = SECTION_GLOBALS; section <= SECTION_FUNCTIONS; section++) {
        ir_foreach(m, section, id) {
            Inst *inst = ir_inst(m, id);
            if (ir_ext_set(m, inst) == EXT_SET_CLSPV_REFLECTION && inst->count > 3 &&
                as_ext_inst(inst)->number == KERNEL && as_ext_inst(inst)->operands[0] == function)
                as_ext_inst(inst)->operands[1] = ir_add_string(m, name);
        }
    }
}

static void rename_entry_point(Module *m, Id entry_point, const char *name)
{
    EntryPointView view = ir_view_entry_point(m, entry_point);
    const Inst *inst = ir_inst(m, entry_point);
    WordVec args = {0};
    words_append(m->arena, &args, inst->args,
                 inst->count - view.interface_count - string_words(view.name));
    ir_push_string(m->arena, &args, name);
    words_append(m->arena, &args, view.interface, view.interface_count);
    ir_rewrite(m, entry_point, inst->op, args.data, args.count);
    rename_in_reflection(m, view.function, name);
}

void link_rename_entry_points(Module **inputs, uint32_t count, const spk_link_options *options)
{
    Context *context = inputs[0]->context;
    bool *used = arena_zeroed(&context->arena, bool, options->rename_count);
    for (uint32_t i = 0; i < count; i++) {
        Module *m = inputs[i];
        ir_foreach(m, SECTION_ENTRY_POINTS, id) {
            const spk_entry_rename *rename =
                find_rename(options, m, ir_view_entry_point(m, id).name);
            if (rename) {
                rename_entry_point(m, id, rename->to);
                used[rename - options->renames] = true;
            }
        }
    }
    for (size_t i = 0; i < options->rename_count; i++)
        if (!used[i])
            report(context, SPK_ERROR, "cannot rename the entry point '%s': it is not in %s",
                   options->renames[i].from,
                   options->renames[i].input ? options->renames[i].input : "any input");
}

typedef struct Candidate {
    uint32_t input;
    Id symbol;
} Candidate;

typedef struct Override {
    Module **inputs;
    uint32_t count;
    Arena *arena;
    VEC(Candidate) candidates; /* every definition that can be or replace a stub */
    IdVec *stubs;              /* for each input */
} Override;

static void collect_candidates(Override *o)
{
    for (uint32_t i = 0; i < o->count; i++) {
        const Module *m = o->inputs[i];
        IdVec symbols = library_symbols(m);
        BitSet entry_functions = library_entry_functions(m);
        vec_foreach(const Id, symbol, &symbols)
            if (ir_linkage(m, *symbol, NULL) != LinkageTypeImport &&
                (ir_op(m, *symbol) == OpFunction ? !bitset_has(&entry_functions, *symbol)
                                                 : library_is_state(m, *symbol)))
                vec_push(o->arena, &o->candidates, (Candidate){i, *symbol});
    }
}

/* One more than the index of the input whose definition of this name counts. */
static uint32_t *provider_of(const Override *o, KeyTable *providers, const Candidate *candidate)
{
    const char *name = symbol_name(o->inputs[candidate->input], candidate->symbol);
    keys_put_text(providers, name, symbol_base_length(name));
    return keys_find(providers);
}

static const char *suggest_export(const Override *o, const char *pattern)
{
    for (uint32_t i = 0; i < o->count; i++) {
        IdVec symbols = library_symbols(o->inputs[i]), exports = {0};
        vec_foreach(const Id, symbol, &symbols)
            if (ir_linkage(o->inputs[i], *symbol, NULL) == LinkageTypeExport)
                vec_push(o->arena, &exports, *symbol);
        const char *suggestion = symbol_suggest(o->inputs[i], &exports, pattern);
        if (*suggestion)
            return suggestion;
    }
    return "";
}

static bool is_imported(const Override *o, const char *pattern)
{
    for (uint32_t i = 0; i < o->count; i++) {
        IdVec symbols = library_symbols(o->inputs[i]);
        vec_foreach(const Id, symbol, &symbols)
            if (ir_linkage(o->inputs[i], *symbol, NULL) == LinkageTypeImport &&
                symbol_matches(o->inputs[i], *symbol, pattern))
                return true;
    }
    return false;
}

/* Of several inputs that export a name, a library beats a program, and then the later wins. */
static void find_stubs(Override *o, const char *pattern)
{
    KeyTable providers = keys_make(o->arena);
    VEC(Candidate) matches = {0};
    bool is_provided = false, has_stub = false;
    vec_foreach(const Candidate, candidate, &o->candidates) {
        const Module *m = o->inputs[candidate->input];
        if (!symbol_matches(m, candidate->symbol, pattern))
            continue;
        vec_push(o->arena, &matches, *candidate);
        if (ir_linkage(m, candidate->symbol, NULL) == IR_NO_LINKAGE)
            continue;
        uint32_t *provider = provider_of(o, &providers, candidate);
        if (!*provider || !library_is_program(m) || library_is_program(o->inputs[*provider - 1]))
            *provider = candidate->input + 1;
        is_provided = true;
    }
    vec_foreach(const Candidate, match, &matches) {
        uint32_t provider = *provider_of(o, &providers, match);
        if (provider && provider != match->input + 1) {
            vec_push(o->arena, &o->stubs[match->input], match->symbol);
            has_stub = true;
        }
    }
    Context *context = o->inputs[0]->context;
    if (!is_provided)
        report(context, SPK_ERROR, "cannot override '%s': no input exports it%s", pattern,
               matches.count ? "" : suggest_export(o, pattern));
    else if (!has_stub && !is_imported(o, pattern))
        report(context, SPK_ERROR,
               "nothing to override: only one input defines '%s'; was the stub inlined or its "
               "name stripped?",
               pattern);
}

void link_override(Module **inputs, uint32_t count, spk_names patterns)
{
    if (!patterns.count)
        return;
    Arena *arena = inputs[0]->arena;
    Override o = {inputs, count, arena, {0}, arena_zeroed(arena, IdVec, count)};
    collect_candidates(&o);
    for (size_t i = 0; i < patterns.count; i++)
        find_stubs(&o, patterns.names[i]);
    for (uint32_t i = 0; i < count; i++)
        if (o.stubs[i].count)
            library_cut(inputs[i], &(IdVec){0}, &o.stubs[i]);
}
