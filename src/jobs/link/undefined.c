/* Reporting imports that nothing defines. One that only unused code names is no error. */
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

enum {
    MOST_USERS_SHOWN = 5,
    MOST_SUGGESTIONS = 100 /* each takes time in proportion to the number of exports */
};

typedef struct Users {
    Id shown[MOST_USERS_SHOWN]; /* the first use in each of some functions or variables */
    uint32_t count;
    Id newest_owner;
} Users;

typedef struct Search {
    Linker *l;
    IndexMap positions; /* from an unresolved import to its index plus one */
    Users *users;
    BitSet live;
    IdVec work;
} Search;

static void visit(Search *s, Id id)
{
    Id parent = ir_parent(s->l->m, id);
    if ((parent == SECTION_GLOBALS || parent == SECTION_FUNCTIONS) && bitset_add(&s->live, id))
        vec_push(s->l->arena, &s->work, id);
}

static void visit_operands(Search *s, Id owner, Id id)
{
    const Inst *inst = ir_inst(s->l->m, id);
    if (ir_is_debug_info(s->l->m, inst))
        return;
    ir_foreach_id(inst, ref) {
        uint32_t position = map_get(&s->positions, *ref);
        Users *users = position ? &s->users[position - 1] : NULL;
        if (users && users->newest_owner != owner) {
            if (users->count < MOST_USERS_SHOWN)
                users->shown[users->count] = id;
            users->count++;
            users->newest_owner = owner;
        }
        visit(s, *ref);
    }
}

static void find_users(Search *s, const IdVec *roots)
{
    const Module *m = s->l->m;
    vec_foreach(const Id, root, roots)
        visit(s, *root);
    for (uint32_t i = 0; i < s->work.count; i++) {
        Id owner = s->work.data[i];
        if (ir_op(m, owner) != OpFunction)
            visit_operands(s, owner, owner);
        else
            ir_foreach_in_function(m, owner, id)
                visit_operands(s, owner, id);
    }
}

static void note_users(const Linker *l, const Users *users)
{
    for (uint32_t i = 0; i < MIN(users->count, (uint32_t)MOST_USERS_SHOWN); i++) {
        Id use = users->shown[i], function = ir_function_of(l->m, use);
        const char *name = symbol_base_name(l->m, function ? function : use);
        link_report(l, SPK_NOTE, use, *name ? "used by '%s'" : "used by code with no name%s", name);
    }
    if (users->count > MOST_USERS_SHOWN)
        link_report(l, SPK_NOTE, users->shown[0], "and by %u more",
                    users->count - MOST_USERS_SHOWN);
}

static void report_mismatch(const Linker *l, const Unresolved *unresolved)
{
    link_report(l, SPK_ERROR, unresolved->import,
                "type mismatch: '%s' is imported with another type than %s defines it with",
                symbol_base_name(l->m, unresolved->import),
                link_unit_of(l, unresolved->namesake)->name);
    link_note_both(l, unresolved->import, unresolved->namesake);
    for (Id other = unresolved->namesake; (other = map_get(&l->next_overload, other)) != 0;)
        link_report(l, SPK_NOTE, other, "and here as %s",
                    symbol_signature(l->m, other, STYLE_GLSL));
}

static void report_undefined(const Linker *l, Id import, bool suggest)
{
    const char *name = symbol_base_name(l->m, import);
    const char *suggestion = suggest ? symbol_suggest(l->m, &l->definitions, name) : "";
    link_report(l, SPK_ERROR, import, "undefined symbol '%s', imported as %s%s", name,
                symbol_signature(l->m, import, STYLE_GLSL), suggestion);
}

/* Another input may yet bring a shader function's other overloads. */
static bool may_come_later(const Linker *l, const Unresolved *unresolved)
{
    const Module *m = l->m;
    return link_has_flag(l, SPK_LINK_ALLOW_PARTIAL_LINKAGE) &&
           (!unresolved->namesake ||
            (ir_op(m, unresolved->import) == OpFunction && ir_is_structured(m)));
}

bool link_check_undefined(Linker *l, const IdVec *roots)
{
    if (!l->unresolved.count)
        return false;
    Search s = {.l = l,
                .positions = ir_map(l->m, l->arena),
                .users = arena_zeroed(l->arena, Users, l->unresolved.count),
                .live = bitset_make(l->arena, l->m->id_count)};
    for (uint32_t i = 0; i < l->unresolved.count; i++)
        map_set(&s.positions, l->unresolved.data[i].import, i + 1);
    find_users(&s, roots);

    uint32_t used = 0;
    for (uint32_t i = 0; i < l->unresolved.count; i++) {
        const Unresolved *unresolved = &l->unresolved.data[i];
        used += s.users[i].count != 0;
        if (!s.users[i].count || may_come_later(l, unresolved))
            continue;
        if (unresolved->namesake)
            report_mismatch(l, unresolved);
        else
            report_undefined(l, unresolved->import, used <= MOST_SUGGESTIONS);
        note_users(l, &s.users[i]);
    }
    return used != 0;
}
