/* Rebuilds vector operations from scalar code, as DXIL is, where that is shorter.
 *
 * The search starts at each vector that is constructed from scalars and works back through their
 * operands (superword-level parallelism, after Larsen and Amarasinghe). Scalars that one operation
 * computes in one block form a pack. Packs that feed each other stand or fall together, by the
 * instructions that they save in total. They also fall if they would need more registers: a GPU
 * computes a lane at a time anyway, so four long expressions side by side only hold four times the
 * values.
 *
 * A pack becomes construct, operation, extracts; simplification then cancels the extracts of one
 * against the constructs of the next. */
#include "analysis/cost.h"
#include "edit/values.h"
#include "passes/pass.h"

enum {
    MOST_LANES = 4,
    MOST_PHI_ARGS = 16
};

typedef struct Pack {
    Id lanes[MOST_LANES];
    uint32_t count;
    uint32_t swapped; /* the lanes whose two operands line up better the other way round */
    Id last;          /* the lane that comes last, where the vector operation goes */
    uint32_t group;   /* union-find parent */
    uint32_t next;    /* of its group, plus one; the list starts at the root */
    int32_t gain;     /* of the group, in its root */
} Pack;

typedef struct Scalar {
    uint32_t position;
    uint32_t first_use; /* the position of the first user that is no phi */
    uint32_t last_use;
    uint32_t uses, packed_uses;
    uint32_t range; /* its index among the live ranges of the group in hand, if it has one */
    uint32_t pack;  /* plus one */
} Scalar;

typedef struct Vectorizer {
    Module *m;
    Arena *scratch;
    Scalar *scalars; /* by id */
    VEC(Pack) packs;
} Vectorizer;

static bool can_be_packed(const Module *m, const Inst *inst)
{
    bool has_scalar_operand = inst->op >= OpBitFieldInsert && inst->op <= OpBitFieldUExtract;
    if (!value_works_by_lane(m, inst) || has_scalar_operand || !ir_is_scalar_type(m, inst->type) ||
        !type_allows_arithmetic(m, inst->type))
        return false;
    return inst->op == OpPhi ? inst->count <= MOST_PHI_ARGS
                             : inst->op != OpCopyObject && ir_effect(m, inst) >= EFFECT_GUARDED;
}

static bool is_operand(const Inst *inst, uint32_t index)
{
    return inst->op == OpPhi
               ? index % 2 == 0
               : inst->op != OpExtInst || index >= OPERAND_INDEX(ExtInstOperands, operands);
}

static bool are_alike(const Module *m, Id a, Id b)
{
    const Inst *x = ir_inst(m, a), *y = ir_inst(m, b);
    if (a == b || x->op != y->op || x->type != y->type || x->parent != y->parent ||
        x->count != y->count || !can_be_packed(m, x))
        return false;
    for (uint32_t i = 0; i < x->count; i++) {
        Id type = is_operand(x, i) ? ir_type_of(m, x->args[i]) : 0;
        if (type ? type != ir_type_of(m, y->args[i]) || !ir_is_scalar_type(m, type) ||
                       !type_allows_arithmetic(m, type)
                 : x->args[i] != y->args[i])
            return false;
    }
    return value_traits(m, a) == value_traits(m, b) &&
           !(value_traits(m, a) & (TRAIT_OTHER | TRAIT_NON_UNIFORM));
}

static uint32_t group_of(Vectorizer *v, uint32_t pack)
{
    while (v->packs.data[pack].group != pack)
        pack = v->packs.data[pack].group = v->packs.data[v->packs.data[pack].group].group;
    return pack;
}

static void add_gain(Vectorizer *v, uint32_t pack, int32_t gain)
{
    v->packs.data[group_of(v, pack)].gain += gain;
}

static void join_groups(Vectorizer *v, uint32_t a, uint32_t b)
{
    a = group_of(v, a);
    b = group_of(v, b);
    if (a != b) {
        v->packs.data[b].group = a;
        v->packs.data[a].gain += v->packs.data[b].gain;
    }
}

/* How well two scalars would sit side by side in one operand. */
static uint32_t affinity(const Module *m, Id a, Id b)
{
    const Inst *x = ir_inst(m, a), *y = ir_inst(m, b);
    if (x->op != y->op)
        return 0;
    return a == b || (x->op == OpCompositeExtract &&
                      as_extract(x)->composite == as_extract(y)->composite)
               ? 2
               : 1;
}

static bool lines_up_swapped(const Module *m, const Inst *first, const Inst *other)
{
    if (!op_is_commutative(first->op))
        return false;
    const BinaryOperands *a = as_binary(first), *b = as_binary(other);
    return affinity(m, a->left, b->right) + affinity(m, a->right, b->left) >
           affinity(m, a->left, b->left) + affinity(m, a->right, b->right);
}

