/* Carrying out a plan: declaring its holders, and making each access go to them.
 *
 * Accesses are rewritten where they stand, with their vertex index, so barriers, emits and reads by
 * other invocations see what they saw before. Values are taken apart and put together scalar by
 * scalar, which simplification folds away; dead-code removal takes the old variables. */
#include "analysis/layout.h"
#include "edit/convert.h"
#include "edit/import.h"
#include "edit/values.h"
#include "jobs/pipeline/plan.h"

typedef struct Home {
    const Piece *piece; /* NULL for a cell that is dead */
    Id variable;
    Id member; /* the index, in a block of built-ins */
} Home;

/* Stores to single lanes of a holder that run together, and become one if they fill it. */
typedef struct LaneStores {
    Id stores[LOCATION_COMPONENTS];
    Id vertex;
    uint32_t span;
} LaneStores;

typedef struct Rewriter {
    const Plan *plan;
    Direction direction;
    Stage *stage;
    Module *m;
    const PortSet *side;
    const Fate *fates;
    Home *homes;
    LaneStores *lane_stores; /* for each holder */
    BitSet replaced;         /* ports */
    Cleanup cleanup;

    Builder builder;
    const PortAccess *access;
    struct {
        Id variable, vertex, value;
    } last_read; /* for that access, whose lanes share it: nothing would merge InterpolateAt calls
                  */
} Rewriter;

/* Declarations */

static const Cell *cell_of(const Rewriter *r, const Piece *piece)
{
    return piece_cell(r->plan, piece, r->direction);
}

static const Holder *holder_of(const Rewriter *r, const Piece *piece)
{
    return &r->plan->holders.data[piece->holder];
}

static void undecorate(Module *m, Id variable)
{
    ir_foreach_decoration_of(m, variable, view)
        if (cells_record(view.kind))
            ir_erase(m, view.id);
}

static void decorate(const Rewriter *r, Id variable, const Piece *piece)
{
    Module *m = r->m;
    const Holder *holder = holder_of(r, piece);
    uint32_t flags = piece_flags(r->plan, piece, r->direction), index = cell_of(r, piece)->index;
    if (!piece->is_private) {
        ir_decorate(m, variable, IR_NO_MEMBER, DecorationLocation, WORDS(holder->location));
        if (holder->component)
            ir_decorate(m, variable, IR_NO_MEMBER, DecorationComponent, WORDS(holder->component));
        if (index)
            ir_decorate(m, variable, IR_NO_MEMBER, DecorationIndex, WORDS(index));
    }
    ports_decorate(m, variable, flags);
}

/* That of its holder. */
static Id type_of(const Rewriter *r, const Piece *piece)
{
    if (piece->is_unit)
        return r->fates[piece->first[r->direction]].unit.type;
    Direction source = piece_source(piece);
    const Holder *holder = holder_of(r, piece);
    Id scalar = holder->is_bits ? ir_type_int(r->m, 32, false)
                                : import_scalar(r->m, r->plan->boundary->stages[source]->m,
                                                piece_cell(r->plan, piece, source)->type);
    return ir_type_vector(r->m, scalar, holder->lanes);
}

static void put_separator(Text *name)
{
    text_put(name, name->size ? "_" : "");
}

/* The way to a unit, or to a run's vector, in the old variable: "uv_5", "light_color". */
static void put_path(const Rewriter *r, Text *name, const Piece *piece, const char *base)
{
    const Module *m = r->m;
    const Port *port = piece_port(r->plan, piece, r->direction);
    if (*base)
        put_separator(name);
    text_put(name, base);
    Id type = port->type, goal = piece->is_unit ? type_of(r, piece) : cell_of(r, piece)->whole;
    for (uint32_t scalar = piece->first[r->direction] - port->first; type != goal;) {
        Id outer = type;
        uint32_t index = part_descend(r->stage, &type, &scalar);
        const char *member = ir_op(m, outer) == OpTypeStruct ? ir_name(m, outer, index) : NULL;
        put_separator(name);
        if (member)
            text_put(name, member);
        else
            text_put_unsigned(name, index);
    }
}

