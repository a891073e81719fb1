/* Extracting from, inserting into and constructing composites. vector.c has the rules for lanes. */
#include "edit/fold/inserts.h"

enum {
    MOST_INDICES = 30,
    MOST_PARTS = 16,     /* of a composite that an insert rebuilds */
    SHORT_SEARCH = 32,   /* inserts that an extract looks past one by one */
    LONGEST_SEARCH = 256 /* steps, with those that skip many */
};

/* The extract in hand becomes one from `composite` with `indices`, and then with its own but for
 * the first `skipped`. */
static Id extract_from(Folder *f, Id composite, const uint32_t *indices, uint32_t count,
                       uint32_t skipped)
{
    uint32_t args[1 + MOST_INDICES] = {composite}, kept = ir_index_count(f->inst) - skipped;
    if (!count && !kept)
        return composite;
    if (count + kept > MOST_INDICES)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        args[1 + i] = indices[i];
    memcpy(args + 1 + count, as_extract(f->inst)->indices + skipped, kept * sizeof *args);
    return fold_to(f, OpCompositeExtract, args, 1 + count + kept);
}

/* How many of `indices` an insert's own start with. */
static uint32_t common_prefix(const uint32_t *indices, uint32_t count, const Inst *insert)
{
    uint32_t same = 0, most = MIN(count, ir_index_count(insert));
    while (same < most && indices[same] == as_insert(insert)->indices[same])
        same++;
    return same;
}

static Id extract_from_inserts(Folder *f, Id composite)
{
    const Inst *inst = f->inst;
    uint32_t depth = ir_index_count(inst);
    for (uint32_t steps = 0;; steps++) {
        if (steps == LONGEST_SEARCH)
            return 0;
        if (steps >= SHORT_SEARCH && ir_op(f->m, composite) == OpCompositeInsert)
            composite = inserts_skip(f, composite, as_extract(inst)->indices, depth);
        const Inst *insert = fold_look(f->m, composite);
        if (insert->op != OpCompositeInsert)
            break;
        uint32_t same = common_prefix(as_extract(inst)->indices, depth, insert);
        if (same == ir_index_count(insert))
            return extract_from(f, as_insert(insert)->part, NULL, 0, same);
        if (same == depth)
            break; /* it changes a part of what is extracted */
        composite = as_insert(insert)->composite;
    }
    return composite == as_extract(inst)->composite ? 0 : extract_from(f, composite, NULL, 0, 0);
}

static Id fold_extract(Folder *f)
{
    Module *m = f->m;
    const Inst *inst = f->inst;
    Id composite = as_extract(inst)->composite;
    if (!ir_index_count(inst))
        return 0;
    uint32_t index = as_extract(inst)->indices[0];
    if (ir_op(m, ir_type_of(m, composite)) == OpTypeVector)
        return fold_vector_extract(f, composite, index);

    const Inst *source = fold_look(m, composite);
    switch (source->op) {
    case OpCompositeExtract:
        return extract_from(f, as_extract(source)->composite, as_extract(source)->indices,
                            ir_index_count(source), 0);
    case OpCompositeInsert: return extract_from_inserts(f, composite);
    case OpCompositeConstruct:
        return ir_lists_parts(m, source) ? extract_from(f, source->args[index], NULL, 0, 1) : 0;
    case OpCompositeConstructReplicateEXT:
        return extract_from(f, as_unary(source)->value, NULL, 0, 1);
    case OpCopyLogical:
        return ir_is_aggregate_type(m, inst->type)
                   ? 0
                   : extract_from(f, as_unary(source)->value, NULL, 0, 0);
    default: {
        Id element = ir_const_element(m, composite, index);
        return element ? extract_from(f, element, NULL, 0, 1) : 0;
    }
    }
}

static bool is_part_of(const Module *m, Id part, Id whole, const uint32_t *indices, uint32_t count)
{
    const Inst *extract = fold_look(m, part);
    return extract->op == OpCompositeExtract && as_extract(extract)->composite == whole &&
           ir_index_count(extract) == count &&
           memcmp(as_extract(extract)->indices, indices, count * sizeof *indices) == 0;
}

/* Fills in what a chain of inserts and its start hold. False if some part has no id of its own. */
static bool gather_parts(Module *m, const Inst *insert, Id *parts, uint32_t count)
{
    Id base = 0;
    for (uint32_t steps = 0;
         insert->op == OpCompositeInsert && ir_index_count(insert) == 1 && steps < 2 * count;
         steps++) {
        if (!parts[as_insert(insert)->indices[0]])
            parts[as_insert(insert)->indices[0]] = as_insert(insert)->part;
        base = as_insert(insert)->composite;
        insert = fold_look(m, base);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i])
            parts[i] = ir_lists_parts(m, insert) ? insert->args[i] : ir_const_element(m, base, i);
        if (!parts[i])
            return false;
    }
    return true;
}

static Id fold_insert(Folder *f)
{
    Module *m = f->m;
    Inst *inst = f->inst;
    InsertOperands *insert = as_insert(inst);
    uint32_t depth = ir_index_count(inst), count = ir_element_count(m, inst->type);
    const Inst *base = fold_look(m, insert->composite);
    if (!depth)
        return 0;
    if (ir_op(m, insert->part) == OpUndef ||
        is_part_of(m, insert->part, insert->composite, insert->indices, depth))
        return insert->composite;
    if (base->op == OpCompositeInsert && common_prefix(insert->indices, depth, base) == depth) {
        insert->composite = as_insert(base)->composite;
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
    const Inst *inst = f->inst;
    if (ir_op(m, inst->args[0]) != OpCompositeExtract ||
        ir_op(m, inst->args[inst->count - 1]) != OpCompositeExtract)
        return 0;
    const Inst *first = fold_look(m, inst->args[0]);
    uint32_t path[1 + MOST_INDICES], depth = first->count - 1u;
    if (!depth || depth > MOST_INDICES)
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
    bool whole_parts = ir_lists_parts(m, inst);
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
    case OpVectorExtractDynamic: {
        const ExtractLaneOperands *extract = as_extract_lane(inst);
        return known_lane(m, extract->vector, extract->index, &lane)
                   ? fold_to(f, OpCompositeExtract, WORDS(extract->vector, lane))
                   : 0;
    }
    case OpVectorInsertDynamic: {
        const InsertLaneOperands *insert = as_insert_lane(inst);
        return known_lane(m, insert->vector, insert->index, &lane)
                   ? fold_to(f, OpCompositeInsert, WORDS(insert->part, insert->vector, lane))
                   : 0;
    }
    case OpTranspose:
        inner = fold_operand(f, as_unary(inst)->value, OpTranspose);
        return inner && ir_type_of(m, as_unary(inner)->value) == inst->type ? as_unary(inner)->value
                                                                            : 0;
    default: return 0;
    }
}
