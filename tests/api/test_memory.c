/* Each job with an allocator that fails its first request, then its second, and so on. Arenas ask
 * for few large blocks, but under AddressSanitizer for every object, so that build tries far more
 * places. */
#include "harness/unit.h"

#include <stdio.h>
#include <stdlib.h>

#include "client.h"

typedef struct Heap {
    size_t requests, failing; /* the request with that number fails; zero for none */
    size_t blocks, bytes;     /* still held */
} Heap;

static void *allocate(void *user, size_t size)
{
    Heap *heap = user;
    if (++heap->requests == heap->failing)
        return NULL;
    heap->blocks++;
    heap->bytes += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    Heap *heap = user;
    heap->blocks--;
    heap->bytes -= size;
    free(memory);
}

typedef struct Job {
    spk_status (*run)(spk_context *context, spk_buffer *output, void *user);
    void *user;
} Job;

/* Returns whether the failing request was reached. */
static bool starve_once(Job job, size_t failing, spk_buffer expected)
{
    Heap heap = {.failing = failing};
    spk_context *context = spk_context_create(&(spk_allocator){&heap, allocate, release});
    assert_int_equal(!context, failing == 1);
    if (!context)
        return true;
    unsigned errors = 0;
    spk_set_diagnostic_callback(context, count_errors, &errors);

    spk_buffer output = {0};
    spk_status status = job.run(context, &output, job.user);
    bool reached = heap.requests >= failing;
    if (reached) {
        assert_int_equal(status, SPK_OUT_OF_MEMORY);
        assert_true(errors && !output.data);
        status = job.run(context, &output, job.user);
    }
    assert_int_equal(status, SPK_OK);
    assert_true(buffers_equal(output, expected));
    spk_buffer_free(context, &output);
    spk_context_destroy(context);
    assert_true(!heap.blocks && !heap.bytes);
    return reached;
}

static void starve(void **state)
{
    Job job = *(const Job *)*state;
    spk_context *context = spk_context_create(NULL);
    spk_buffer expected = {0};
    assert_int_equal(job.run(context, &expected, job.user), SPK_OK);
    size_t failing = 1;
    while (starve_once(job, failing, expected))
        failing++;
    assert_true(failing > 2);
    spk_buffer_free(context, &expected);
    spk_context_destroy(context);
}

static spk_status optimize_with(spk_context *context, spk_status status, spk_recipe *recipe,
                                spk_buffer *output)
{
    spk_input input = client_shader();
    if (status == SPK_OK)
        status = spk_optimize(context, recipe, &input, output);
    spk_recipe_destroy(recipe);
    return status;
}

static spk_status optimize(spk_context *context, spk_buffer *output, void *user)
{
    (void)user;
    spk_recipe *recipe;
    spk_status status = client_recipe(context, &recipe);
    return optimize_with(context, status, recipe, output);
}

/* Needs new blocks while its frame is on the stack. A jump across that leaves `depth` at one. */
static void be_greedy(spk_pass *pass)
{
    int *depth = pass->user;
    ++*depth;
    for (int i = 0; i < 3; i++)
        pass->allocate(pass, 1 << 20);
    pass->run_builtin(pass, "--nonwritable-propagation");
    --*depth;
}

static int *greedy_depth(void)
{
    static int depth;
    return &depth;
}

static const spk_plugin *greedy_plugin(const spk_host *host)
{
    static spk_pass_info pass = {.size = sizeof pass, .name = "greedy", .run = be_greedy};
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "greedy", NULL, &pass, 1};
    (void)host;
    pass.user = greedy_depth();
    return &plugin;
}

static spk_status run_a_plugin(spk_context *context, spk_buffer *output, void *user)
{
    (void)user;
    spk_recipe *recipe;
    spk_status status = spk_recipe_create(context, &recipe);
    if (status == SPK_OK)
        status = spk_recipe_add_plugin(context, recipe, greedy_plugin);
    if (status == SPK_OK)
        status = spk_recipe_add(context, recipe, "--greedy");
    status = optimize_with(context, status, recipe, output);
    assert_int_equal(*greedy_depth(), 0);
    return status;
}

#define JOB(name, call)                                                                            \
    static spk_status name(spk_context *context, spk_buffer *output, void *user)                   \
    {                                                                                              \
        const spk_input shader = client_shader(), *input = &shader;                                \
        (void)user;                                                                                \
        (void)input;                                                                               \
        (void)output;                                                                              \
        return call;                                                                               \
    }

JOB(list_passes, spk_list_passes(context, NULL, output))
JOB(assemble, spk_assemble(context, input, 0, output))
JOB(disassemble, spk_disassemble(context, input, SPK_TEXT_NESTED_INDENT, output))
JOB(draw_cfg, spk_draw_cfg(context, input, NULL, SPK_CFG_INSTRUCTIONS, output))
JOB(validate, spk_validate(context, input, output))
JOB(make_library, spk_make_library(context, input, NULL, output))
JOB(list_symbols, spk_list_symbols(context, input, output))
JOB(link_modules, spk_link(context, input, 1, NULL, output))
JOB(reflect, spk_reflect(context, input, output))

