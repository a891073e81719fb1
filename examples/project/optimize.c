/* optimize PLUGIN IN OUT FLAG...: optimizes one module through the library. */
#include <stdio.h>
#include <stdlib.h>

#include <spvkit/spvkit.h>

static void report(void *user, const spk_diagnostic *diagnostic)
{
    (void)user;
    fprintf(stderr, "%s: %s\n", diagnostic->input ? diagnostic->input : "optimize",
            diagnostic->message);
}

static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *data = length >= 0 ? malloc((size_t)length + 1) : NULL;
    rewind(file);
    *size = data ? fread(data, 1, (size_t)length, file) : 0;
    fclose(file);
    return data;
}

static int write_file(const char *path, const spk_buffer *buffer)
{
    FILE *file = fopen(path, "wb");
    int is_whole = file && fwrite(buffer->data, 1, buffer->size, file) == buffer->size;
    if (file && fclose(file) == 0 && is_whole)
        return 1;
    perror(path);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("Usage: optimize PLUGIN IN OUT FLAG...\n", stderr);
        return 2;
    }
    size_t size;
    void *data = read_file(argv[2], &size);
    spk_context *context = data ? spk_context_create(NULL) : NULL;
    if (!context) {
        perror(argv[2]);
        free(data);
        return 1;
    }
    spk_set_diagnostic_callback(context, report, NULL);

    spk_recipe *recipe = NULL;
    spk_buffer output = {0};
    spk_status status = spk_recipe_create(context, &recipe);
    if (status == SPK_OK)
        status = spk_recipe_load_plugin(context, recipe, argv[1]);
    for (int i = 4; i < argc && status == SPK_OK; i++)
        status = spk_recipe_add(context, recipe, argv[i]);
    if (status == SPK_OK)
        status = spk_optimize(context, recipe, &(spk_input){data, size, argv[2]}, &output);
    int succeeded = status == SPK_OK && write_file(argv[3], &output);

    spk_buffer_free(context, &output);
    spk_recipe_destroy(recipe);
    spk_context_destroy(context);
    free(data);
    return !succeeded;
}
