/* From the types that the sides give a buffer to its size and the kind of number at each offset. */
#include "analysis/layout.h"
#include "base/bounds.h"
#include "ir/ir.h"
#include "jobs/verify/plan/plan.h"

enum {
    OPEN_ENDED_BYTES = 4096, /* the least for a buffer that ends in a runtime array */
    FEWEST_ELEMENTS = 64,
    MOST_ELEMENTS = 4096,
    STEPS_PER_BYTE = 8,    /* bounds the walk over types whose members overlap or are empty */
    MOST_INDIRECTIONS = 3, /* a deeper pointer is null */
    POINTEES_PER_TYPE = 4,
    MOST_KNOBS = 256,
    MOST_PADDING = 15 /* that a compiler puts after a struct */
};

/* A buffer that an address in another one points at. */
typedef struct Pointee {
    Id pointer_type;
    uint32_t depth;
    const Resource *buffer;
} Pointee;

typedef VEC(Pointee) PointeeVec;

typedef struct Walk {
    Plan *plan;
    const Module *m;
    const Resource *buffer;
    Role role;
    uint32_t hints;
    VEC(double) landmarks;
    uint64_t steps_left;
    uint32_t depth;
    PointeeVec *pointees;
} Walk;

/* The one that a type ends in, or zero. */
static Id runtime_array_of(const Module *m, Id type)
{
    while (ir_op(m, type) == OpTypeStruct && ir_inst(m, type)->count)
        type = ir_arg(m, type, ir_inst(m, type)->count - 1u);
    return ir_op(m, type) == OpTypeRuntimeArray ? type : 0;
}

static uint32_t buffer_size(const Plan *plan, const Module *m, Id type)
{
    uint64_t size = layout_size(m, type, (MemberLayout){0});
    Id array = runtime_array_of(m, type);
    if (array) {
        uint64_t stride = MAX(layout_array_stride(m, array), 1);
        uint64_t elements = MIN(MAX(plan->invocations, FEWEST_ELEMENTS), MOST_ELEMENTS);
        size += MAX(elements, (OPEN_ENDED_BYTES + stride - 1) / stride) * stride;
    }
    return (uint32_t)MIN((MAX(size, 1) + 3) / 4 * 4, UINT32_MAX);
}

static Walk start_walk(Plan *plan, const Module *m, const Resource *buffer, Role role,
                       PointeeVec *pointees)
{
    uint64_t steps = (uint64_t)buffer->size * STEPS_PER_BYTE + LIMIT_TYPE_NESTING;
    return (Walk){.plan = plan,
                  .m = m,
                  .buffer = buffer,
                  .role = role,
                  .steps_left = steps,
                  .pointees = pointees};
}

static void claim_type(Walk *walk, Id type, MemberLayout member, uint64_t offset);

/* `pointer_type` is zero for an integer that is turned into a pointer. */
static const Resource *add_pointee(const Walk *from, Id pointer_type, uint64_t offset)
{
    Plan *plan = from->plan;
    const Module *m = from->m;
    Id type = ir_pointee_type(m, pointer_type);
    const Meaning *owner = plan_meaning(plan, from->buffer);
    Meaning meaning = {.label = arena_printf(plan->arena, "memory addressed by byte %u of %s",
                                             (uint32_t)offset, owner->label),
                       .key = hash_mix(owner->key, (uint32_t)offset + 1),
                       .m = m,
                       .type = type,
                       .is_pointee = true};
    /* Addresses are not checked against bounds, so there is room to stray. */
    uint64_t size = (uint64_t)buffer_size(plan, m, type) + 4 * (uint64_t)OPEN_ENDED_BYTES;
    Resource shape = {.size = (uint32_t)MIN(size, UINT32_MAX), .is_output = true};
    const Resource *buffer = plan_add_resource(plan, shape, meaning);
    vec_push(plan->arena, from->pointees, (Pointee){pointer_type, from->depth, buffer});

    Walk walk = start_walk(plan, m, buffer, ROLE_DATA, from->pointees);
    walk.depth = from->depth + 1;
    walk.hints = HINT_STEERS;
    uint32_t stride = pointer_type ? layout_array_stride(m, pointer_type) : 0;
    for (uint64_t start = 0; start < buffer->size; start += stride ? stride : buffer->size)
        claim_type(&walk, type, (MemberLayout){0}, start);
    plan_claim_rest(plan, buffer, SCALAR_F32, ROLE_DATA);
    return buffer;
}

