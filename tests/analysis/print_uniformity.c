/* Reads a module from standard input, turns its locals into values, and prints a line for each
 * store to a Private variable: its name, the divergence of the value, and that of the block. */
#include <stdio.h>

#include "analysis/uniformity.h"
#include "api/job.h"
#include "api/load.h"
#include "driver/recipe.h"

static const char *const WORDS_FOR[] = {"uniform", "subgroup", "quad", "divergent"};

static void print_stores(const Uniformity *u, const Cfg *cfg, BlockIndex b)
{
    const Module *m = cfg->m;
    ir_foreach(m, cfg->blocks[b].label, id)
        if (ir_op(m, id) == OpStore && ir_storage_of(m, ir_arg(m, id, 0)) == StorageClassPrivate)
            printf("%s %s %s\n", ir_name(m, ir_arg(m, id, 0), IR_NO_MEMBER),
                   WORDS_FOR[uniformity_of_value(u, ir_arg(m, id, 1), b)],
                   WORDS_FOR[uniformity_of_block(u, b)]);
}

static void print_module(Context *context, void *input)
{
    Module *m = load_module(context, input);
    recipe_run_flag(m, "--ssa", (PassSettings){0});
    MemoryFacts memory = memory_facts(m, m->arena);
    Uniformity u = uniformity_make(&memory);
    ir_foreach_function(m, function) {
        Cfg cfg = cfg_of(m, function);
        uniformity_analyse(&u, &cfg, m->arena);
        for (BlockIndex b = 1; b <= cfg.count; b++)
            print_stores(&u, &cfg, b);
    }
}

int main(void)
{
    static char bytes[1 << 20];
    spk_input input = {.data = bytes, .size = fread(bytes, 1, sizeof bytes, stdin)};
    spk_context *context = spk_context_create(NULL);
    spk_status status = job_run(context, print_module, &input, NULL);
    spk_context_destroy(context);
    return status != SPK_OK;
}
