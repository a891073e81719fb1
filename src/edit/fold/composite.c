/* Extracting from, inserting into and constructing composites. vector.c has the rules for lanes. */
#include "edit/fold/fold.h"

enum {
    MOST_INDICES = 30,
    MOST_PARTS = 16,      /* of a composite that an insert rebuilds */
    LONGEST_SEARCH = 1024 /* inserts that one extract looks past */
};

/* The extract in hand becomes one from `composite` with `indices`, and then its own from `rest`. */
static Id extract_from(Folder *f, Id composite, const uint32_t *indices, uint32_t count,
                       uint32_t rest)
{
    const Inst *inst = f->inst;
    uint32_t args[1 + MOST_INDICES] = {composite}, total = 1 + count + inst->count - rest;
    if (total == 1)
        return composite;
    if (total > COUNT_OF(args))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        args[1 + i] = indices[i];
    memcpy(args + 1 + count, inst->args + rest, (inst->count - rest) * sizeof *args);
    return fold_to(f, OpCompositeExtract, args, total);
}

static uint32_t common_prefix(const uint32_t *a, uint32_t a_count, const uint32_t *b,
                              uint32_t b_count)
{
    uint32_t same = 0;
    while (same < a_count && same < b_count && a[same] == b[same])
        same++;
    return same;
}

static Id extract_from_inserts(Folder *f, Id composite)
{
    const Inst *inst = f->inst;
    uint32_t depth = inst->count - 1u;
    for (uint32_t steps = 0; steps < LONGEST_SEARCH; steps++) {
        const Inst *insert = fold_look(f->m, composite);
        if (insert->op != OpCompositeInsert)
            break;
        uint32_t same = common_prefix(inst->args + 1, depth, insert->args + 2, insert->count - 2u);
        if (same == insert->count - 2u)
            return extract_from(f, insert->args[0], NULL, 0, 1 + same);
        if (same == depth)
            break; /* it changes a part of what is extracted */
        composite = insert->args[1];
    }
    return composite == inst->args[0] ? 0 : extract_from(f, composite, NULL, 0, 1);
}

static bool lists_its_parts(const Module *m, const Inst *inst)
{
    return inst->op == OpCompositeConstruct && inst->count == ir_element_count(m, inst->type);
}

static Id fold_extract(Folder *f)
{
    Module *m = f->m;
    const Inst *inst = f->inst;
    Id composite = inst->args[0];
    const Inst *source = fold_look(m, composite);
    if (inst->count < 2)
        return 0;
    if (source->op == OpCompositeExtract && ir_op(m, source->type) != OpTypeVector)
        return extract_from(f, source->args[0], source->args + 1, source->count - 1u, 1);
    if (ir_op(m, source->type) == OpTypeVector)
        return fold_vector_extract(f, composite, inst->args[1]);

    switch (source->op) {
    case OpCompositeInsert: return extract_from_inserts(f, composite);
    case OpCompositeConstruct:
        return lists_its_parts(m, source) ? extract_from(f, source->args[inst->args[1]], NULL, 0, 2)
                                          : 0;
    case OpCompositeConstructReplicateEXT: return extract_from(f, source->args[0], NULL, 0, 2);
    case OpCopyLogical:
        return ir_is_aggregate_type(m, inst->type) ? 0
                                                   : extract_from(f, source->args[0], NULL, 0, 1);
    default: {
        Id element = ir_const_element(m, composite, inst->args[1]);
        return element ? extract_from(f, element, NULL, 0, 2) : 0;
    }
    }
}

static bool is_part_of(const Module *m, Id part, Id whole, const uint32_t *indices, uint32_t count)
{
    const Inst *extract = fold_look(m, part);
    return extract->op == OpCompositeExtract && extract->args[0] == whole &&
           extract->count == count + 1 &&
           memcmp(extract->args + 1, indices, count * sizeof *indices) == 0;
}

/* Fills in what a chain of inserts and its start hold. False if some part has no id of its own. */
static bool gather_parts(Module *m, const Inst *insert, Id *parts, uint32_t count)
{
    Id base = 0;
    for (uint32_t steps = 0;
         insert->op == OpCompositeInsert && insert->count == 3 && steps < 2 * count; steps++) {
        if (!parts[insert->args[2]])
            parts[insert->args[2]] = insert->args[0];
        base = insert->args[1];
        insert = fold_look(m, base);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i])
            parts[i] = lists_its_parts(m, insert) ? insert->args[i] : ir_const_element(m, base, i);
        if (!parts[i])
            return false;
    }
    return true;
}

