#include "jobs/pipeline/sites.h"

enum {
    MOST_SITES = 8 /* the code is repeated at each */
};

static void add_site(Sites *sites, Site site)
{
    vec_push(sites->stage->m->arena, &sites->all, site);
}

static void find_returns(Sites *sites)
{
    const Module *m = sites->stage->m;
    ir_foreach(m, sites->stage->function, block)
        if (ir_op(m, ir_terminator(m, block)) == OpReturn)
            add_site(sites, (Site){.before = ir_terminator(m, block)});
}

static void find_emits(Sites *sites)
{
    const Module *m = sites->stage->m;
    ir_foreach_in_function(m, sites->stage->function, id) {
        uint32_t op = ir_op(m, id);
        if (op == OpFunctionCall || op == OpEmitStreamVertex) {
            sites->all.count = 0;
            return;
        }
        if (op == OpEmitVertex)
            add_site(sites, (Site){.before = id});
    }
}

static bool is_anchor(const Cell *cell, bool per_primitive)
{
    if (!per_primitive)
        return cell->built_in == BuiltInPosition;
    return cell->built_in >= BuiltInPrimitivePointIndicesEXT &&
           cell->built_in <= BuiltInPrimitiveTriangleIndicesEXT;
}

/* A mesh stage cannot read its outputs, but must give each vertex a position and each primitive its
 * indices. */
static void follow_anchor(Sites *sites, bool per_primitive)
{
    const PortSet *outputs = &sites->stage->sides[OUTPUTS];
    vec_foreach(const Cell, cell, &outputs->cells)
        if (!cell->lane && is_anchor(cell, per_primitive) &&
            !outputs->ports.data[cell->port].is_opaque)
            sites->anchor = cell;
    if (sites->anchor)
        cell_foreach_store(outputs, sites->anchor, store) add_site(
            sites, (Site){store->id, store->vertex, (uint32_t)(store - outputs->stores.data)});
}

Sites sites_find(Stage *stage, bool per_primitive)
{
    Sites sites = {.stage = stage};
    if (stage->model == ExecutionModelMeshEXT)
        follow_anchor(&sites, per_primitive);
    else if (!per_primitive && stage->model == ExecutionModelGeometry)
        find_emits(&sites);
    else if (!per_primitive)
        find_returns(&sites);
    if (sites.all.count > MOST_SITES)
        sites.all.count = 0;
    return sites;
}

/* Its only store, if the value of that is at hand at each return. */
static const CellStore *sure_store(Stage *stage, const Cell *output)
{
    const CellStore *store = cell_only_store(&stage->sides[OUTPUTS], output);
    bool is_sure = store && store->origin.value && stage->model != ExecutionModelGeometry &&
                   stage_always_runs(stage, store->id);
    return is_sure ? store : NULL;
}

static bool admit_in_mesh(Sites *sites, const Cell *output)
{
    const PortSet *outputs = &sites->stage->sides[OUTPUTS];
    if (!output_is_traced(outputs, output) ||
        !outputs_are_stored_together(outputs, output, sites->anchor))
        return false;
    Site *site = sites->all.data;
    cell_foreach_store(outputs, output, store)
    {
        uint32_t place = (uint32_t)(store - outputs->stores.data);
        if (place > site->store)
            *site = (Site){store->id, store->vertex, place};
        site++;
    }
    return true;
}

/* To read an output there would keep it. */
static bool admit_in_control(Sites *sites, const Cell *output)
{
    const CellStore *store = sure_store(sites->stage, output);
    Id vertex = sites->all.data->vertex;
    if (!store || output->is_read || !store->vertex || (vertex && vertex != store->vertex))
        return false;
    vec_foreach(Site, site, &sites->all)
        site->vertex = store->vertex;
    return true;
}

bool sites_admit(Sites *sites, const Cell *output)
{
    if (!sites->all.count)
        return false;
    if (sites->anchor)
        return admit_in_mesh(sites, output);
    return !outputs_are_shared(sites->stage) || admit_in_control(sites, output);
}

Id sites_read(const Sites *sites, uint32_t site, const Cell *output, Builder *b)
{
    Stage *stage = sites->stage;
    const PortSet *outputs = &stage->sides[OUTPUTS];
    const CellStore *store =
        sites->anchor ? store_at(outputs, output->last_store) : sure_store(stage, output);
    for (uint32_t i = 0; sites->anchor && i < site; i++)
        store = store_at(outputs, store->previous);
    if (store)
        return origin_extract(stage, b, store->origin);
    return build_lane(b, build_load(b, cell_vector_address(b, stage, outputs, output, 0)),
                      output->lane);
}