static void try_to_pack(Vectorizer *v, const Id *lanes, uint32_t count)
{
    const Module *m = v->m;
    Pack pack = {
        .count = count, .last = lanes[0], .group = v->packs.count, .gain = (int32_t)count - 1};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++)
            if (j ? lanes[i] == lanes[j] : !are_alike(m, lanes[0], lanes[i]))
                return;
        if (v->scalars[lanes[i]].pack)
            return;
        pack.lanes[i] = lanes[i];
        pack.swapped |= (uint32_t)lines_up_swapped(m, ir_inst(m, lanes[0]), ir_inst(m, lanes[i]))
                        << i;
        if (v->scalars[lanes[i]].position > v->scalars[pack.last].position)
            pack.last = lanes[i];
    }
    /* No lane may be needed before the vector exists. A sole user is the one that led here, and it
     * moves too. */
    for (uint32_t i = 0; i < count; i++) {
        const Scalar *lane = &v->scalars[lanes[i]];
        if (lane->uses > 1 && lane->first_use <= v->scalars[pack.last].position)
            return;
    }
    vec_push(v->scratch, &v->packs, pack);
    for (uint32_t i = 0; i < count; i++)
        v->scalars[lanes[i]].pack = v->packs.count;
}

/* The vector that a scalar is, or will be, a lane of; a pack counts as its first lane's id. */
static Id source_of(const Vectorizer *v, Id scalar, uint32_t *lane, uint32_t *lanes)
{
    const Inst *inst = ir_inst(v->m, scalar);
    if (v->scalars[scalar].pack) {
        const Pack *pack = &v->packs.data[v->scalars[scalar].pack - 1];
        for (*lane = 0; pack->lanes[*lane] != scalar;)
            ++*lane;
        *lanes = pack->count;
        return pack->lanes[0];
    }
    if (inst->op != OpCompositeExtract ||
        ir_op(v->m, ir_type_of(v->m, as_extract(inst)->composite)) != OpTypeVector)
        return 0;
    *lane = as_extract(inst)->indices[0];
    *lanes = ir_lanes_of(v->m, as_extract(inst)->composite);
    return as_extract(inst)->composite;
}

static void note_packed_use(Vectorizer *v, uint32_t user, Id id)
{
    Scalar *scalar = &v->scalars[id];
    if (scalar->pack)
        join_groups(v, user, scalar->pack - 1);
    if (++scalar->packed_uses == scalar->uses && ir_op(v->m, id) == OpCompositeExtract)
        add_gain(v, user, 1);
}

/* The type and the constant that a vector of these scalars would add to the module. */
static int32_t count_new_declarations(Module *m, const Id *lanes, uint32_t count)
{
    Id type = ir_find_interned(m, OpTypeVector, 0, WORDS(ir_type_of(m, lanes[0]), count));
    for (uint32_t i = 0; i < count; i++)
        if (!ir_is_constant(m, lanes[i]))
            return !type;
    return type ? !ir_find_interned(m, OpConstantComposite, type, lanes, count) : 2;
}

/* Accounts for bringing these scalars together for `user`, and returns the instructions it takes.
 */
static int32_t gather(Vectorizer *v, uint32_t user, const Id *lanes, uint32_t count)
{
    Id sources[2] = {0};
    uint32_t constants = 0;
    bool in_place = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = 0, width = 0;
        Id source = source_of(v, lanes[i], &lane, &width);
        if (ir_is_constant(v->m, lanes[i]) || ir_op(v->m, lanes[i]) == OpUndef)
            constants++;
        else if (source && (!sources[0] || sources[0] == source))
            sources[0] = source;
        else if (source && (!sources[1] || sources[1] == source))
            sources[1] = source;
        else
            return 1; /* a construct, which needs them as scalars */
        in_place &= lane == i && width == count;
    }
    if (constants && sources[1])
        return 1;
    for (uint32_t i = 0; i < count; i++)
        note_packed_use(v, user, lanes[i]);
    return constants == count || (in_place && !sources[1]) ? 0 : 1;
}

static void operand_lanes(const Module *m, const Pack *pack, uint32_t index, Id *lanes)
{
    for (uint32_t i = 0; i < pack->count; i++)
        lanes[i] = ir_inst(m, pack->lanes[i])->args[index ^ (pack->swapped >> i & 1)];
}

static bool is_splat(const Id *lanes, uint32_t count)
{
    return memcmp(lanes, lanes + 1, (count - 1) * sizeof *lanes) == 0;
}

