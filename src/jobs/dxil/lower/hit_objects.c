#include "jobs/dxil/lower/hit_objects.h"

#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

enum {
    MOST_SLOTS = 32,
    MOST_VALUES = 1024
};

typedef VEC(const LlvmValue *) ValueVec;

/* A call that makes a hit object. */
typedef struct Maker {
    const LlvmValue *call;
    uint32_t block;
    ValueVec live; /* the other hit objects that are used after it */
} Maker;

struct HitObjects {
    VEC(Maker) makers;
    ValueVec variables; /* allocas and globals that hold hit objects, which all count as live */
    Id pool;
};

/* Up to MOST_SLOTS, in all its parts. */
static uint32_t hit_objects_in(Translator *t, const LlvmType *type)
{
    TypeInfo *info = &t->types[type->id];
    if (!info->hit_objects_plus_one) {
        uint64_t count = dx_is_hit_object(type);
        if (type->kind == LLVM_ARRAY)
            count = (uint64_t)type->count * hit_objects_in(t, type->element);
        for (uint32_t i = 0; type->kind == LLVM_STRUCT && i < type->count; i++)
            count += hit_objects_in(t, type->members[i]);
        info->hit_objects_plus_one = (uint8_t)(MIN(count, MOST_SLOTS) + 1);
    }
    return info->hit_objects_plus_one - 1u;
}

static WordVec *find_predecessors(Translator *t)
{
    WordVec *predecessors = arena_zeroed(t->arena, WordVec, t->source->block_count);
    for (uint32_t block = 0; block < t->source->block_count; block++) {
        const LlvmValue *terminator = t->source->blocks[block].terminator;
        for (uint32_t i = 0; i < terminator->literal_count; i++)
            vec_push(t->arena, &predecessors[terminator->literals[i]], block);
    }
    return predecessors;
}

/* For each block, the id of the last instruction that uses the value; UINT32_MAX if it is used
 * after the block. Ids grow along a block. */
static void find_last_uses(Translator *t, const WordVec *predecessors, const LlvmValue *value,
                           uint32_t home, uint32_t *last_uses)
{
    WordVec live_out = {0};
    for (uint32_t block = 0; block < t->source->block_count; block++) {
        last_uses[block] = 0;
        for (const LlvmValue *user = t->source->blocks[block].first; user; user = user->next) {
            for (uint32_t i = 0; i < user->operand_count; i++) {
                if (user->operands[i] == value && user->kind == LLVM_PHI)
                    vec_push(t->arena, &live_out, (uint32_t)user->literals[i]);
                else if (user->operands[i] == value)
                    last_uses[block] = user->id;
            }
        }
        if (last_uses[block] && block != home)
            words_append(t->arena, &live_out, predecessors[block].data, predecessors[block].count);
    }
    while (live_out.count) {
        uint32_t block = vec_pop(&live_out);
        if (last_uses[block] != UINT32_MAX && block != home)
            words_append(t->arena, &live_out, predecessors[block].data, predecessors[block].count);
        last_uses[block] = UINT32_MAX;
    }
}

static void find_live_values(Translator *t, HitObjects *objects)
{
    const WordVec *predecessors = find_predecessors(t);
    uint32_t *last_uses = arena_array(t->arena, uint32_t, t->source->block_count), count = 0;
    for (uint32_t home = 0; home < t->source->block_count; home++) {
        for (const LlvmValue *value = t->source->blocks[home].first; value; value = value->next) {
            if (!hit_objects_in(t, value->type))
                continue;
            if (++count > MOST_VALUES)
                fail(t->context, SPK_LIMIT_EXCEEDED, "a function has more than %d hit objects",
                     MOST_VALUES);
            find_last_uses(t, predecessors, value, home, last_uses);
            vec_foreach(Maker, maker, &objects->makers)
                if (last_uses[maker->block] > maker->call->id &&
                    (maker->block != home || value->id < maker->call->id))
                    vec_push(t->arena, &maker->live, value);
        }
    }
}

static bool is_or_points_at_hit_objects(Translator *t, const LlvmType *type)
{
    return hit_objects_in(t, type->kind == LLVM_POINTER ? type->element : type);
}

