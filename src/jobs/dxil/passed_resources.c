#include "jobs/dxil/passed_resources.h"

#include <stdlib.h>

#include "edit/clone.h"
#include "edit/prune.h"
#include "jobs/dxil/program.h"

enum {
    HANDLES = 2,
    MOST_COPIES = 1 << 12 /* of one template */
};

typedef struct Offer {
    const char *kind;
    uint32_t key, set, binding, count;
} Offer;

typedef VEC(Offer) OfferVec;

typedef struct Binder {
    Module *m;
    const OfferVec *offers;
    IndexMap variables; /* from a placeholder to its place in `made`, plus one */
    IdVec made;         /* for each placeholder, a variable or zero for each offer */
    Cloner cloner;

    /* The template in hand. */
    Id template, function;
    Cfg cfg;
    Id placeholders[HANDLES];
    uint32_t chosen[HANDLES];
} Binder;

/* What follows the prefix in a symbol's name, or NULL. */
static const char *name_after(const Module *m, Id id, const char *prefix)
{
    const char *name;
    bool has_it = ir_linkage(m, id, &name) != IR_NO_LINKAGE && starts_with(name, prefix);
    return has_it ? name + strlen(prefix) : NULL;
}

static const char *first_word(Arena *arena, const char *text)
{
    return arena_string(arena, text, strcspn(text, " "));
}

static void take_offers(Module *m, OfferVec *offers)
{
    ir_foreach_safe(m, SECTION_GLOBALS, id) {
        const char *text = name_after(m, id, OFFER_PREFIX);
        if (!text)
            continue;
        Offer offer = {.kind = first_word(m->arena, text)};
        text += strlen(offer.kind);
        uint32_t *const numbers[] = {&offer.key, &offer.set, &offer.binding, &offer.count};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            char *end;
            *numbers[i] = (uint32_t)strtoul(text, &end, 10);
            text = end;
        }
        ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationLinkageAttributes);
        bool is_new = true;
        vec_foreach(const Offer, known, offers) {
            if (known->key != offer.key || strcmp(known->kind, offer.kind) != 0)
                continue;
            if (known->set != offer.set || known->binding != offer.binding)
                fail(
                    m->context, SPK_UNSUPPORTED,
                    "a resource that is passed between libraries has two bindings: set %u, binding "
                    "%u and set %u, binding %u",
                    known->set, known->binding, offer.set, offer.binding);
            is_new = false;
        }
        if (is_new)
            vec_push(m->arena, offers, offer);
    }
}

static WordVec offers_for(const Binder *b, Id placeholder)
{
    const char *kind = first_word(b->m->arena, name_after(b->m, placeholder, PLACEHOLDER_PREFIX));
    WordVec fitting = {0};
    for (uint32_t i = 0; i < b->offers->count; i++)
        if (strcmp(b->offers->data[i].kind, kind) == 0)
            vec_push(b->m->arena, &fitting, i);
    return fitting;
}

/* A variable with the placeholder's descriptors at the offer's binding. */
static Id variable_for(Binder *b, Id placeholder, uint32_t offer_index)
{
    Module *m = b->m;
    if (!map_get(&b->variables, placeholder)) {
        map_set(&b->variables, placeholder, b->made.count + 1);
        for (uint32_t i = 0; i < b->offers->count; i++)
            vec_push(m->arena, &b->made, 0);
    }
    Id *variable = &b->made.data[map_get(&b->variables, placeholder) - 1 + offer_index];
    if (*variable)
        return *variable;
    const Offer *offer = &b->offers->data[offer_index];
    Id type = ir_pointee_of(m, placeholder), element = ir_element_type(m, type, 0);
    if (offer->count != DXIL_UNBOUNDED)
        type = offer->count ? ir_type_array(m, element, offer->count) : element;
    *variable = ir_add_global(m, ir_storage_of(m, placeholder), type, 0);
    ir_copy_annotations(m, placeholder, *variable);
    ir_remove_decoration(m, *variable, IR_NO_MEMBER, DecorationLinkageAttributes);
    ir_decorate_with(m, *variable, DecorationDescriptorSet, offer->set);
    ir_decorate_with(m, *variable, DecorationBinding, offer->binding);
    return *variable;
}

static void redirect(Binder *b, Id id)
{
    Module *m = b->m;
    Inst *inst = ir_inst(m, id);
    for (uint32_t i = 0; op_is_access_chain(inst->op) && i < HANDLES; i++) {
        if (inst->args[0] != b->placeholders[i])
            continue;
        Id variable = variable_for(b, b->placeholders[i], b->chosen[i]);
        WordVec args = {0};
        vec_push(m->arena, &args, variable);
        uint32_t skipped = b->offers->data[b->chosen[i]].count ? 1 : 2;
        words_append(m->arena, &args, inst->args + skipped, inst->count - skipped);
        if (args.count == 1)
            ir_replace(m, id, variable);
        else
            ir_rewrite(m, id, inst->op, args.data, args.count);
        return;
    }
}

