/* Keeping debug information true while code changes. */
#ifndef SPVKIT_EDIT_DEBUG_INFO_H
#define SPVKIT_EDIT_DEBUG_INFO_H

#include "edit/builder.h"
#include "ir/ir.h"

/* The args that DebugDeclare and DebugValue share; indices into the local variable follow. */
enum {
    DEBUG_ARG_LOCAL = 2,
    DEBUG_ARG_VALUE = 3,
    DEBUG_ARG_EXPRESSION = 4
};

static inline bool debug_is_declare(const Module *m, const Inst *inst)
{
    return ir_is_debug_op(m, inst, ExtDebugDeclare) && inst->count > DEBUG_ARG_EXPRESSION;
}

bool debug_is_imported(const Module *m);

/* Says that what `declare` describes now holds `value`. The DebugValue gets the declaration's
 * location if the builder has none. */
void debug_emit_value(Builder *b, Id declare, Id value);

/* Says that `variable` holds one element of what `declare` describes. */
void debug_declare_element(Module *m, Id declare, Id variable, uint32_t index);

/* For a Private variable that became `local`: declares that as a local variable of the source, from
 * the DebugGlobalVariable that described it. */
void debug_declare_former_global(Module *m, Id description, Id local);

/* The variable that a DebugGlobalVariable describes, or zero for any other instruction. */
Id debug_described_global(const Module *m, const Inst *inst);

/* Makes debug instructions outside functions name DebugInfoNone for what was erased. */
void debug_forget_erased(Module *m);

/* Gives the opcode OpExtInstWithForwardRefsKHR to just the non-semantic debug instructions that
 * need it, and declares its extension if any does. Returns whether that changed anything. */
bool debug_mark_forward_references(Module *m);

/* Gives inlined code locations whose scopes say where it was inlined. */
typedef struct InlineSite {
    Module *m;
    Id call;
    Id inlined_at; /* of the call itself; made on first need */
    Id first_new_id;
    uint32_t first_new_location;
    IndexMap locations, scopes; /* from the callee's to their copies, if those are new enough */
} InlineSite;

InlineSite debug_inline_sites(Module *m);
void debug_enter_inline_site(InlineSite *site, Id call);
uint32_t debug_inlined_location(InlineSite *site, uint32_t location);

#endif