static Id fold_insert(Folder *f)
{
    Module *m = f->m;
    Inst *inst = f->inst;
    uint32_t depth = inst->count - 2u, count = ir_element_count(m, inst->type);
    const Inst *base = fold_look(m, inst->args[1]);
    if (!depth)
        return 0;
    if (ir_op(m, inst->args[0]) == OpUndef ||
        is_part_of(m, inst->args[0], inst->args[1], inst->args + 2, depth))
        return inst->args[1];
    if (base->op == OpCompositeInsert &&
        common_prefix(inst->args + 2, depth, base->args + 2, base->count - 2u) == depth) {
        inst->args[1] = base->args[1];
        return f->id;
    }
    if (ir_op(m, inst->type) == OpTypeVector)
        return fold_vector(f);

    Id parts[MOST_PARTS] = {0};
    if (!count || count > MOST_PARTS || !gather_parts(m, inst, parts, count))
        return 0;
    return fold_to(f, OpCompositeConstruct, parts, count);
}

/* construct(x[0], x[1], x[2]) = x, where x may itself be a part of something */
static Id rebuilt_composite(Folder *f)
{
    const Module *m = f->m;
    const Inst *inst = f->inst, *first = fold_look(m, inst->args[0]);
    uint32_t path[1 + MOST_INDICES], depth = first->count - 1u;
    if (first->op != OpCompositeExtract || !depth || depth > MOST_INDICES)
        return 0;
    memcpy(path, first->args, first->count * sizeof *path);
    Id type = ir_type_of(m, path[0]);
    for (uint32_t i = 1; i < depth; i++)
        type = ir_element_type(m, type, path[i]);
    if (type != inst->type)
        return 0;
    for (path[depth] = 0; path[depth] < inst->count; path[depth]++)
        if (!is_part_of(m, inst->args[path[depth]], path[0], path + 1, depth))
            return 0;
    return depth == 1 ? path[0] : fold_to(f, OpCompositeExtract, path, depth);
}

static Id fold_construct(Folder *f)
{
    Module *m = f->m;
    const Inst *inst = f->inst;
    if (!inst->count)
        return 0;
    bool whole_parts = lists_its_parts(m, inst);
    Id rebuilt = whole_parts ? rebuilt_composite(f) : 0;
    if (rebuilt || ir_op(m, inst->type) == OpTypeVector)
        return rebuilt ? rebuilt : fold_vector(f);

    uint32_t constants = 0, undefined = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        constants += ir_is_constant(m, inst->args[i]);
        undefined += ir_op(m, inst->args[i]) == OpUndef;
    }
    if (undefined == inst->count)
        return ir_undef(m, inst->type);
    return whole_parts && constants == inst->count
               ? ir_const_composite(m, inst->type, inst->args, inst->count)
               : 0;
}

static bool known_lane(const Module *m, Id vector, Id index, uint32_t *lane)
{
    return ir_const_index(m, index, lane) && *lane < ir_element_count(m, ir_type_of(m, vector));
}

Id fold_composite(Folder *f)
{
    const Module *m = f->m;
    const Inst *inst = f->inst, *inner;
    uint32_t lane;
    switch (inst->op) {
    case OpCompositeExtract: return fold_extract(f);
    case OpCompositeInsert: return fold_insert(f);
    case OpCompositeConstruct: return fold_construct(f);
    case OpVectorShuffle: return fold_vector(f);
    case OpVectorExtractDynamic:
        return known_lane(m, inst->args[0], inst->args[1], &lane)
                   ? fold_to(f, OpCompositeExtract, WORDS(inst->args[0], lane))
                   : 0;
    case OpVectorInsertDynamic:
        return known_lane(m, inst->args[0], inst->args[2], &lane)
                   ? fold_to(f, OpCompositeInsert, WORDS(inst->args[1], inst->args[0], lane))
                   : 0;
    case OpTranspose:
        inner = fold_operand(f, inst->args[0], OpTranspose);
        return inner && ir_type_of(m, inner->args[0]) == inst->type ? inner->args[0] : 0;
    default: return 0;
    }
}
