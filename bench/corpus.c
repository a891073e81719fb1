#include <stdio.h>

#include "bench.h"

static void read_input(Bench *bench, const char *path, const char *suffix, InputVec *inputs)
{
    size_t length = strlen(path);
    if (length < strlen(suffix) || strcmp(path + length - strlen(suffix), suffix) != 0)
        return;
    Text contents = {.arena = bench->arena};
    FileError error = file_read(path, &contents);
    if (error)
        fprintf(stderr, "%s: cannot read: %s\n", path, error);
    else
        vec_push(bench->arena, inputs, (spk_input){contents.data, contents.size, path});
}

InputVec corpus_read(Bench *bench, const char *suffix)
{
    InputVec inputs = {0};
    for (uint32_t i = 0; i < bench->paths.count; i++) {
        const char *path = bench->paths.data[i], *culprit;
        if (file_kind(bench->arena, path) == FILE_REGULAR) {
            read_input(bench, path, suffix, &inputs);
            continue;
        }
        StringVec names = {0};
        FileError error = folder_walk(bench->arena, path, NULL, &names, &culprit);
        if (error)
            fprintf(stderr, "%s: cannot read: %s\n", culprit, error);
        for (uint32_t j = 0; j < names.count; j++)
            read_input(bench, path_join(bench->arena, path, names.data[j]), suffix, &inputs);
    }
    return inputs;
}

static bool is_valid(const Bench *bench, const spk_input *input)
{
    /* The peer is left out to save time, so then our own validator decides. */
    if (bench->without_peer) {
        spk_context *context = spk_context_create(NULL); /* the job's must start empty */
        spk_buffer output;
        spk_status status = spk_optimize(context, NULL, input, &output);
        spk_buffer_free(context, &output);
        spk_context_destroy(context);
        return status == SPK_OK;
    }
    return spvValidateBinary(bench->peer_context, input->data, input->size / 4, NULL) ==
           SPV_SUCCESS;
}

InputVec corpus_valid_modules(Bench *bench)
{
    InputVec all = corpus_read(bench, ".spv"), valid = {0};
    vec_foreach(const spk_input, input, &all)
        if (is_valid(bench, input))
            vec_push(bench->arena, &valid, *input);
    if (valid.count < all.count)
        printf("  left out: %u modules that are not valid\n", all.count - valid.count);
    return valid;
}