static void claim_address(Walk *walk, Id pointer_type, uint64_t offset)
{
    Plan *plan = walk->plan;
    bool is_null = walk->depth == MOST_INDIRECTIONS;
    if (!plan_claim(plan, walk->buffer, offset, SCALAR_U64, is_null ? ROLE_FIXED : ROLE_ADDRESS))
        return;
    const Resource *alike[POINTEES_PER_TYPE], *target = NULL;
    uint32_t count = 0;
    vec_foreach(const Pointee, pointee, walk->pointees)
        if (pointee->pointer_type == pointer_type && pointee->depth == walk->depth &&
            count < POINTEES_PER_TYPE)
            alike[count++] = pointee->buffer;
    if (count == POINTEES_PER_TYPE)
        target = alike[hash_mix(0, (uint32_t)offset) % count];
    else if (!is_null)
        target = add_pointee(walk, pointer_type, offset);
    scalar_store_bits(SCALAR_U64, plan_fixed(plan, walk->buffer, (uint32_t)offset),
                      target ? target->offset : 0);
}

/* Whichever stage has claimed a number, it must be tame enough for all that use it. */
static void tame_claimed(const Walk *walk, Scalar scalar, uint64_t offset, Role role)
{
    if (offset >= walk->buffer->size || role < ROLE_STEERING || role > ROLE_BOUND)
        return;
    Cell *cell = &walk->plan->cells.data[walk->buffer->offset + offset];
    if (cell->scalar == scalar && cell->role >= ROLE_PARAMETER && cell->role < role)
        cell->role = (uint8_t)role;
}

static void claim_scalar(Walk *walk, Scalar scalar, uint64_t offset, Role role)
{
    bool is_integer = !scalar_is_real(scalar);
    if (walk->hints & HINT_ADDRESS && is_integer && scalar_size(scalar) == 8) {
        claim_address(walk, 0, offset);
        return;
    }
    if (is_integer)
        role = integer_role(
            walk->hints, walk->hints & HINT_BITCAST && scalar_size(scalar) == 4 ? ROLE_RAW : role);
    else if (role == ROLE_PARAMETER && walk->hints & HINT_STEERS)
        role = walk->hints & HINT_LOOPS ? ROLE_BOUND : ROLE_STEERING;
    Plan *plan = walk->plan;
    tame_claimed(walk, scalar, offset, role);
    bool is_free = role == ROLE_PARAMETER || role == ROLE_STEERING || role == ROLE_BOUND;
    if (plan_claim(plan, walk->buffer, offset, scalar, role) && walk->landmarks.count &&
        walk->role == ROLE_PARAMETER && is_free)
        vec_push(plan->arena, &plan->tested,
                 (Tested){walk->buffer->offset + (uint32_t)offset, walk->landmarks.count,
                          walk->landmarks.data});
}

/* Slang keeps a matrix in a struct that holds only an array of its rows or columns. */
static bool wraps_matrix(const Module *m, Id type)
{
    Id array = ir_element_type(m, type, 0);
    if (ir_element_count(m, type) != 1 || ir_op(m, array) != OpTypeArray)
        return false;
    uint32_t count = ir_element_count(m, array);
    Id vector = ir_element_type(m, array, 0);
    return count >= 2 && count <= 4 && ir_op(m, vector) == OpTypeVector &&
           scalar_is_real(scalar_of_type(m, vector));
}

