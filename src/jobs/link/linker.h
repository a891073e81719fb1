/* The state of one link, and its steps, which link.c runs in order. */
#ifndef SPVKIT_JOBS_LINK_LINKER_H
#define SPVKIT_JOBS_LINK_LINKER_H

#include "analysis/alike.h"
#include "analysis/globals.h"
#include "ir/ir.h"
#include "jobs/link/keys.h"
#include "jobs/link/link.h"
#include "spirv/stages.h"

/* An input, once it is part of the merged module. */
typedef struct Unit {
    const char *name;
    Id first; /* its ids run from here to the next unit's */
    bool has_entry_points;
    bool is_imported_from;   /* another input's symbol is bound to one of its definitions */
    uint32_t signs_of_modes; /* see modes.c */
} Unit;

/* A call to an import whose definition has another signature. */
typedef struct Bridge {
    Id call, import_type;
} Bridge;

/* An import that no definition fits. */
typedef struct Unresolved {
    Id import;
    Id namesake; /* the first definition of its name, or zero */
} Unresolved;

/* Decorations, and names in the same form. */
typedef VEC(DecorationView) AnnotationVec;

typedef struct Linker {
    Module *m;
    Arena *arena;
    const spk_link_options *options;
    VEC(Unit) units;
    Id first_new; /* the ids from here on belong to no input */
    bool is_for_opengl;

    /* Merges are planned first and made together, so that analyses meet no erased ids. */
    IndexMap merged_into;
    IdVec merged;

    VEC(Bridge) bridges;
    IdVec definitions;      /* the exports that are kept */
    IndexMap next_overload; /* from a definition to another of its name */
    VEC(Unresolved) unresolved;
    IdVec spec_constants;         /* those with an id, as the inputs had them */
    BitSet aliases;               /* resources that share a binding within their own input */
    BitSet reported;              /* globals whose fault was reported for one entry point already */
    GlobalUses uses;              /* once the symbols are resolved */
    AnnotationVec annotations[2]; /* room for sorting */
} Linker;

static inline bool link_has_flag(const Linker *l, uint32_t flag)
{
    return (l->options->flags & flag) != 0;
}

static inline bool link_has_workgroups(uint32_t model)
{
    return stage_of(model) & (STAGES_WORKGROUP | STAGE_KERNEL);
}

/* link.c */

/* The steps that a link and an injection share. The inputs are absorbed after the first, and their
 * symbols are bound after the second. */
Linker link_start(Module *m, const spk_link_options *options);
void link_merge_declarations(Linker *l, const Target *target);
void link_merge_symbols(Linker *l);
void link_complete_entry_points(Linker *l, bool is_complete);

void link_stop_if_failed(Context *context);

Unit *link_unit_of(const Linker *l, Id id);

