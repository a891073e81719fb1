/* A forward analysis over cells: the parts of the variables that are read. Along a path a cell is
 * untouched until its first access. A store makes it stored, and a read ends the path's interest in
 * it, so that `x = x + 1` in a loop does not excuse its own read. Functions are summed up callees
 * first, and one sweep serves 64 cells, a bit for each. */
#include "jobs/link/first_reads.h"

#include "analysis/calls.h"
#include "analysis/cfg.h"
#include "analysis/uses.h"
#include "ir/ir.h"
#include "jobs/link/keys.h"

enum {
    BATCH = 64,
    DEEPEST_PATH = 4,
    ANY_INDEX = 0x7FFFFFFF
};

typedef struct Cell {
    Id variable;
    uint32_t depth, path[DEEPEST_PATH]; /* ANY_INDEX past the depth, and where it is no constant */
} Cell;

typedef struct Access {
    Cell cell;
    uint32_t read_cell; /* the number of the cell that it reads, plus one; or zero */
    bool may_store;
    uint32_t next; /* another access of the same instruction, plus one */
} Access;

/* For each cell, whether some path leaves it so. */
typedef struct State {
    uint64_t untouched, stored;
} State;

/* What a call does to cells that are untouched. */
typedef struct Summary {
    State after;
    uint64_t read_first;
} Summary;

typedef struct Finder {
    const Module *m;
    Arena *arena;
    Uses uses;
    VEC(Cell) cells;
    KeyTable cell_numbers;
    VEC(Access) accesses;
    IndexMap first_access; /* of an instruction, plus one */
    BitSet copied, stored; /* variables */

    CallGraph graph;
    Summary *summaries;
    uint32_t batch; /* the number of its first cell */
} Finder;

bool first_reads_is_move(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case OpStore:
    case OpCopyMemory:
        return ir_storage_of(m, as_access(inst)->pointer) == StorageClassFunction ||
               ir_storage_of(m, as_access(inst)->pointer) == StorageClassPrivate;
    case OpLoad:
    case OpCopyObject:
    case OpCopyLogical:
    case OpCompositeConstruct:
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpVectorInsertDynamic:
    case OpVectorShuffle:
    case OpSelect:
    case OpPhi:
    case OpFunctionCall:
    case OpReturnValue: return true;
    default: return op_is_access_chain(inst->op) || ir_is_debug_info(m, inst);
    }
}

/* Collecting the accesses */

static void add_access(Finder *f, Id id, Cell cell, bool reads, bool may_store)
{
    Access access = {cell, 0, may_store, map_get(&f->first_access, id)};
    if (reads) {
        keys_put(&f->cell_numbers, &cell.variable, 1);
        keys_put(&f->cell_numbers, cell.path, DEEPEST_PATH);
        uint32_t *number = keys_find(&f->cell_numbers);
        if (!*number) {
            vec_push(f->arena, &f->cells, cell);
            *number = f->cells.count;
        }
        access.read_cell = *number;
    }
    if (may_store)
        bitset_add(&f->stored, cell.variable);
    vec_push(f->arena, &f->accesses, access);
    map_set(&f->first_access, id, f->accesses.count);
}

static Cell part_of(const Module *m, Cell cell, const Inst *chain)
{
    for (uint32_t i = 1; i < chain->count && cell.depth < DEEPEST_PATH; i++, cell.depth++)
        if (!ir_const_index(m, chain->args[i], &cell.path[cell.depth]))
            cell.path[cell.depth] = ANY_INDEX;
    return cell;
}

static bool is_computed_with(const Finder *f, Id value)
{
    uses_foreach(&f->uses, value, use)
        if (!first_reads_is_move(f->m, ir_inst(f->m, use->user)))
            return true;
    return false;
}

typedef struct Pointer {
    Id id;
    Cell cell;
} Pointer;

static void collect_accesses(Finder *f, Id variable)
{
    const Module *m = f->m;
    VEC(Pointer) pointers = {0};
    vec_push(f->arena, &pointers,
             (Pointer){variable, {variable, 0, {ANY_INDEX, ANY_INDEX, ANY_INDEX, ANY_INDEX}}});
    while (pointers.count) {
        Pointer pointer = vec_pop(&pointers);
        uses_foreach(&f->uses, pointer.id, use) {
            const Inst *user = ir_inst(m, use->user);
            if (op_is_access_chain(user->op)) {
                vec_push(f->arena, &pointers, (Pointer){use->user, part_of(m, pointer.cell, user)});
            } else if (user->op != OpEntryPoint && !ir_is_debug_info(m, user)) {
                bool is_load = user->op == OpLoad || (user->op == OpCopyMemory && use->index == 1);
                bool reads = is_load || user->op == OpFunctionCall;
                add_access(f, use->user, pointer.cell, reads, !is_load);
                if (reads && (user->op != OpLoad || !is_computed_with(f, use->user)))
                    bitset_add(&f->copied, variable);
            }
        }
    }
}

/* The sweep */