/* `block` is the last of the function. */
static void copy_template(Binder *b, Id block)
{
    Module *m = b->m;
    cloner_reset(&b->cloner);
    Id own = ir_first(m, ir_params(m, b->function));
    ir_foreach_param(m, b->template, parameter) {
        cloner_substitute(&b->cloner, parameter, own);
        own = ir_next(m, own);
    }
    clone_blocks(&b->cloner, CFG_ENTRY, b->cfg.count + 1, block);
    for (; block; block = ir_next(m, block))
        ir_foreach_safe(m, block, id)
            redirect(b, id);
}

static void switch_on_handle(Binder *b, uint32_t handle, Id block)
{
    Module *m = b->m;
    while (handle < HANDLES && !b->placeholders[handle])
        handle++;
    if (handle == HANDLES) {
        copy_template(b, block);
        return;
    }
    Builder head = builder_at_end(m, block);
    Id first = ir_first(m, ir_params(m, b->function));
    WordVec offers = offers_for(b, b->placeholders[handle]), operands = {0};
    Id key = build_extract(&head, handle ? ir_next(m, first) : first, 0);
    vec_push(m->arena, &operands, key);
    for (uint32_t i = 0; i < offers.count; i++) {
        Id start = ir_add_block(m, b->function, 0);
        if (i)
            vec_push(m->arena, &operands, b->offers->data[offers.data[i]].key);
        vec_push(m->arena, &operands, start);
        b->chosen[handle] = offers.data[i];
        switch_on_handle(b, handle + 1, start);
    }
    Builder merge = builder_at_end(m, ir_add_block(m, b->function, 0));
    build(&merge, OpUnreachable, 0, NULL, 0);
    build(&head, OpSelectionMerge, 0, WORDS(merge.block, 0));
    build(&head, OpSwitch, 0, operands.data, operands.count);
}

/* Returns how many copies the template needs. */
static uint64_t find_placeholders(Binder *b)
{
    Module *m = b->m;
    uint64_t copies = 1;
    b->placeholders[0] = b->placeholders[1] = 0;
    ir_foreach(m, b->template, block) {
        ir_foreach(m, block, id) {
            Id base = op_is_access_chain(ir_op(m, id)) ? ir_arg(m, id, 0) : 0;
            if (!base || !name_after(m, base, PLACEHOLDER_PREFIX))
                continue;
            Id descriptor = ir_element_type(m, ir_pointee_of(m, base), 0);
            Id *placeholder = &b->placeholders[ir_op(m, descriptor) == OpTypeSampler];
            if (!*placeholder)
                copies *= offers_for(b, base).count;
            *placeholder = base;
        }
    }
    return copies;
}

static Id import_for(const Module *m, Id template)
{
    const char *wanted = name_after(m, template, TEMPLATE_PREFIX), *name;
    ir_foreach_function(m, function)
        if (!ir_entry_block(m, function) && ir_linkage(m, function, &name) == LinkageTypeImport &&
            strcmp(name, wanted) == 0)
            return function;
    return 0;
}

static bool takes_handles(Module *m, Id function)
{
    Id pair = ir_type_vector(m, ir_type_int(m, 32, false), 2);
    Id first = ir_first(m, ir_params(m, function));
    return first && ir_type_of(m, first) == pair && ir_type_of(m, ir_next(m, first)) == pair;
}

static void define_import(Binder *b)
{
    Module *m = b->m;
    b->function = import_for(m, b->template);
    uint64_t copies = find_placeholders(b);
    ir_remove_decoration(m, b->template, IR_NO_MEMBER, DecorationLinkageAttributes);
    if (!b->function || !copies || !takes_handles(m, b->function) ||
        ir_as_function(m, b->function)->signature != ir_as_function(m, b->template)->signature)
        return;
    if (copies > MOST_COPIES)
        fail(m->context, SPK_LIMIT_EXCEEDED,
             "an operation may be on more than %d resources that are passed between libraries",
             MOST_COPIES);
    ir_remove_decoration(m, b->function, IR_NO_MEMBER, DecorationLinkageAttributes);
    ir_append(m, SECTION_FUNCTIONS, b->function);
    ir_resolve_function(m, b->template);
    b->cfg = pruned_cfg(m, b->template, &(bool){false});
    cloner_enter_function(&b->cloner, &b->cfg, m->arena);
    switch_on_handle(b, 0, ir_add_block(m, b->function, 0));
    ir_resolve_function(m, b->function);
    prune_after_branch_changes(m, b->function);
}

void dxil_bind_passed_resources(Module **modules, uint32_t count)
{
    OfferVec offers = {0};
    for (uint32_t i = 0; i < count; i++)
        take_offers(modules[i], &offers);
    for (uint32_t i = 0; i < count; i++) {
        Module *m = modules[i];
        IdVec templates = {0};
        ir_foreach_function(m, function)
            if (ir_is_editable(m, function) && name_after(m, function, TEMPLATE_PREFIX))
                vec_push(m->arena, &templates, function);
        if (!templates.count)
            continue;
        Binder b = {m, &offers, map_make(m->arena, 0), .cloner = cloner_make(m)};
        vec_foreach(const Id, template, &templates) {
            b.template = *template;
            define_import(&b);
        }
    }
}