/* `type` is a matrix, or an array of vectors. */
static void claim_matrix(Walk *walk, Id type, MemberLayout member, uint64_t offset)
{
    Id vector = ir_element_type(walk->m, type, 0);
    Scalar scalar = scalar_of_type(walk->m, vector);
    uint32_t rows = ir_lane_count(walk->m, vector);
    for (uint64_t column = 0; column < ir_element_count(walk->m, type); column++) {
        for (uint64_t row = 0; row < rows; row++) {
            uint64_t major = member.row_major ? row : column, minor = row + column - major;
            claim_scalar(walk, scalar,
                         offset + major * member.matrix_stride + minor * scalar_size(scalar),
                         row == column ? ROLE_DIAGONAL : ROLE_OFF_DIAGONAL);
        }
    }
}

static void claim_type(Walk *walk, Id type, MemberLayout member, uint64_t offset)
{
    const Module *m = walk->m;
    const Inst *inst = ir_inst(m, type);
    if (!walk->steps_left)
        return;
    walk->steps_left--;
    if (inst->op == OpTypeStruct && wraps_matrix(m, type)) {
        uint32_t start = 0;
        ir_decoration_value(m, type, 0, DecorationOffset, &start);
        Id array = ir_element_type(m, type, 0);
        MemberLayout columns = {.matrix_stride = layout_array_stride(m, array)};
        claim_matrix(walk, array, columns, offset + start);
    } else if (inst->op == OpTypeStruct) {
        ArenaMark mark = arena_mark(&m->context->scratch);
        const MemberLayout *members = layout_members(m, type, &m->context->scratch);
        for (uint32_t i = 0; i < inst->count; i++)
            claim_type(walk, inst->args[i], members[i], offset + members[i].offset);
        arena_release(&m->context->scratch, mark);
    } else if (type_is_array(m, type)) {
        uint32_t length = inst->op == OpTypeArray ? type_default_length(m, type) : UINT32_MAX;
        uint32_t stride = MAX(layout_array_stride(m, type), 1);
        for (; length-- && offset < walk->buffer->size; offset += stride)
            claim_type(walk, ir_element_type(m, type, 0), member, offset);
    } else if (inst->op == OpTypeMatrix) {
        claim_matrix(walk, type, member, offset);
    } else if (ir_is_pointer_type(m, type)) {
        claim_address(walk, type, offset);
    } else {
        Scalar scalar = scalar_of_type(m, type);
        for (uint64_t i = 0; i < ir_lane_count(m, type); i++)
            claim_scalar(walk, scalar, offset + i * scalar_size(scalar), walk->role);
    }
}

/* The first view to claim a number decides what it is, so those that know best go first. */
typedef enum Authority {
    AUTHORITY_USES,
    AUTHORITY_DECLARES,
    AUTHORITY_CASTS,
    AUTHORITY_COUNT
} Authority;

static Authority authority_over(const BlockView *view, uint32_t member)
{
    if (flow_marks(&view->stage->hints, view->variable, member) & HINT_BITCAST)
        return AUTHORITY_CASTS;
    return flow_marks(&view->stage->access, view->variable, member) ? AUTHORITY_USES
                                                                    : AUTHORITY_DECLARES;
}

static void claim_block(Plan *plan, const Resource *buffer, const BlockView *view, Role role,
                        Authority authority)
{
    const Module *m = view->stage->m;
    const Inst *block = ir_inst(m, view->type);
    if (block->op != OpTypeStruct)
        return;
    const MemberLayout *members = layout_members(m, view->type, plan->arena);
    PointeeVec pointees = {0};
    Walk walk = start_walk(plan, m, buffer, role, &pointees);
    for (uint32_t i = 0; i < block->count; i++) {
        walk.hints = flow_marks(&view->stage->hints, view->variable, i);
        memset(&walk.landmarks, 0, sizeof walk.landmarks);
        uint32_t node = flow_node(&view->stage->hints, view->variable, i);
        vec_foreach(const Landmark, landmark, &view->stage->landmarks)
            if (landmark->node == node)
                vec_push(plan->arena, &walk.landmarks, landmark->value);
        if (authority_over(view, i) == authority)
            claim_type(&walk, block->args[i], members[i], members[i].offset);
    }
}

