/* Names and decorations. Each is an instruction in its section, chained to its target as well.
 *
 * A chain starts with the target's own decorations, which are few. The rest may be very many: those
 * of members, names, and the strings that reflection shows. Queries about those walk the whole
 * chain, so for all members of a large struct walk it once instead. */
#ifndef SPVKIT_IR_ANNOTATIONS_H
#define SPVKIT_IR_ANNOTATIONS_H

#include "ir/operands.h"

enum {
    IR_NO_MEMBER = 0x7FFFFFFF /* means the target itself */
};

static inline Id ir_skip_erased_annotations(const Module *m, Id id)
{
    while (ir_is_erased(m, id))
        id = ir_inst(m, id)->annotations;
    return id;
}

/* Each name and decoration of `target`, those from groups included. */
#define ir_foreach_annotation(m, target, id)                                                       \
    for (Id id = ir_skip_erased_annotations(m, ir_inst(m, target)->annotations); id;               \
         id = ir_skip_erased_annotations(m, ir_inst(m, id)->annotations))

/* Any form of decoration, taken apart. */
typedef struct DecorationView {
    uint32_t member; /* or IR_NO_MEMBER */
    uint32_t kind;
    uint32_t *values;
    uint32_t value_count;
    Id id, target;
} DecorationView;

/* False if the instruction is no decoration, such as a name. */
static inline bool ir_view_decoration(const Module *m, Id annotation, DecorationView *view)
{
    const Inst *inst = ir_inst(m, annotation);
    uint32_t op = inst->op;
    bool of_member =
        op == OpMemberDecorate || op == OpMemberDecorateIdEXT || op == OpMemberDecorateString;
    if (!of_member && op != OpDecorate && op != OpDecorateId && op != OpDecorateString)
        return false;
    uint32_t *kind = inst->args + 1 + of_member;
    *view = (DecorationView){of_member ? as_annotation(inst)->member : IR_NO_MEMBER,
                             *kind,
                             kind + 1,
                             inst->count - 2u - of_member,
                             annotation,
                             as_annotation(inst)->target};
    return true;
}

static inline bool ir_is_own_decoration(const Inst *inst)
{
    return (inst->op == OpDecorate || inst->op == OpDecorateId || inst->op == OpDecorateString) &&
           inst->args[1] != DecorationUserSemantic && inst->args[1] != DecorationUserTypeGOOGLE;
}

/* The own decoration that follows a target or another in the chain, which loses what was erased
 * between them. */
static inline DecorationView ir_next_own_decoration(const Module *m, Id after)
{
    DecorationView view = {0};
    Inst *inst = ir_inst(m, after);
    if (ir_is_erased(m, inst->annotations))
        inst->annotations = ir_skip_erased_annotations(m, inst->annotations);
    if (ir_is_own_decoration(ir_inst(m, inst->annotations)))
        ir_view_decoration(m, inst->annotations, &view);
    return view;
}

#define ir_foreach_own_decoration(m, target, view)                                                 \
    for (DecorationView view = ir_next_own_decoration(m, target); view.id;                         \
         view = ir_next_own_decoration(m, view.id))

/* For an instruction that is known to be one. */
static inline DecorationView ir_decoration(const Module *m, Id id)
{
    DecorationView view = {0};
    ir_view_decoration(m, id, &view);
    return view;
}

/* The first decoration from `id` on, along a target's chain or else along the section. */
static inline DecorationView ir_seek_decoration(const Module *m, Id id, bool along_chain)
{
    DecorationView view = {0};
    while (id && !ir_view_decoration(m, id, &view))
        id = along_chain ? ir_inst(m, id)->annotations : ir_next(m, id);
    return view;
}

/* Each decoration of the module, or of a target and its members. The body may erase it. */
#define ir_foreach_decoration(m, view)                                                             \
    for (DecorationView view = ir_seek_decoration(m, ir_first(m, SECTION_DECORATIONS), false);     \
         view.id; view = ir_seek_decoration(m, ir_next(m, view.id), false))
#define ir_foreach_decoration_of(m, target, view)                                                  \
    for (DecorationView view = ir_seek_decoration(m, ir_inst(m, target)->annotations, true);       \
         view.id; view = ir_seek_decoration(m, ir_inst(m, view.id)->annotations, true))

/* Whether there is any decoration on it or its members. Names do not count. */
bool ir_has_decorations(const Module *m, Id target);

/* The decorating instruction, or zero. */
Id ir_find_decoration(const Module *m, Id target, uint32_t member, uint32_t kind);

static inline bool ir_has_decoration(const Module *m, Id target, uint32_t kind)
{
    return ir_inst(m, target)->annotations && ir_find_decoration(m, target, IR_NO_MEMBER, kind);
}

/* The first value of a decoration such as Location or Offset; false if there is none. */
bool ir_decoration_value(const Module *m, Id target, uint32_t member, uint32_t kind,
                         uint32_t *value);

/* Adds a decoration with literal values, unless the same one is there. */
void ir_decorate(Module *m, Id target, uint32_t member, uint32_t kind, const uint32_t *values,
                 uint32_t count);

/* The same for one with no values, on the target itself. */
void ir_add_decoration(Module *m, Id target, uint32_t kind);

static inline void ir_decorate_with(Module *m, Id target, uint32_t kind, uint32_t value)
{
    ir_decorate(m, target, IR_NO_MEMBER, kind, &value, 1);
}

void ir_remove_decoration(Module *m, Id target, uint32_t member, uint32_t kind);

/* Puts a name or decoration into its target's chain. */
void ir_chain_annotation(Module *m, Id annotation);

/* Puts a name or decoration that is in no list into its section and its target's chain. */
void ir_attach_annotation(Module *m, Id annotation);

/* Gives `to` a copy of a name or decoration, and returns that. */
Id ir_copy_annotation(Module *m, const Inst *annotation, Id to);

/* Gives `to` a copy of each name and decoration of `from`. */
void ir_copy_annotations(Module *m, Id from, Id to);

/* Replaces decoration groups by the decorations that they apply. */
void ir_flatten_decoration_groups(Module *m);

/* NULL if it has none. */
const char *ir_name(const Module *m, Id target, uint32_t member);
void ir_set_name(Module *m, Id target, uint32_t member, const char *name);

/* Appends a string in SPIR-V's form, for an instruction's args. */
void ir_push_string(Arena *arena, WordVec *words, const char *string);

/* The LinkageType, or IR_NO_LINKAGE. `name` may be NULL. */
enum {
    IR_NO_LINKAGE = 0x7FFFFFFF
};
uint32_t ir_linkage(const Module *m, Id target, const char **name);

/* Whether it is a definition that other modules can use. */
static inline bool ir_is_exported(const Module *m, Id target)
{
    uint32_t linkage = ir_linkage(m, target, NULL);
    return linkage != IR_NO_LINKAGE && linkage != LinkageTypeImport;
}

#endif
