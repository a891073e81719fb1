/* Stands in for libFuzzer in ordinary builds, with any compiler and no coverage feedback:
 *
 *     fuzz_NAME MUTANTS FILE...
 *
 * runs each file, then that many mutants of it, the same ones every time. Each input is first
 * written to the file "last-input", so a crash leaves its cause behind. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

enum {
    MAX_SIZE = 1 << 18,
    GENERATIONS = 3 /* of mutants of mutants */
};

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size)
{
    (void)max_size;
    uint64_t state = size;
    for (size_t i = 0; i < size; i++)
        state = state * 31 + data[i];
    if (!size || fuzz_random(&state, 8) == 0)
        return fuzz_random(&state, size + 1);
    size_t at = fuzz_random(&state, size);
    data[at] ^= (uint8_t)(1 << fuzz_random(&state, 8));
    return size;
}

/* The target gets a block of the exact size, so that a read past its end is caught. */
static void run(const uint8_t *data, size_t size)
{
    FILE *file = fopen("last-input", "wb");
    fuzz_require(file && fwrite(data, 1, size, file) == size && !fclose(file), "input is saved");
    uint8_t *exact = malloc(size ? size : 1);
    LLVMFuzzerTestOneInput(memcpy(exact, data, size), size);
    free(exact);
}

int main(int argc, char **argv)
{
    fuzz_require(argc > 2, "usage: fuzz_NAME MUTANTS FILE...");
    unsigned mutants = (unsigned)strtoul(argv[1], NULL, 10), seed = 0;
    uint8_t *original = malloc(MAX_SIZE), *mutant = malloc(MAX_SIZE);
    for (int i = 2; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        fuzz_require(file, "each file can be read");
        size_t original_size = fread(original, 1, MAX_SIZE, file), size = 0;
        fclose(file);
        run(original, original_size);
        for (unsigned n = 0; n < mutants; n++) {
            if (n % GENERATIONS == 0) {
                size = original_size;
                memcpy(mutant, original, size);
            }
            size = LLVMFuzzerCustomMutator(mutant, size, MAX_SIZE, seed++);
            run(mutant, size);
        }
    }
    free(original);
    free(mutant);
    return 0;
}