static spk_status create_reflection(spk_context *context, spk_buffer *output, void *user)
{
    (void)user;
    spk_input input = client_shader();
    spk_reflection *reflection;
    spk_status status = spk_reflection_create(context, &input, &reflection);
    assert_true((status == SPK_OK) == (reflection != NULL));
    spk_reflection_destroy(reflection);
    return status == SPK_OK ? spk_reflect(context, &input, output) : status;
}

static spk_status make_variant(spk_context *context, spk_buffer *output, void *user)
{
    (void)user;
    spk_input input = client_shader();
    spk_variants *variants;
    spk_status status = spk_variants_create(context, NULL, &input, &variants);
    if (status == SPK_OK)
        status = spk_variants_make(context, variants, &(spk_spec_value){0, 1}, 1, output);
    spk_variants_destroy(variants);
    return status;
}

static spk_status optimize_pipeline(spk_context *context, spk_buffer *output, void *user)
{
    (void)user;
    static const char text[] = "OpCapability Shader OpMemoryModel Logical GLSL450\n"
                               "OpEntryPoint Vertex %vs \"vs\" %out\n"
                               "OpEntryPoint Fragment %fs \"fs\"\n"
                               "OpExecutionMode %fs OriginUpperLeft OpDecorate %out Location 0\n"
                               "%void = OpTypeVoid %signature = OpTypeFunction %void\n"
                               "%float = OpTypeFloat 32 %pointer = OpTypePointer Output %float\n"
                               "%out = OpVariable %pointer Output\n"
                               "%vs = OpFunction %void None %signature %1 = OpLabel\n"
                               "OpReturn OpFunctionEnd\n"
                               "%fs = OpFunction %void None %signature %2 = OpLabel\n"
                               "OpReturn OpFunctionEnd\n";
    spk_prepared *prepared;
    spk_buffer table = {0}, report = {0};
    spk_status status =
        spk_pipeline_prepare(context, &(spk_input){text, sizeof text - 1, "both"}, NULL, &prepared);
    spk_pipeline_report *described = NULL;
    if (status == SPK_OK)
        status = spk_pipeline_finish_with_report(context, &(const spk_prepared *){prepared}, 1,
                                                 NULL, output, &described);
    assert_true((status == SPK_OK) == (described != NULL));
    spk_pipeline_report_destroy(described);
    spk_buffer_free(context, output);
    if (status == SPK_OK)
        status = spk_pipeline_finish(context, &(const spk_prepared *){prepared}, 1, NULL, output,
                                     &table, &report);
    if (status == SPK_OK) {
        spk_buffer_free(context, &table);
        spk_buffer_free(context, &report);
    }
    spk_prepared_destroy(prepared);
    return status;
}

static spk_status translate_dxil(spk_context *context, spk_buffer *output, void *user)
{
    (void)user;
    char bytes[1 << 14];
    FILE *file = fopen(TEST_SOURCE_DIR "/../hlsl/basic/cs_copy.dxil", "rb");
    assert_non_null(file);
    spk_input input = {bytes, fread(bytes, 1, sizeof bytes, file), NULL};
    fclose(file);
    return spk_translate_dxil(context, NULL, &input, output);
}

static spk_status start_verifier(spk_context *context, spk_verifier **verifier)
{
    const spk_verifier_options options = {sizeof options, WORKER, .rounds = 1};
    return spk_verifier_create(context, &options, verifier);
}

static spk_status create_verifier(spk_context *context, spk_buffer *output, void *user)
{
    (void)user;
    spk_verifier *verifier;
    spk_status status = start_verifier(context, &verifier);
    spk_verifier_destroy(verifier);
    (void)output;
    return status;
}

static spk_status verify(spk_context *context, spk_buffer *output, void *verifier)
{
    spk_input input = client_shader();
    spk_verdict verdict;
    spk_status status = spk_verify(context, verifier, &input, 1, &input, 1, &verdict, output);
    assert_int_equal(verdict, status == SPK_OK ? SPK_EQUAL : SPK_UNDECIDED);
    return status;
}

/* One verifier serves all runs, as each needs a process. */
TEST(verifying)
{
    spk_context *context = spk_context_create(NULL);
    spk_verifier *verifier;
    spk_status status = start_verifier(context, &verifier);
    spk_context_destroy(context);
    if (status == SPK_UNSUPPORTED && !HAS_PINNED_DRIVER)
        skip();
    assert_int_equal(status, SPK_OK);
    starve(&(void *){&(Job){create_verifier, NULL}});
    starve(&(void *){&(Job){verify, verifier}});
    spk_verifier_destroy(verifier);
}

/* clang-format off */
#define STARVE(job) {#job, starve, NULL, NULL, &(Job){job, NULL}}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        STARVE(optimize),          STARVE(run_a_plugin),
        STARVE(list_passes),       STARVE(assemble),
        STARVE(disassemble),       STARVE(draw_cfg),
        STARVE(validate),          STARVE(reflect),
        STARVE(create_reflection), STARVE(translate_dxil),
        STARVE(make_library),      STARVE(list_symbols),
        STARVE(link_modules),      STARVE(make_variant),
        STARVE(optimize_pipeline), cmocka_unit_test(verifying),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
