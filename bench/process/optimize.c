/* What bench/from_python.py holds Python against: -O on each file named, in process. Prints the CPU
 * seconds of a round that follows one for warming up. */
#include "spvkit/spvkit.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static spk_input read_input(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *data = size > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size) : NULL;
    if (!data || fread(data, (size_t)size, 1, file) != 1 || fclose(file) != 0) {
        perror(path);
        exit(1);
    }
    return (spk_input){data, (size_t)size, NULL};
}

static double run_round(spk_context *context, const spk_recipe *recipe, const spk_input *inputs,
                        int count)
{
    clock_t start = clock();
    for (int i = 0; i < count; i++) {
        spk_buffer output;
        if (spk_optimize(context, recipe, &inputs[i], &output) != SPK_OK)
            exit(1);
        spk_buffer_free(context, &output);
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(int count, char **words)
{
    spk_context *context = spk_context_create(NULL);
    spk_recipe *recipe;
    if (spk_recipe_create(context, &recipe) != SPK_OK ||
        spk_recipe_add(context, recipe, "-O") != SPK_OK)
        return 1;
    spk_input *inputs = calloc((size_t)count, sizeof *inputs);
    if (!inputs)
        return 1;
    for (int i = 1; i < count; i++)
        inputs[i - 1] = read_input(words[i]);
    run_round(context, recipe, inputs, count - 1);
    printf("%f\n", run_round(context, recipe, inputs, count - 1));
    free(inputs);
    return 0;
}
