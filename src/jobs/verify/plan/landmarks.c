/* A shader's modes hide behind tests such as `mode == 4.0` or `height > 1080`, which random inputs
 * seldom pass. So, as a fuzzer does with a dictionary, the constants of such tests are collected
 * for the inputs that they are applied to. */
#include "ir/ir.h"
#include "jobs/verify/plan/stage.h"

enum {
    TRACED_NODES = 32,
    MOST_LANDMARKS = 1024
};

#define LARGEST_LANDMARK 1e9

static void add_landmark(Stage *stage, Landmark landmark)
{
    vec_foreach(const Landmark, known, &stage->landmarks)
        if (known->node == landmark.node && known->value == landmark.value)
            return;
    vec_push(stage->m->arena, &stage->landmarks, landmark);
}

static void add_test(Stage *stage, Id tested, uint64_t bits)
{
    const Module *m = stage->m;
    Scalar scalar = scalar_of_type(m, ir_type_of(m, tested));
    if (scalar == SCALAR_NONE || stage->landmarks.count >= MOST_LANDMARKS)
        return;
    double value = scalar_load(scalar, (const uint8_t *)&bits);
    if (!(real_magnitude(value) < LARGEST_LANDMARK))
        return;
    uint32_t nodes[TRACED_NODES];
    uint32_t count = flow_trace(&stage->hints, tested, HINT_TESTED, nodes, TRACED_NODES);
    for (uint32_t i = 0; i < count; i++)
        if (nodes[i] >= m->id_count) /* a member of a block */
            add_landmark(stage, (Landmark){nodes[i], value});
}

static void find_tests(Stage *stage, const Inst *inst)
{
    const Module *m = stage->m;
    uint32_t glsl = ir_glsl_op(m, inst);
    const SwitchOperands *choice = inst->op == OpSwitch ? as_switch(inst) : NULL;
    if (choice && ir_scalar_width(m, ir_type_of(m, choice->selector)) == 32)
        for (uint32_t i = 0; i < REST_COUNT(inst, SwitchOperands); i += 2)
            add_test(stage, choice->selector, choice->cases[i]);
    if ((inst->op < OpIEqual || inst->op > OpFUnordGreaterThanEqual) && glsl != GlslStep &&
        (glsl < GlslFMin || glsl > GlslSClamp))
        return;
    uint32_t first = glsl ? 2 : 0;
    uint64_t bits;
    for (uint32_t i = first; i < inst->count; i++)
        if (ir_const_splat_bits(m, inst->args[i], &bits))
            add_test(stage, inst->args[i == first ? inst->count - 1u : first], bits);
}

void stage_find_landmarks(Stage *stage, const IdVec *functions)
{
    vec_foreach(const Id, function, functions)
        ir_foreach(stage->m, *function, block)
            ir_foreach(stage->m, block, id)
                find_tests(stage, ir_inst(stage->m, id));
}
