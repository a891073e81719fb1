/* `opt --verify`: a batch whose results are each run beside their input. */
#include "cli/frame.h"
#include "cli/verify.h"
#include "os/thread.h"

/* Each thread borrows a verifier for a file, so there come to be as many as threads. */
typedef struct Pool {
    const spk_recipe *recipe;
    spk_verifier_options options;
    Mutex mutex; /* guards the rest */
    Arena *arena;
    VEC(spk_verifier *) idle;
    bool any_undecided;
} Pool;

static spk_status optimize(spk_context *context, const spk_input *input, spk_buffer *output,
                           const void *user)
{
    Pool *pool = *(Pool *const *)user;
    mutex_lock(&pool->mutex);
    spk_verifier *verifier = pool->idle.count ? vec_pop(&pool->idle) : NULL;
    mutex_unlock(&pool->mutex);
    spk_status status = verifier ? SPK_OK : spk_verifier_create(context, &pool->options, &verifier);
    if (status != SPK_OK)
        return status;

    spk_verdict verdict;
    status = spk_optimize_verified(context, verifier, pool->recipe, input, output, &verdict);
    mutex_lock(&pool->mutex);
    vec_push(pool->arena, &pool->idle, verifier);
    pool->any_undecided |= status == SPK_OK && verdict == SPK_UNDECIDED;
    mutex_unlock(&pool->mutex);
    return status;
}

ExitStatus verify_optimize(Cli *cli, Batch batch)
{
    Pool *pool = &(Pool){.recipe = cli->recipe};
    spk_verifier *first = NULL;
    ExitStatus status = verifier_options(cli, &pool->options);
    if (status == STATUS_DONE)
        status = verifier_status(spk_verifier_create(cli->context, &pool->options, &first));
    if (status != STATUS_DONE)
        return status;

    pool->arena = memory_create();
    vec_push(pool->arena, &pool->idle, first);
    mutex_init(&pool->mutex);
    batch.run = optimize;
    batch.user = (const void *)&pool;
    status = cli_run_batch(cli, &batch);
    mutex_destroy(&pool->mutex);
    while (pool->idle.count)
        spk_verifier_destroy(vec_pop(&pool->idle));
    memory_destroy(pool->arena);
    return status == STATUS_DONE && pool->any_undecided ? STATUS_COULD_NOT_RUN : status;
}