/* Reports about the input that `id` comes from, with the source line if there is one. */
void link_report(const Linker *l, spk_severity severity, Id id, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Two notes that show how the symbols are declared, in enough detail to tell them apart. */
void link_note_both(const Linker *l, Id a, Id b);

/* inputs.c: these work on the inputs, before they are merged. */

void link_rename_entry_points(Module **inputs, uint32_t count, const spk_link_options *options);
void link_override(Module **inputs, uint32_t count, spk_names patterns);

/* implicit_arrays.c: gives a length to the arrays that glslang leaves unsized in a library. */
void link_size_implicit_arrays(Module *m);

/* reconcile.c: brings the inputs to one version, addressing model and memory model. */
void link_reconcile(Module **inputs, uint32_t count, const Target *target);
bool link_has_storage_buffer_class(const Module *m);

/* downgrade.c */

#define STORAGE_BUFFER_EXTENSION "SPV_KHR_storage_buffer_storage_class"

/* The result is valid only if the module uses nothing else that the version lacks. */
void link_downgrade_version(Module *m, uint32_t version);

/* Turns StorageBuffer variables into Uniform variables of BufferBlock type, where they can be. */
void link_downgrade_storage_buffers(Module *m);

/* upgrade.c */

void link_upgrade_version(Module *m, uint32_t version);

/* Turns Uniform variables of BufferBlock type into StorageBuffer variables. */
void link_upgrade_buffer_blocks(Module *m);

/* locals.c: takes offsets and strides off the types of Function and Private memory. */
void link_strip_local_layouts(Module *m);

/* retype.c: after the variables in `pointers` were given another storage class, signedness or array
 * length, retypes the access chains into them and converts what is loaded and stored. */
void link_retype_uses(Module *m, BitSet *pointers);

/* merge.c */

/* Leaves one of each capability, string, type, constant and piece of debug information. */
void link_remove_duplicates(Linker *l);

/* What `id` is going to be merged into, or itself. */
Id link_survivor(Linker *l, Id id);

void link_plan_merge(Linker *l, Id kept, Id gone);
void link_make_merges(Linker *l);

/* decorations.c */

/* Adds an id's decorations to a key, in an order of their own. */
typedef enum KeyDetail {
    KEY_LAYOUT, /* leaves out qualifiers, such as precision, that do not make types differ */
    KEY_DECORATIONS,
    KEY_DECORATIONS_AND_NAMES
} KeyDetail;
void link_put_annotations(Linker *l, KeyTable *table, Id id, KeyDetail detail);

/* Equal for two ids whose KEY_LAYOUT keys are equal. */
uint32_t link_hash_layout(const Module *m, Id id);

/* Makes the annotations of `kept` right for the users of `gone` as well. */
void link_merge_annotations(Linker *l, Id kept, Id gone);

/* types.c */

/* As types_alike, but the layout decorations must agree too, unless they are said to differ. */
bool link_types_match(Linker *l, Id a, Id b, Likeness likeness);

/* For each type a hash, which is equal for those that are ALIKE_BUT_FOR_NAMES. */
IndexMap link_hash_types(const Module *m, Arena *arena);

/* Plans to merge the types and their parts, if they are ALIKE_BUT_FOR_NAMES. */
bool link_unify_types(Linker *l, Id a, Id b);

/* symbols.c: plans the merge of each import into its definition. */
void link_resolve_symbols(Linker *l);

/* undefined.c: returns whether `roots` use an unresolved import. Those are errors, except that a
 * partial link may leave one whose name nothing defines. */
bool link_check_undefined(Linker *l, const IdVec *roots);

/* bridge.c */

/* How well a call to one function type can be passed to the other. */
typedef enum Fit {
    FIT_NONE,
    FIT_BRIDGED,
    FIT_BUT_FOR_NAMES,
    FIT_EXACT
} Fit;

Fit link_fit_parameters(Linker *l, Id import_type, Id export_type);
Fit link_fit_function(Linker *l, Id import_type, Id export_type);

/* Plans to merge the types that the two signatures have alike. */
void link_unify_signatures(Linker *l, Id import_type, Id export_type);

/* Notes each call to a function for which the map has the type that it was imported with. */
void link_collect_bridges(Linker *l, const IndexMap *import_types);

/* Converts the arguments and results of the linker's bridges, once the merges are made. */
void link_build_bridges(Linker *l);

/* spec_ids.c */

/* Before anything is merged. */
void link_note_spec_constants(Linker *l);
void link_check_spec_ids(Linker *l, bool is_complete);

/* modes.c */

/* What an input's capabilities and extensions tell of the modes that its code was written for. */
uint32_t link_signs_of_modes(const Module *input);

/* Gives each entry point the execution modes that other inputs' code needs, or says why not. */
void link_add_execution_modes(Linker *l);

/* initializers.c: reports each library variable that is read before anything is stored to it. */
void link_check_initializers(Linker *l);

/* resources.c */

/* Whether an input has what only OpenGL allows. */
bool link_looks_like_opengl(const Module *m);

/* Plans the merge of resources that have the same place and type. */
void link_unify_resources(Linker *l);

/* Reports the resources among `variables`, which are used together, that claim the same place. */
void link_check_resources(Linker *l, const IdVec *variables, spk_severity severity);

/* stage.c: merges the Input and Output variables that an entry point now has twice, and reports
 * the clashes of all that it uses. */
void link_unify_interfaces(Linker *l);

/* finish.c: removes what is unused and, if nothing is left to link, the linkage. */
void link_finish(Linker *l, bool is_complete);
void link_remove_linkage(Module *m);
void link_remove_linkage_capability(Module *m);

#endif
