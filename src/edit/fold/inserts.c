/* Inserts are put into runs, in which each goes into the one before it and all have as many
 * indices. A table gives a run's last insert at given indices. Rules keep the value of what they
 * rewrite or replace, so the table stays true. */
#include "edit/fold/inserts.h"

#include "base/sparse.h"

enum {
    MOST_LATER_INSERTS = 32 /* at the same indices, that a search passes */
};

/* Links are numbered from 1, in the order of their run. */
typedef struct Link {
    Id insert;
    uint32_t run;     /* its first link */
    uint32_t earlier; /* the one before it in the run whose indices have the same hash */
    bool is_last;
} Link;

struct InsertRuns {
    IndexMap link_of;
    VEC(Link) links;
    SparseMap latest; /* from a run and a hash of indices to a link */
    IdVec pending;
};

static void add_link(Module *m, InsertRuns *runs, Id id)
{
    const Inst *inst = ir_inst(m, id);
    Id base = as_insert(inst)->composite;
    uint32_t number = runs->links.count, run = number;
    Link *before = &runs->links.data[map_get(&runs->link_of, base)];
    if (before->is_last && ir_op(m, base) == OpCompositeInsert &&
        ir_inst(m, base)->count == inst->count) {
        before->is_last = false;
        run = before->run;
    }
    uint32_t *latest = sparse_at(&runs->latest, run,
                                 hash_words(0, as_insert(inst)->indices, ir_index_count(inst)));
    vec_push(m->arena, &runs->links, (Link){id, run, *latest, true});
    *latest = number;
    map_set(&runs->link_of, id, number);
}

static void add_chain(Module *m, InsertRuns *runs, Id id)
{
    /* Unreachable code may go in a circle, so each is marked as it is met. */
    for (const Inst *inst;
         !map_get(&runs->link_of, id) && (inst = fold_look(m, id))->op == OpCompositeInsert;
         id = as_insert(inst)->composite) {
        vec_push(m->arena, &runs->pending, id);
        map_set(&runs->link_of, id, UINT32_MAX);
    }
    vec_foreach(const Id, pending, &runs->pending)
        map_set(&runs->link_of, *pending, 0);
    while (runs->pending.count)
        add_link(m, runs, vec_pop(&runs->pending));
}

Id inserts_skip(Folder *f, Id insert, const uint32_t *indices, uint32_t count)
{
    Module *m = f->m;
    uint32_t depth = ir_index_count(ir_inst(m, insert));
    if (depth > count)
        return insert;
    if (!f->inserts) {
        f->inserts = arena_array(m->arena, InsertRuns, 1);
        *f->inserts = (InsertRuns){{.arena = m->arena}, .latest = {.arena = m->arena}};
        vec_push(m->arena, &f->inserts->links, (Link){0});
    }
    InsertRuns *runs = f->inserts;
    add_chain(m, runs, insert);
    uint32_t from = map_get(&runs->link_of, insert), run = runs->links.data[from].run;
    uint32_t found = sparse_get(&runs->latest, run, hash_words(0, indices, depth));
    for (uint32_t steps = 0; found > from && steps < MOST_LATER_INSERTS; steps++)
        found = runs->links.data[found].earlier;
    Id earlier = ir_resolve(m, runs->links.data[found ? found : run].insert);
    return found > from || ir_is_erased(m, earlier) ? insert : earlier;
}