/* After what it holds, as in "uv_color_xw". Stages whose names matched get the same new ones. */
static void name_holder(const Rewriter *r, const Holder *holder, Id variable)
{
    Module *m = r->m;
    Text name = {.arena = m->arena};
    const Cell *last_vector = NULL;
    for (uint32_t i = 0; i < holder->piece_count; i++) {
        const Piece *piece = &r->plan->pieces.data[holder->pieces[i]];
        if (piece->first[r->direction] == NO_CELL)
            continue;
        const char *base =
            ir_name(m, piece_port(r->plan, piece, r->direction)->variable, IR_NO_MEMBER);
        if (!base)
            continue;
        const Cell *cell = cell_of(r, piece), *vector = cell - cell->lane;
        uint32_t lanes = ir_lane_count(m, cell->whole);
        if (vector != last_vector)
            put_path(r, &name, piece, base);
        if (!piece->is_unit && piece->count < lanes && lanes <= 4) {
            text_put(&name, vector != last_vector ? "_" : "");
            text_append(&name, &"xyzw"[cell->lane], piece -> count);
        }
        last_vector = vector;
    }
    if (last_vector && name.size < UINT16_MAX)
        ir_set_name(m, variable, IR_NO_MEMBER, text_string(&name));
}

static void move_in(Rewriter *r, const Piece *piece, Id variable, Id member)
{
    for (uint32_t i = 0; piece->first[r->direction] != NO_CELL && i < piece->count; i++)
        r->homes[piece->first[r->direction] + i] = (Home){piece, variable, member};
}

static void declare_holder(Rewriter *r, const Port *port, const Piece *piece)
{
    const Holder *holder = holder_of(r, piece);
    uint32_t storage =
        piece->is_private ? StorageClassPrivate : ir_storage_of(r->m, port->variable);
    Id variable = ports_add_like(r->stage, port, type_of(r, piece), storage);
    decorate(r, variable, piece);
    name_holder(r, holder, variable);
    for (uint32_t i = 0; i < holder->piece_count; i++)
        move_in(r, &r->plan->pieces.data[holder->pieces[i]], variable, 0);
    if (piece->is_private)
        r->cleanup = CLEANUP_ALL;
}

/* Copies those of `member`, which becomes `new_member`. */
static void copy_struct_annotations(Module *m, Id from, Id to, uint32_t member, uint32_t new_member)
{
    ir_foreach_annotation(m, from, id) {
        const Inst *inst = ir_inst(m, id);
        DecorationView view = {.member = inst->op == OpMemberName ? as_annotation(inst)->member
                                                                  : IR_NO_MEMBER};
        ir_view_decoration(m, id, &view);
        if (view.member != member)
            continue;
        Id copy = ir_copy_annotation(m, inst, to);
        if (member != IR_NO_MEMBER)
            ir_as_annotation(m, copy)->member = new_member;
    }
}

typedef VEC(const Piece *) PieceList;

static void declare_built_in_block(Rewriter *r, const Port *port, const PieceList *pieces)
{
    Module *m = r->m;
    Id *members = arena_array(m->arena, Id, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++)
        members[i] = type_of(r, pieces->data[i]);
    Id block = ir_add(m, SECTION_GLOBALS, OpTypeStruct, 0, members, pieces->count);
    Id variable = ports_add_like(r->stage, port, block, ir_storage_of(m, port->variable));
    ir_copy_annotations(m, port->variable, variable);
    copy_struct_annotations(m, port->type, block, IR_NO_MEMBER, IR_NO_MEMBER);
    for (uint32_t i = 0; i < pieces->count; i++) {
        copy_struct_annotations(m, port->type, block, cell_of(r, pieces->data[i])->member, i);
        move_in(r, pieces->data[i], variable, ir_const_int(m, (int32_t)i));
    }
}

