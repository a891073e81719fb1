/* What only the C interface offers: the callback's view of each binding, and image formats. */
#include "harness/unit.h"

#include <stdio.h>

#include "spirv/grammar.h"
#include "spvkit/spvkit.h"

typedef struct Recorder {
    char seen[512];
    uint32_t format; /* to give to the storage image */
} Recorder;

static void record(void *user, spk_dxil_binding *binding)
{
    Recorder *recorder = user;
    size_t used = strlen(recorder->seen);
    snprintf(recorder->seen + used, sizeof recorder->seen - used, "%d%c:%s=%u ", (int)binding->role,
             binding->register_type, binding->name, binding->binding);
    if (binding->role == SPK_DXIL_REGISTER)
        binding->binding += binding->register_type == 't' ? 1 : 0;
    if (strcmp(binding->name, "Unplaced") == 0)
        binding->image_format = recorder->format;
}

/* On success, `*has_format` tells whether the result has an image of the recorder's format. */
static spk_status translate(Recorder *recorder, uint32_t flags, bool *has_format)
{
    char data[1 << 14];
    FILE *file = fopen(SHADERS "/switches.dxil", "rb");
    assert_non_null(file);
    spk_input input = {data, fread(data, 1, sizeof data, file), NULL};
    fclose(file);

    spk_context *context = spk_context_create(NULL);
    spk_dxil_options options = {sizeof options, flags, NULL, record, recorder};
    spk_buffer module;
    spk_status status = spk_translate_dxil(context, &options, &input, &module);
    const uint32_t *words = module.data;
    *has_format = false;
    for (size_t at = SPIRV_HEADER_WORDS; at < module.size / 4; at += words[at] >> 16)
        *has_format |= (words[at] & 0xFFFF) == OpTypeImage && words[at + 8] == recorder->format;
    spk_buffer_free(context, &module);
    spk_context_destroy(context);
    return status;
}

TEST(defaults_avoid_what_the_callback_has_taken)
{
    Recorder recorder = {.format = ImageFormatRgba8};
    bool has_format;
    assert_int_equal(translate(&recorder, 0, &has_format), SPK_OK);
    assert_true(has_format);
    assert_string_equal(recorder.seen,
                        "0t:Albedo=0 0u:Log=2 0b:Camera=0 0s:Filter=3 1u:Unplaced=3 2b:$Globals=4 "
                        "3u:Log=5 4t:ResourceDescriptorHeap=6 5s:SamplerDescriptorHeap=7 ");
}

TEST(unknown_formats_and_flags_are_wrong_calls)
{
    bool has_format;
    assert_int_equal(translate(&(Recorder){.format = 9999}, 0, &has_format), SPK_INVALID_ARGUMENT);
    assert_int_equal(translate(&(Recorder){.format = 0}, 1u << 31, &has_format),
                     SPK_INVALID_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_avoid_what_the_callback_has_taken),
        cmocka_unit_test(unknown_formats_and_flags_are_wrong_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