static bool may_overlap(const Cell *a, const Cell *b)
{
    bool may = a->variable == b->variable;
    for (uint32_t i = 0; may && i < DEEPEST_PATH; i++)
        may = a->path[i] == b->path[i] || a->path[i] == ANY_INDEX || b->path[i] == ANY_INDEX;
    return may;
}

static uint32_t batch_size(const Finder *f)
{
    return MIN(f->cells.count - f->batch, (uint32_t)BATCH);
}

static Summary summary_of_access(const Finder *f, const Access *access)
{
    uint32_t bit = access->read_cell - 1 - f->batch;
    uint64_t read = access->read_cell && bit < BATCH ? (uint64_t)1 << bit : 0, stored = 0;
    for (uint32_t i = 0; access->may_store && i < batch_size(f); i++)
        stored |= (uint64_t)may_overlap(&access->cell, &f->cells.data[f->batch + i]) << i;
    return (Summary){{~(read | stored), stored & ~read}, read};
}

static Summary *summary_of_function(const Finder *f, Id function)
{
    return &f->summaries[calls_node(&f->graph, function) - f->graph.nodes];
}

static void apply(Summary step, State *state, uint64_t *read_first)
{
    *read_first |= state->untouched & ~state->stored & step.read_first;
    state->stored |= state->untouched & step.after.stored;
    state->untouched &= step.after.untouched;
}

static State run_block(const Finder *f, Id block, State state, uint64_t *read_first)
{
    ir_foreach(f->m, block, id) {
        for (uint32_t i = map_get(&f->first_access, id); i; i = f->accesses.data[i - 1].next)
            apply(summary_of_access(f, &f->accesses.data[i - 1]), &state, read_first);
        if (ir_op(f->m, id) == OpFunctionCall)
            apply(*summary_of_function(f, ir_as_call(f->m, id)->callee), &state, read_first);
    }
    return state;
}

/* Returns whether `into` changed. */
static bool join(State *into, State other)
{
    State before = *into;
    *into = (State){before.untouched | other.untouched, before.stored | other.stored};
    return into->untouched != before.untouched || into->stored != before.stored;
}

static Summary summarize(const Finder *f, Id function, Arena *scratch)
{
    Cfg cfg = cfg_of(f->m, function);
    State *at_start = arena_zeroed(scratch, State, cfg.count + 1);
    at_start[CFG_ENTRY].untouched = UINT64_MAX;
    Summary summary;
    bool went_back;
    do {
        summary = (Summary){{0, 0}, 0};
        went_back = false;
        for (BlockIndex b = CFG_ENTRY; b <= cfg.ordered_count; b++) {
            State state = run_block(f, cfg.blocks[b].label, at_start[b], &summary.read_first);
            if (op_is_return(cfg_terminator(&cfg, b)->op))
                join(&summary.after, state);
            cfg_foreach_succ(&cfg, b, next)
                went_back |= join(&at_start[next], state) && next <= b;
        }
    } while (went_back);
    return summary;
}

static void sweep(Finder *f)
{
    Arena *scratch = &f->m->context->scratch;
    /* An import, and a function that is still being summed up, may store anything. */
    for (uint32_t i = 0; i < f->graph.count; i++)
        f->summaries[i] = (Summary){{0, UINT64_MAX}, 0};
    for (uint32_t i = 0; i < f->graph.count; i++) {
        ArenaMark mark = arena_mark(scratch);
        if (ir_entry_block(f->m, f->graph.nodes[i].function))
            f->summaries[i] = summarize(f, f->graph.nodes[i].function, scratch);
        arena_release(scratch, mark);
    }
}

static void note_first_reads(const Finder *f, Id entry_point, FirstReadVec *found)
{
    Id function = ir_view_entry_point(f->m, entry_point).function;
    uint64_t read_first = summary_of_function(f, function)->read_first;
    for (uint32_t i = 0; i < batch_size(f); i++) {
        Id variable = f->cells.data[f->batch + i].variable;
        if (!(read_first >> i & 1) ||
            (found->count && found->data[found->count - 1].variable == variable))
            continue;
        bool may_be_copy = bitset_has(&f->copied, variable) && bitset_has(&f->stored, variable);
        vec_push(f->arena, found, (FirstRead){variable, may_be_copy});
    }
}

FirstReadVec *first_reads_find(const Module *m, const IdVec *variables, Arena *arena)
{
    Finder f = {.m = m,
                .arena = arena,
                .uses = uses_build(m, arena),
                .cell_numbers = keys_make(arena),
                .first_access = ir_map(m, arena),
                .copied = bitset_make(arena, 0),
                .stored = bitset_make(arena, 0),
                .graph = calls_build(m, arena)};
    f.summaries = arena_array(arena, Summary, f.graph.count);
    vec_foreach(const Id, variable, variables)
        collect_accesses(&f, *variable);

    uint32_t entry_count = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        entry_count++;
    FirstReadVec *found = arena_zeroed(arena, FirstReadVec, entry_count);
    for (; f.batch < f.cells.count; f.batch += BATCH) {
        sweep(&f);
        FirstReadVec *next = found;
        ir_foreach(m, SECTION_ENTRY_POINTS, id)
            note_first_reads(&f, id, next++);
    }
    return found;
}