static void unlist(const Rewriter *r, Id variable)
{
    EntryPointView entry = ir_view_entry_point(r->m, r->stage->entry_point);
    IdVec list = {0};
    for (uint32_t i = 0; i < entry.interface_count; i++)
        if (entry.interface[i] != variable)
            vec_push(r->m->arena, &list, entry.interface[i]);
    ir_set_interface(r->m, r->stage->entry_point, list.data, list.count);
}

static void replace_port(Rewriter *r, const Port *port)
{
    PieceList built_ins = {0};
    unlist(r, port->variable);
    for (uint32_t i = port->first; i < port->first + port->count; i++) {
        const Piece *piece = r->homes[i].piece;
        if (!piece || piece->first[r->direction] != i || r->homes[i].variable)
            continue;
        if (cell_is_built_in(cell_of(r, piece)) && !piece->is_private)
            vec_push(r->m->arena, &built_ins, piece);
        else
            declare_holder(r, port, piece);
    }
    if (built_ins.count)
        declare_built_in_block(r, port, &built_ins);
    r->cleanup = MAX(r->cleanup, CLEANUP_USES);
}

static bool has_company(const Rewriter *r, const Piece *piece)
{
    return holder_of(r, piece)->piece_count > 1;
}

static bool stays_put(const Rewriter *r, const Piece *piece)
{
    return !has_company(r, piece) && holder_of(r, piece)->component == cell_of(r, piece)->component;
}

/* Returns whether the port has new variables, or none, so that its accesses have to change. */
static bool declare_port(Rewriter *r, const Port *port, bool replaces_all)
{
    bool is_intact = true, is_pinned = true, moves = replaces_all;
    for (uint32_t i = port->first; i < port->first + port->count; i++) {
        is_intact &= r->fates[i].is_kept && !r->fates[i].is_blank;
        is_pinned &= r->fates[i].is_pinned;
        moves |= is_intact && !stays_put(r, r->homes[i].piece);
    }
    if (is_intact && (is_pinned || !moves))
        return false;

    const Piece *piece = r->homes[port->first].piece;
    if (is_intact && !port->is_shared && piece->count == port->count && !has_company(r, piece) &&
        type_of(r, piece) == port->type) {
        undecorate(r->m, port->variable);
        decorate(r, port->variable, piece);
        r->cleanup = MAX(r->cleanup, CLEANUP_DECLARATIONS);
        return false;
    }
    replace_port(r, port);
    return true;
}

static void add_sample_id(Stage *stage)
{
    Module *m = stage->m;
    Id variable = ir_add_global(m, StorageClassInput, ir_type_int(m, 32, true), 0);
    ir_decorate(m, variable, IR_NO_MEMBER, DecorationBuiltIn, WORDS(BuiltInSampleId));
    ir_add_decoration(m, variable, DecorationFlat);
    ports_list(stage, variable);
}

/* Accesses */

static Id address(Rewriter *r, const Home *home, Id vertex, const Id *rest, uint32_t rest_count)
{
    IdVec path = {0};
    if (vertex)
        vec_push(r->m->arena, &path, vertex);
    if (home->member)
        vec_push(r->m->arena, &path, home->member);
    words_append(r->m->arena, &path, rest, rest_count);
    return build_access_chain(&r->builder, home->variable, path.data, path.count);
}

static bool is_dead(const Rewriter *r, Id type, uint32_t first)
{
    for (uint32_t i = 0; i < part_size(r->stage, type); i++)
        if (r->homes[first + i].piece)
            return false;
    return true;
}

static bool is_unit(const Rewriter *r, Id type, uint32_t first)
{
    return r->fates[first].unit.type == type && r->fates[first].unit.first == first;
}

static uint32_t lane_in_holder(const Rewriter *r, uint32_t cell)
{
    const Piece *piece = r->homes[cell].piece;
    return piece->lane + cell - piece->first[r->direction];
}

