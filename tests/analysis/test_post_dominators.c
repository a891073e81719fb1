/* Post-dominators and control dependence against their definitions, on seeded graphs of any shape.
 */
#include "harness/unit.h"

#include "analysis/post_dominators.h"
#include "api/job.h"
#include "harness/random.h"
#include "ir/ir.h"

enum {
    BLOCKS = 10,
    GRAPHS = 500
};

static Cfg random_graph(Context *context, uint64_t *seed)
{
    Module *m = ir_module_create(context, VERSION(1, 0), 0);
    Id function = ir_add_function(m, ir_type_function(m, ir_type_void(m), NULL, 0), 0);
    Id condition = ir_undef(m, ir_type_bool(m)), labels[BLOCKS];
    for (uint32_t i = 0; i < BLOCKS; i++)
        labels[i] = ir_add_block(m, function, 0);
    for (uint32_t i = 0; i < BLOCKS; i++) {
        Id first = labels[1 + random_bits(seed) % (BLOCKS - 1)];
        Id second = labels[1 + random_bits(seed) % (BLOCKS - 1)];
        uint64_t kind = random_bits(seed) % 6;
        if (!kind)
            ir_add(m, labels[i], OpReturn, 0, NULL, 0);
        else
            ir_add(m, labels[i], OpBranchConditional, 0,
                   WORDS(condition, first, kind == 1 ? first : second));
    }
    return cfg_of(m, function);
}

/* A bit for each block from which an end can be reached without passing `avoided`. */
static uint32_t blocks_that_end(const Cfg *cfg, BlockIndex avoided)
{
    uint32_t found = 0;
    for (uint32_t round = 0; round < BLOCKS; round++) {
        for (BlockIndex b = 1; b <= BLOCKS; b++) {
            bool ends = !cfg->blocks[b].succ_count;
            cfg_foreach_succ(cfg, b, succ)
                ends |= found >> succ & 1;
            found |= (uint32_t)(ends && b != avoided) << b;
        }
    }
    return found;
}

static void check_block(const Cfg *cfg, const PostBlock *blocks, BlockIndex a)
{
    uint32_t bypassers = blocks_that_end(cfg, a), listed = 0;
    for (BlockIndex b = 1; b <= BLOCKS; b++) {
        if (!cfg_is_reachable(cfg, b))
            continue;
        bool follows = !(bypassers >> b & 1), follows_a_target = false;
        assert_int_equal(post_dominates(blocks, a, b), follows);
        cfg_foreach_succ(cfg, b, succ)
            follows_a_target |= !(bypassers >> succ & 1);
        if (follows_a_target && (a == b || !follows) && cfg->blocks[b].succ_count > 1) {
            assert_true(listed < blocks[a].controllers.count);
            assert_int_equal(blocks[a].controllers.data[listed++], b);
        }
    }
    assert_int_equal(listed, blocks[a].controllers.count);
}

static void check_graphs(Context *context, void *argument)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < GRAPHS; i++) {
        Cfg cfg = random_graph(context, &seed);
        const PostBlock *blocks = post_dominators_of(&cfg, &context->arena);
        bool all_end = true;
        for (BlockIndex b = 1; b <= BLOCKS; b++) {
            assert_int_equal(post_dominates(blocks, b, b), cfg_is_reachable(&cfg, b));
            all_end &= !cfg_is_reachable(&cfg, b) || blocks_that_end(&cfg, 0) >> b & 1;
        }
        for (BlockIndex b = 1; all_end && b <= BLOCKS; b++)
            if (cfg_is_reachable(&cfg, b))
                check_block(&cfg, blocks, b);
        *(uint32_t *)argument += all_end;
    }
}

TEST(they_agree_with_their_definitions)
{
    uint32_t compared = 0;
    spk_context *context = spk_context_create(NULL);
    assert_int_equal(job_run(context, check_graphs, &compared, NULL), SPK_OK);
    assert_true(compared > GRAPHS / 2);
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(they_agree_with_their_definitions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