static void follow_operands(Vectorizer *v, uint32_t index)
{
    const Pack pack = v->packs.data[index];
    const Inst *inst = ir_inst(v->m, pack.lanes[0]);
    bool scales = inst->op == OpFMul; /* by one scalar, OpVectorTimesScalar does without a splat */
    for (uint32_t i = 0; i < inst->count; i++) {
        Id lanes[MOST_LANES] = {0};
        if (!is_operand(inst, i))
            continue;
        operand_lanes(v->m, &pack, i, lanes);
        if (scales && is_splat(lanes, pack.count)) {
            scales = false;
            continue;
        }
        try_to_pack(v, lanes, pack.count);
        add_gain(v, index, -gather(v, index, lanes, pack.count));
        if (!v->scalars[lanes[0]].pack)
            add_gain(v, index, -count_new_declarations(v->m, lanes, pack.count));
    }
}

/* How many of a construct's parts from `first` on are alike. */
static uint32_t alike_run(const Module *m, const Inst *construct, uint32_t first)
{
    uint32_t count = 1;
    while (count < MOST_LANES && first + count < construct->count &&
           are_alike(m, construct->args[first], construct->args[first + count]))
        count++;
    return count;
}

static void follow_construct(Vectorizer *v, const Inst *construct)
{
    for (uint32_t first = 0, count; first < construct->count; first += count) {
        const Id *lanes = construct->args + first;
        uint32_t next = v->packs.count;
        count = alike_run(v->m, construct, first);
        if (count > 1)
            try_to_pack(v, lanes, count);
        uint32_t pack = v->scalars[lanes[0]].pack;
        if (count > 1 && pack && !gather(v, pack - 1, lanes, count) && count == construct->count)
            add_gain(v, pack - 1, 1);
        for (; next < v->packs.count; next++)
            follow_operands(v, next);
    }
}

/* The values that a group makes and uses, as they live now and as they would. */
typedef struct Pressure {
    IdVec values;
    VEC(LiveRange) before, after;
} Pressure;

static LiveRange *range_after(Vectorizer *v, Pressure *p, Id value)
{
    Scalar *scalar = &v->scalars[value];
    if (scalar->range >= p->values.count || p->values.data[scalar->range] != value) {
        /* A part of a composite has been in its register since the whole was made. */
        Id made = ir_op(v->m, value) == OpCompositeExtract ? ir_as_extract(v->m, value)->composite
                                                           : value;
        LiveRange range = {v->scalars[made].position, scalar->last_use,
                           cost_of_components(v->m, ir_type_of(v->m, value))};
        scalar->range = p->values.count;
        vec_push(v->scratch, &p->values, value);
        vec_push(v->scratch, &p->before, range);
        vec_push(v->scratch, &p->after, range);
    }
    return &p->after.data[scalar->range];
}

/* Each lane moves down to the last, and takes the use of its operands along. */
static void add_pressure(Vectorizer *v, const Pack *pack, Pressure *p)
{
    uint32_t place = v->scalars[pack->last].position;
    for (uint32_t i = 0; i < pack->count && ir_op(v->m, pack->last) != OpPhi; i++) {
        range_after(v, p, pack->lanes[i])->from = place;
        ir_foreach_id(ir_inst(v->m, pack->lanes[i]), operand) {
            LiveRange *range = v->scalars[*operand].position ? range_after(v, p, *operand) : NULL;
            if (range)
                range->to = MAX(range->to, place);
        }
    }
}

static void drop_groups_that_need_registers(Vectorizer *v)
{
    Pack *packs = v->packs.data;
    for (uint32_t i = 0; i < v->packs.count; i++) {
        uint32_t root = group_of(v, i);
        if (root != i) {
            packs[i].next = packs[root].next;
            packs[root].next = i + 1;
        }
    }
    Pressure p = {0};
    for (uint32_t root = 0; root < v->packs.count; root++) {
        if (packs[root].group != root || packs[root].gain <= 0)
            continue;
        p.values.count = p.before.count = p.after.count = 0;
        for (uint32_t i = root + 1; i; i = packs[i - 1].next)
            add_pressure(v, &packs[i - 1], &p);
        if (cost_of_live_ranges(p.after.data, p.after.count, v->scratch) >
            cost_of_live_ranges(p.before.data, p.before.count, v->scratch))
            packs[root].gain = 0;
    }
}

static Id build_operand(Builder *b, const Pack *pack, uint32_t index)
{
    Id lanes[MOST_LANES] = {0};
    operand_lanes(b->m, pack, index, lanes);
    Id type = ir_type_vector(b->m, ir_type_of(b->m, lanes[0]), pack->count);
    return build(b, OpCompositeConstruct, type, lanes, pack->count);
}