static Id lane_address(Rewriter *r, uint32_t cell, Id vertex)
{
    Id lane = ir_const_int(r->m, (int32_t)lane_in_holder(r, cell));
    return address(r, &r->homes[cell], vertex, &lane, 1);
}

/* Other invocations may be writing the other lanes. */
static bool is_read_by_lane(const Rewriter *r, const Piece *piece)
{
    return r->direction == OUTPUTS && outputs_are_shared(r->stage) && has_company(r, piece);
}

/* Whether the part is a scalar, or the lanes of one piece and no more. */
static bool is_in_one_piece(const Rewriter *r, Id type, uint32_t first)
{
    const Piece *piece = r->homes[first].piece;
    return ir_is_scalar_type(r->m, type) ||
           (ir_op(r->m, type) == OpTypeVector && piece && piece->first[r->direction] == first &&
            piece->count == ir_lane_count(r->m, type) && !is_read_by_lane(r, piece));
}

static Id read_pointer(Rewriter *r, const Piece *piece, Id pointer)
{
    /* The access's precision is not meant for bits of another type. */
    const Cell *cell = cell_of(r, piece);
    if (!piece->is_unit && ir_scalar_type(r->m, ir_pointee_of(r->m, pointer)) != cell->type)
        return build_load(&r->builder, pointer);
    return access_repeat_read(&r->builder, r->access, pointer,
                              piece_flags(r->plan, piece, r->direction));
}

static Id read_holder(Rewriter *r, const Home *home, Id vertex)
{
    if (home->member || r->last_read.variable != home->variable || r->last_read.vertex != vertex) {
        r->last_read.variable = home->variable;
        r->last_read.vertex = vertex;
        r->last_read.value = read_pointer(r, home->piece, address(r, home, vertex, NULL, 0));
    }
    return r->last_read.value;
}

/* Loads `count` cells of one piece, in the type that its holder gives them. */
static Id load_cells(Rewriter *r, uint32_t first, uint32_t count, Id vertex)
{
    const Home *home = &r->homes[first];
    r->lane_stores[home->piece->holder] = (LaneStores){0};
    if (is_read_by_lane(r, home->piece))
        return read_pointer(r, home->piece, lane_address(r, first, vertex));
    Id value = read_holder(r, home, vertex);
    uint32_t lane = lane_in_holder(r, first);
    if (count == holder_of(r, home->piece)->lanes)
        return value;
    if (count == 1)
        return build_extract(&r->builder, value, lane);
    Id type = ir_type_vector(r->m, ir_scalar_type(r->m, ir_type_of(r->m, value)), count);
    uint32_t args[] = {value, value, lane, lane + 1, lane + 2};
    return build(&r->builder, OpVectorShuffle, type, args, 2 + count);
}

static Id load_part(Rewriter *r, Id type, uint32_t first, Id vertex)
{
    Module *m = r->m;
    if (is_dead(r, type, first))
        return ir_undef(m, type);
    if (is_unit(r, type, first) || is_in_one_piece(r, type, first))
        return build_reinterpret(&r->builder, type,
                                 load_cells(r, first, part_size(r->stage, type), vertex));
    uint32_t count = ir_element_count(m, type);
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Id element = ir_element_type(m, type, i);
        parts[i] = load_part(r, element, first, vertex);
        first += part_size(r->stage, element);
    }
    return build(&r->builder, OpCompositeConstruct, type, parts, count);
}

static Id store_converted(Rewriter *r, Id pointer, Id value)
{
    value = build_reinterpret(&r->builder, ir_pointee_of(r->m, pointer), value);
    return build_store(&r->builder, pointer, value);
}

static Id lane_to_store(Rewriter *r, Id value, uint32_t lane, uint32_t cell)
{
    Id type = ir_type_of(r->m, value);
    if (r->fates[cell].is_blank)
        return ir_const_null(r->m, ir_scalar_type(r->m, type));
    return ir_is_scalar_type(r->m, type) ? value : build_extract(&r->builder, value, lane);
}

