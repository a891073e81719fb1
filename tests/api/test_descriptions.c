/* Reflection and the pipeline's report as structures. The JSON is written from them, so its tests
 * cover their contents; these cover what only C callers see. */
#include "harness/unit.h"

#include <string.h>

#include "spvkit/spvkit.h"

static const char SHADERS[] = "OpCapability Shader OpMemoryModel Logical GLSL450\n"
                              "OpEntryPoint Vertex %vs \"vs\" %unread %position %scene\n"
                              "OpEntryPoint Fragment %fs \"fs\" %color %scene\n"
                              "OpExecutionMode %fs OriginUpperLeft\n"
                              "OpName %scene \"scene\" OpMemberName %Scene 0 \"tints\"\n"
                              "OpDecorate %unread Location 3 OpDecorate %color Location 0\n"
                              "OpDecorate %position BuiltIn Position\n"
                              "OpDecorate %scene DescriptorSet 1 OpDecorate %scene Binding 2\n"
                              "OpDecorate %Scene Block OpMemberDecorate %Scene 0 Offset 16\n"
                              "OpDecorate %pair ArrayStride 16\n"
                              "%void = OpTypeVoid %signature = OpTypeFunction %void\n"
                              "%float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4\n"
                              "%int = OpTypeInt 32 1\n"
                              "%zero = OpConstant %int 0 %two = OpConstant %int 2\n"
                              "%pair = OpTypeArray %vec4 %two %Scene = OpTypeStruct %pair\n"
                              "%to_scene = OpTypePointer Uniform %Scene\n"
                              "%to_tint = OpTypePointer Uniform %vec4\n"
                              "%input = OpTypePointer Input %vec4\n"
                              "%output = OpTypePointer Output %vec4\n"
                              "%scene = OpVariable %to_scene Uniform\n"
                              "%unread = OpVariable %input Input\n"
                              "%position = OpVariable %output Output\n"
                              "%color = OpVariable %output Output\n"
                              "%vs = OpFunction %void None %signature %1 = OpLabel\n"
                              "%2 = OpAccessChain %to_tint %scene %zero %zero\n"
                              "OpCopyMemory %position %2 OpReturn OpFunctionEnd\n"
                              "%fs = OpFunction %void None %signature %3 = OpLabel\n"
                              "%4 = OpAccessChain %to_tint %scene %zero %zero\n"
                              "OpCopyMemory %color %4 OpReturn OpFunctionEnd\n";

enum {
    VULKAN_VERTEX = 0x1,
    VULKAN_FRAGMENT = 0x10,
    VULKAN_UNIFORM_BUFFER = 6
};

TEST(a_reflection_outlives_its_context)
{
    spk_context *context = spk_context_create(NULL);
    spk_reflection *r;
    assert_int_equal(
        spk_reflection_create(context, &(spk_input){SHADERS, strlen(SHADERS), NULL}, &r), SPK_OK);
    spk_context_destroy(context);

    assert_int_equal(r->revision, SPK_REFLECTION_REVISION);
    assert_int_equal(r->entry_point_count, 2);
    const spk_entry_point *vertex = r->entry_points[0];
    assert_string_equal(vertex->name, "vs");
    assert_int_equal(vertex->stage, VULKAN_VERTEX);
    assert_int_equal(r->entry_points[1]->stage, VULKAN_FRAGMENT);
    assert_int_equal(vertex->inputs[0]->built_in, SPK_ABSENT);
    assert_int_equal(vertex->outputs[0]->location, SPK_ABSENT);

    const spk_resource *scene = vertex->descriptors[0]->resource;
    assert_ptr_equal(scene, r->descriptors[0]);
    assert_string_equal(scene->name, "scene");
    assert_int_equal(scene->kind, VULKAN_UNIFORM_BUFFER);
    assert_ptr_equal(scene->type->structure, r->structs[0]);
    const spk_member *tints = scene->type->structure->members[0];
    assert_string_equal(tints->name, "tints");
    assert_int_equal(tints->type->kind, SPK_TYPE_FLOAT);
    assert_int_equal(tints->type->width, 32);
    assert_int_equal(tints->type->dimensions[0]->stride, 16);
    spk_reflection_destroy(r);
}

TEST(a_report_outlives_its_context_and_its_input)
{
    spk_context *context = spk_context_create(NULL);
    char name[] = "both";
    spk_buffer output;
    spk_pipeline_report *report;
    assert_int_equal(spk_pipeline_with_report(context, &(spk_input){SHADERS, strlen(SHADERS), name},
                                              1, NULL, &output, &report),
                     SPK_OK);
    spk_buffer_free(context, &output);
    spk_context_destroy(context);
    name[0] = '?';

    assert_int_equal(report->stage_count, 2);
    assert_string_equal(report->stages[0]->input_name, "both");
    assert_int_equal(report->stages[0]->removed_attributes[0], 3);
    assert_int_equal(report->set_layout_count, 1);
    assert_int_equal(report->set_layouts[0]->binding_count, 1);
    const spk_binding *scene = report->set_layouts[0]->bindings[0];
    assert_string_equal(scene->name, "scene");
    assert_int_equal(scene->stages, VULKAN_VERTEX | VULKAN_FRAGMENT);
    assert_int_equal(report->stages[0]->bindings[0]->stages, VULKAN_VERTEX);
    assert_int_equal(report->push_range_count, 0);
    spk_pipeline_report_destroy(report);
}

TEST(a_failure_leaves_nothing)
{
    spk_context *context = spk_context_create(NULL);
    spk_input input = {"OpWrong", 7, NULL};
    spk_reflection *reflection = &(spk_reflection){0};
    spk_pipeline_report *report = &(spk_pipeline_report){0};
    spk_buffer output;
    assert_int_equal(spk_reflection_create(context, &input, &reflection), SPK_INVALID_INPUT);
    assert_null(reflection);
    assert_int_equal(spk_reflection_create(context, &input, NULL), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_pipeline_with_report(context, &input, 1, NULL, &output, &report),
                     SPK_INVALID_INPUT);
    assert_null(report);
    spk_reflection_destroy(NULL);
    spk_pipeline_report_destroy(NULL);
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reflection_outlives_its_context),
        cmocka_unit_test(a_report_outlives_its_context_and_its_input),
        cmocka_unit_test(a_failure_leaves_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