static void note_instruction(Translator *t, HitObjects *objects, const LlvmValue *value,
                             uint32_t block)
{
    DxOpcode opcode = dx_opcode(value);
    if (opcode >= DxHitObject_TraceRay && opcode <= DxHitObject_MakeNop)
        vec_push(t->arena, &objects->makers, (Maker){.call = value, .block = block});
    if (value->kind == LLVM_ALLOCA && hit_objects_in(t, value->type->element)) {
        vec_push(t->arena, &objects->variables, value);
        dx_store_memory(t, value, ir_const_null(t->m, dx_type(t, value->type->element)));
    }
    bool is_in_memory = (value->kind == LLVM_LOAD || value->kind == LLVM_STORE) &&
                        is_or_points_at_hit_objects(t, value->operands[0]->type);
    bool is_returned = value->kind == LLVM_RETURN && value->operand_count &&
                       hit_objects_in(t, value->operands[0]->type);
    if (is_returned ||
        (is_in_memory && !t->interface && dx_root_of(t, value->operands[0])->kind != LLVM_ALLOCA))
        dx_unsupported(t, "a hit object leaves a function that is not inlined");
}

static uint32_t slots_needed(Translator *t, const HitObjects *objects)
{
    uint32_t in_values = 0, in_variables = 0;
    vec_foreach(const Maker, maker, &objects->makers) {
        uint32_t count = 0;
        vec_foreach(const LlvmValue *const, value, &maker->live)
            count += hit_objects_in(t, (*value)->type);
        in_values = MAX(in_values, count);
    }
    vec_foreach(const LlvmValue *const, variable, &objects->variables)
        in_variables += hit_objects_in(t, (*variable)->type->element);
    if (in_values + in_variables >= MOST_SLOTS)
        fail(t->context, SPK_LIMIT_EXCEEDED, "more than %d hit objects are in use at once",
             MOST_SLOTS);
    return in_values + in_variables + 1;
}

void dx_plan_hit_objects(Translator *t)
{
    if (!t->has_hit_objects)
        return;
    HitObjects *objects = t->hit_objects = arena_zeroed(t->arena, HitObjects, 1);
    for (uint32_t i = 0; i < t->source->signature->count; i++)
        if (is_or_points_at_hit_objects(t, t->source->signature->members[i]))
            dx_unsupported(t, "a hit object is passed to a function that is not inlined");
    for (uint32_t block = 0; block < t->source->block_count; block++)
        for (const LlvmValue *value = t->source->blocks[block].first; value; value = value->next)
            note_instruction(t, objects, value, block);
    if (!objects->makers.count)
        return;
    vec_foreach(LlvmValue *const, global, &t->module->globals)
        if (hit_objects_in(t, (*global)->type->element))
            vec_push(t->arena, &objects->variables, *global);
    find_live_values(t, objects);

    ir_require(t->m, CapabilityRayTracingKHR);
    ir_require(t->m, CapabilityShaderInvocationReorderEXT);
    Id type = ir_intern(t->m, OpTypeHitObjectEXT, 0, NULL, 0);
    uint32_t slots = slots_needed(t, objects);
    if (slots > 1)
        type = ir_type_array(t->m, type, slots);
    /* A template may have to reach it. */
    objects->pool = t->resources->crosses_modules
                        ? ir_add_global(t->m, StorageClassPrivate, type, 0)
                        : ir_add_local(t->m, t->function, type);
}

/* Adds to a mask the slots of the hit objects in a value. */
static Id add_slots(Translator *t, Id mask, const LlvmType *type, Id value)
{
    if (dx_is_hit_object(type)) {
        Id slot = build_extract(&t->b, value, HIT_SLOT);
        return build_binary(&t->b, OpBitwiseOr, mask,
                            build_binary(&t->b, OpShiftLeftLogical, dx_uint(t, 1), slot));
    }
    for (uint32_t i = 0; i < type->count; i++)
        if (hit_objects_in(t, llvm_member(type, i)))
            mask = add_slots(t, mask, llvm_member(type, i), build_extract(&t->b, value, i));
    return mask;
}

Id dx_free_hit_slot(Translator *t, const LlvmValue *call)
{
    const Maker *maker = t->hit_objects->makers.data;
    while (maker->call != call)
        maker++;
    Id taken = dx_uint(t, 0);
    vec_foreach(const LlvmValue *const, value, &maker->live)
        taken = add_slots(t, taken, (*value)->type, dx_value(t, *value));
    vec_foreach(const LlvmValue *const, variable, &t->hit_objects->variables)
        taken = add_slots(t, taken, (*variable)->type->element, dx_load_memory(t, *variable));
    return dx_glsl(t, GlslFindILsb, build_unary(&t->b, OpNot, taken));
}

Id dx_hit_object_in(Translator *t, Id slot)
{
    Id pool = t->hit_objects->pool;
    if (!pool)
        dx_unsupported(t, "a hit object is used in another function than made it");
    return ir_op(t->m, ir_pointee_of(t->m, pool)) == OpTypeArray
               ? build_access_chain(&t->b, pool, &slot, 1)
               : pool;
}