static void join_lane_stores(Rewriter *r, const Home *home, LaneStores *pending)
{
    uint32_t lanes = holder_of(r, home->piece)->lanes;
    Id parts[LOCATION_COMPONENTS];
    for (uint32_t i = 0; i < lanes; i++)
        if (!pending->stores[i])
            return;
    for (uint32_t i = 0; i < lanes; i++) {
        parts[i] = ir_as_store(r->m, pending->stores[i])->value;
        ir_erase(r->m, pending->stores[i]);
    }
    Id value = build(&r->builder, OpCompositeConstruct, type_of(r, home->piece), parts, lanes);
    build_store(&r->builder, address(r, home, pending->vertex, NULL, 0), value);
    *pending = (LaneStores){0};
}

/* It leaves the other lanes untouched: a mesh stage may not read them, and in tessellation control
 * another invocation may be writing them. */
static void store_lane(Rewriter *r, Id scalar, uint32_t cell, Id vertex)
{
    const Home *home = &r->homes[cell];
    if (holder_of(r, home->piece)->lanes == 1) {
        store_converted(r, address(r, home, vertex, NULL, 0), scalar);
        return;
    }
    Id store = store_converted(r, lane_address(r, cell, vertex), scalar);
    if (!has_company(r, home->piece))
        return;
    LaneStores *pending = &r->lane_stores[home->piece->holder];
    if (pending->span != r->access->span || pending->vertex != vertex)
        *pending = (LaneStores){.vertex = vertex, .span = r->access->span};
    pending->stores[lane_in_holder(r, cell)] = store;
    join_lane_stores(r, home, pending);
}

/* Each piece of the vector lies wholly within it. */
static void store_vector(Rewriter *r, Id value, uint32_t first, Id vertex)
{
    Module *m = r->m;
    Id type = ir_type_of(m, value);
    for (uint32_t lane = 0; lane < ir_lane_count(m, type); lane++) {
        const Home *home = &r->homes[first + lane];
        if (home->piece && has_company(r, home->piece)) {
            store_lane(r, lane_to_store(r, value, lane, first + lane), first + lane, vertex);
            continue;
        }
        if (!home->piece || home->piece->first[r->direction] != first + lane)
            continue;
        uint32_t count = home->piece->count;
        Id *parts = arena_array(m->arena, Id, count);
        for (uint32_t i = 0; i < count; i++)
            parts[i] = lane_to_store(r, value, lane + i, first + lane + i);
        Id narrow = ir_type_vector(m, ir_scalar_type(m, type), count);
        Id part =
            count == 1 ? *parts : build(&r->builder, OpCompositeConstruct, narrow, parts, count);
        store_converted(r, address(r, home, vertex, NULL, 0), part);
    }
}

static void store_part(Rewriter *r, Id value, uint32_t first, Id vertex)
{
    Id type = ir_type_of(r->m, value);
    if (is_dead(r, type, first))
        return;
    if (is_unit(r, type, first)) {
        store_converted(r, address(r, &r->homes[first], vertex, NULL, 0), value);
    } else if (ir_is_scalar_type(r->m, type)) {
        store_lane(r, lane_to_store(r, value, 0, first), first, vertex);
    } else if (ir_op(r->m, type) == OpTypeVector) {
        store_vector(r, value, first, vertex);
    } else {
        for (uint32_t i = 0; i < ir_element_count(r->m, type); i++) {
            Id element = build_extract(&r->builder, value, i);
            store_part(r, element, first, vertex);
            first += part_size(r->stage, ir_type_of(r->m, element));
        }
    }
}