/* A file decides how long a runtime array is. */
static uint32_t choose_size(const Plan *plan, BufferName name, const BlockViewVec *views)
{
    uint32_t usual = 0, least = 1;
    bool is_open_ended = false;
    vec_foreach(const BlockView, view, views) {
        usual = MAX(usual, buffer_size(plan, view->stage->m, view->type));
        least = MAX(least, layout_size(view->stage->m, view->type, (MemberLayout){0}));
        is_open_ended |= runtime_array_of(view->stage->m, view->type) != 0;
    }
    vec_foreach(const GivenBytes, given, &plan->given)
        if (given_is_for(given, name) && given->is_whole && is_open_ended)
            usual = MAX(given->size, least);
    return usual;
}

static void lay_in(Plan *plan, const Resource *buffer, const GivenBytes *given)
{
    uint64_t end = (uint64_t)given->offset + given->size;
    if (end > (uint64_t)buffer->size + (given->is_whole ? MOST_PADDING : 0))
        fail(plan->context, SPK_INVALID_ARGUMENT,
             "cannot set '%s': that takes %llu bytes, and the buffer has %u", given->name,
             (unsigned long long)end, buffer->size);
    for (uint32_t offset = given->offset; offset < MIN(end, buffer->size); offset++) {
        uint32_t start = buffer->offset + offset;
        while (plan->cells.data[start].role == ROLE_TAIL)
            start--;
        if (plan->cells.data[start].role == ROLE_ADDRESS)
            continue; /* no address from elsewhere means anything here */
        bitset_add(&plan->is_given, start);
        *plan_fixed(plan, buffer, offset) = given->bytes[offset - given->offset];
    }
}

static void lay_in_given(Plan *plan, BufferName name, const Resource *buffer)
{
    vec_foreach(const GivenBytes, given, &plan->given)
        if (given_is_for(given, name))
            lay_in(plan, buffer, given);
    uint32_t kept = 0;
    vec_foreach(const Tested, tested, &plan->tested)
        if (!bitset_has(&plan->is_given, tested->offset))
            plan->tested.data[kept++] = *tested;
    plan->tested.count = kept;
}

static void find_knobs(Plan *plan, const Resource *buffer)
{
    for (uint32_t offset = buffer->offset; offset < buffer->offset + buffer->size; offset++) {
        Cell cell = plan->cells.data[offset];
        if ((cell.role == ROLE_PARAMETER || cell.role == ROLE_STEERING) &&
            !scalar_is_real(cell.scalar) && !bitset_has(&plan->is_given, offset) &&
            plan->knobs.count < MOST_KNOBS)
            vec_push(plan->arena, &plan->knobs, offset);
    }
}

Resource *plan_add_buffer(Plan *plan, BufferName name, const BlockViewVec *views, Role role,
                          Meaning meaning)
{
    Resource shape = {.size = choose_size(plan, name, views)};
    vec_foreach(const BlockView, view, views)
        shape.is_output |=
            !!(flow_marks(&view->stage->access, view->variable, IR_NO_MEMBER) & ACCESS_WRITE);
    meaning.address = buffer_address(plan->arena, name);
    meaning.m = views->data[0].stage->m;
    meaning.type = views->data[0].type;
    Resource *buffer = plan_add_resource(plan, shape, meaning);

    const BlockView *first = views->data;
    Scalar sole = buffer->size == 4 ? scalar_of_type(meaning.m, ir_arg(meaning.m, first->type, 0))
                                    : SCALAR_NONE;
    if (!scalar_is_real(sole) &&
        flow_marks(&first->stage->access, first->variable, IR_NO_MEMBER) & ACCESS_ATOMIC)
        plan_claim(plan, buffer, 0, sole, ROLE_COUNTER);
    for (Authority authority = AUTHORITY_USES; authority < AUTHORITY_COUNT; authority++)
        vec_foreach(const BlockView, view, views)
            claim_block(plan, buffer, view, role, authority);
    plan_claim_rest(plan, buffer, SCALAR_F32, role);
    lay_in_given(plan, name, buffer);
    if (role == ROLE_PARAMETER)
        find_knobs(plan, buffer);
    return buffer;
}