/* The lanes stay, as extracts after the vector operation, so that nothing needs resolving. */
static Id vector_of_pack(Module *m, const Pack *pack)
{
    const Inst *inst = ir_inst(m, pack->lanes[0]);
    uint32_t args[MOST_PHI_ARGS];
    Builder b = builder_before(m, pack->last);
    for (uint32_t i = 0; i < inst->count; i++) {
        Builder at = inst->op == OpPhi ? builder_before(m, ir_block_exit(m, inst->args[i | 1])) : b;
        args[i] = is_operand(inst, i) ? build_operand(&at, pack, i) : inst->args[i];
    }
    b.traits = value_traits(m, pack->last);
    return build(&b, inst->op, ir_type_vector(m, inst->type, pack->count), args, inst->count);
}

static void vectorize_pack(Module *m, const Pack *pack)
{
    Id vector = vector_of_pack(m, pack), block = ir_parent(m, vector);
    Id before = ir_op(m, vector) == OpPhi ? ir_block_body(m, block) : ir_next(m, pack->last);
    for (uint32_t i = 0; i < pack->count; i++) {
        ir_remove_decoration(m, pack->lanes[i], IR_NO_MEMBER, DecorationNoContraction);
        ir_rewrite(m, pack->lanes[i], OpCompositeExtract, WORDS(vector, i));
        ir_insert_before(m, before, pack->lanes[i]);
    }
}

/* Debug information may have named a lane before the place that it has moved to. */
static void move_early_debug_values(Vectorizer *v, const IdVec *debug_values)
{
    vec_foreach(Id, id, debug_values) {
        Inst *inst = ir_inst(v->m, *id);
        ir_foreach_id(inst, ref) {
            uint32_t pack = v->scalars[*ref].pack;
            if (pack && ir_op(v->m, *ref) == OpCompositeExtract &&
                v->scalars[*id].position < v->scalars[v->packs.data[pack - 1].last].position)
                ir_insert_after(v->m, *ref, *id);
        }
    }
}

static void count_uses(Vectorizer *v, Id function, IdVec *debug_values)
{
    const Module *m = v->m;
    uint32_t position = 0;
    ir_foreach_in_function(m, function, id) {
        const Inst *inst = ir_inst(m, id);
        v->scalars[id].position = ++position;
        v->scalars[id].first_use = UINT32_MAX;
        if (ir_is_debug_info(m, inst)) {
            vec_push(v->scratch, debug_values, id);
            continue;
        }
        ir_foreach_id(inst, ref) {
            Scalar *used = &v->scalars[*ref];
            used->uses++;
            used->last_use = position;
            if (inst->op != OpPhi)
                used->first_use = MIN(used->first_use, position);
        }
    }
}

static bool has_alike_parts(const Module *m, const Inst *inst)
{
    if (inst->op != OpCompositeConstruct || ir_op(m, inst->type) != OpTypeVector)
        return false;
    for (uint32_t i = 0; i + 1 < inst->count; i++)
        if (are_alike(m, inst->args[i], inst->args[i + 1]))
            return true;
    return false;
}

static void find_packs(Vectorizer *v, Id function, IdVec *debug_values)
{
    const Module *m = v->m;
    IdVec constructs = {0};
    ir_foreach_in_function(m, function, id)
        if (has_alike_parts(m, ir_inst(m, id)))
            vec_push(v->scratch, &constructs, id);
    if (!constructs.count)
        return;
    if (!v->scalars)
        v->scalars = arena_zeroed(v->scratch, Scalar, m->id_count);
    count_uses(v, function, debug_values);
    while (constructs.count)
        follow_construct(v, ir_inst(m, vec_pop(&constructs)));
}

Changes pass_vectorize(Pass *pass)
{
    Module *m = pass->m;
    Vectorizer v = {.m = m, .scratch = pass->scratch};
    IdVec debug_values = {0};
    ir_foreach_editable(m, function)
        find_packs(&v, function, &debug_values);

    /* A lane that something still wants as a scalar costs an extract. */
    for (uint32_t i = 0; i < v.packs.count; i++) {
        for (uint32_t lane = 0; lane < v.packs.data[i].count; lane++) {
            const Scalar *scalar = &v.scalars[v.packs.data[i].lanes[lane]];
            add_gain(&v, i, scalar->packed_uses < scalar->uses ? -1 : 0);
        }
    }
    drop_groups_that_need_registers(&v);
    Changes changes = 0;
    for (uint32_t i = 0; i < v.packs.count; i++) {
        if (v.packs.data[group_of(&v, i)].gain > 0) {
            vectorize_pack(m, &v.packs.data[i]);
            changes = CHANGED_VALUES | CHANGED_USES;
        }
    }
    if (changes)
        move_early_debug_values(&v, &debug_values);
    return changes;
}