/* For an access to the whole outer array. Returns what a load gives. */
static Id rewrite_each_vertex(Rewriter *r, const Inst *inst)
{
    Module *m = r->m;
    const PortAccess *access = r->access;
    Id type = ir_pointee_of(m, inst->args[access_pointer_arg(inst)]);
    uint32_t count = ir_element_count(m, type);
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Id vertex = ir_const_int(m, (int32_t)i);
        if (inst->op == OpStore)
            store_part(r, build_extract(&r->builder, as_store(inst)->value, i), access->first,
                       vertex);
        else
            parts[i] = load_part(r, access->type, access->first, vertex);
    }
    return inst->op == OpStore ? 0 : build(&r->builder, OpCompositeConstruct, type, parts, count);
}

static void rewrite_access(Rewriter *r, const PortAccess *access)
{
    Module *m = r->m;
    Inst *inst = ir_inst(m, access->id);
    const Home *home = &r->homes[access->first];
    Unit unit = r->fates[access->first].unit;
    r->access = access;
    r->last_read.variable = 0;
    r->builder = stage_builder(r->stage, access->id);
    ir_resolve_args(m, inst);

    Id value = 0, before = inst->prev;
    if (is_dead(r, access->type, access->first)) {
        value = inst->type ? ir_undef(m, inst->type) : 0;
    } else if (r->side->ports.data[access->port].is_arrayed && !access->vertex) {
        value = rewrite_each_vertex(r, inst);
    } else if (unit.type && unit.depth <= access->constant_count) {
        const Id *rest = unit.depth ? access->indices + unit.depth : access->indices;
        inst->args[access_pointer_arg(inst)] =
            address(r, home, access->vertex, rest, access->index_count - unit.depth);
        return;
    } else if (inst->op == OpStore) {
        store_part(r, as_store(inst)->value, access->first, access->vertex);
    } else {
        value = load_part(r, access->type, access->first, access->vertex);
    }
    if (value || ir_prev(m, access->id) != before)
        r->cleanup = MAX(r->cleanup, CLEANUP_VALUES);
    if (value)
        value_replace(m, access->id, value);
    else
        ir_erase(m, access->id);
}

static bool changes_nothing(const Plan *plan)
{
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++)
        for (uint32_t i = 0; i < plan->sides[side]->cells.count; i++)
            if (!plan->fates[side][i].is_kept || plan->fates[side][i].is_blank)
                return false;
    return plan->holders.count == plan->pieces.count;
}

static Cleanup rewrite_side(const Plan *plan, Direction direction, bool replaces_all)
{
    Stage *stage = plan->boundary->stages[direction];
    const PortSet *side = plan->sides[direction];
    Arena *arena = plan->boundary->arena;
    Rewriter r = {plan,
                  direction,
                  stage,
                  stage->m,
                  side,
                  plan->fates[direction],
                  .homes = arena_zeroed(arena, Home, side->cells.count),
                  .lane_stores = arena_zeroed(arena, LaneStores, plan->holders.count),
                  .replaced = bitset_make(arena, side->ports.count)};
    vec_foreach(const Piece, piece, &plan->pieces)
        move_in(&r, piece, 0, 0);
    for (uint32_t i = 0; i < side->ports.count; i++)
        if (declare_port(&r, &side->ports.data[i], replaces_all))
            bitset_add(&r.replaced, i);
    vec_foreach(const PortAccess, access, &side->accesses)
        if (bitset_has(&r.replaced, access->port))
            rewrite_access(&r, access);
    if (r.cleanup >= CLEANUP_VALUES)
        ir_resolve_code(stage->m);
    return r.cleanup;
}

Cleanups boundary_rewrite(const Plan *plan, bool replaces_all)
{
    Cleanups cleanups = {0};
    if (!replaces_all && changes_nothing(plan))
        return cleanups;
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++)
        if (plan->boundary->stages[direction])
            cleanups.of[direction] = rewrite_side(plan, direction, replaces_all);
    if (plan->needs_sample_id)
        add_sample_id(plan->boundary->stages[INPUTS]);
    return cleanups;
}
