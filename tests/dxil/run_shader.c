/* Runs one shader on given bytes, for tests that know the values that it must give.
 *
 *     run_shader MODULE LAUNCH BINDING...
 *
 * LAUNCH is `dispatch`, for one workgroup, or `draw:VERTICES,INSTANCES,FIRST,FIRST_INSTANCE`, for a
 * vertex shader alone. A binding's number is its position. Its file is replaced by the result.
 *
 *     point, linear                            a sampler
 *     buffer=FILE, uniforms=FILE
 *     texture:WIDTH,HEIGHT,DEPTH,LEVELS=FILE   floats; a depth of 1 makes it 2D
 *     rgba8:WIDTH,HEIGHT,1,1=FILE              a storage image */
#include <stdio.h>
#include <stdlib.h>

#include "api/job.h"
#include "api/load.h"
#include "ir/ir.h"
#include "jobs/verify/vulkan/rig.h"

enum {
    MOST_BYTES = 1 << 22
};

typedef struct Run {
    Context *context;
    char **words;
    Workload workload;
    StringVec files; /* of each resource */
    uint8_t *bytes;
} Run;

static size_t read_file(Context *context, const char *path, uint8_t *bytes, size_t room)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(context, SPK_INVALID_ARGUMENT, "cannot open %s", path);
    size_t size = fread(bytes, 1, room, file);
    fclose(file);
    return size;
}

static void read_four_numbers(const char *word, uint32_t *const numbers[4])
{
    char *rest = strchr(word, ':');
    for (int i = 0; i < 4; i++)
        *numbers[i] = (uint32_t)strtoul(rest + 1, &rest, 10);
}

static VkDescriptorType describe_image(Resource *image, const char *word)
{
    bool is_storage = starts_with(word, "rgba8");
    ImageShape *shape = &image->shape;
    read_four_numbers(word,
                      (uint32_t *[]){&shape->width, &shape->height, &shape->depth, &shape->levels});
    shape->view_type = shape->depth > 1 ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D;
    shape->layers = shape->samples = 1;
    image->kind = RESOURCE_IMAGE;
    image->is_output = is_storage;
    image->format = format_of_image(is_storage ? ImageFormatRgba8 : ImageFormatR32f);
    image->usage = is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    image->aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static void add_binding(Run *run, const char *word)
{
    Arena *arena = &run->context->arena;
    Workload *workload = &run->workload;
    Binding binding = {.type = VK_DESCRIPTOR_TYPE_SAMPLER,
                       .stages = workload->stages,
                       .count = 1,
                       .sampler.is_nearest = starts_with(word, "point")};
    const char *equals = strchr(word, '=');
    if (equals) {
        Resource *resource = arena_zeroed(arena, Resource, 1);
        resource->index = workload->resources.count;
        resource->offset = workload->size;
        resource->size = (uint32_t)read_file(run->context, equals + 1, run->bytes + workload->size,
                                             MOST_BYTES - workload->size);
        workload->size += (resource->size / RESOURCE_ALIGNMENT + 1) * RESOURCE_ALIGNMENT;
        binding.type = starts_with(word, "buffer")     ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                       : starts_with(word, "uniforms") ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                       : describe_image(resource, word);
        vec_push(arena, &workload->resources, resource);
        vec_push(arena, &binding.resources, resource);
        vec_push(arena, &run->files, equals + 1);
    }
    vec_push(arena, &workload->bindings, binding);
}

static Workload describe_launch(const char *word)
{
    Workload workload = {.stages = VK_SHADER_STAGE_COMPUTE_BIT, .groups = {1, 1, 1}};
    if (!starts_with(word, "draw"))
        return workload;
    workload.stages = VK_SHADER_STAGE_VERTEX_BIT;
    workload.launch = LAUNCH_VERTICES;
    workload.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    workload.extent = workload.layers = workload.viewports = 1;
    read_four_numbers(word, (uint32_t *[]){&workload.vertex_count, &workload.instance_count,
                                           &workload.first_vertex, &workload.first_instance});
    return workload;
}

static Device *open_device(const Module *m)
{
    Device *device = device_open(m->context, NULL);
    const FeatureSet *offered = &device->physical->offered;
    FeatureSet wanted = {0};
    features_take(offered, "vertexPipelineStoresAndAtomics", &wanted);
    features_take(offered, "robustBufferAccess", &wanted);
    features_take(offered, "maintenance8", &wanted);
    ir_foreach(m, SECTION_CAPABILITIES, id)
        if (!features_take_capability(offered, ir_arg(m, id, 0), &wanted))
            physical_refuse(device->physical, "the shader", "the capability %s",
                            grammar_enumerant_name(OPERAND_CAPABILITY, ir_arg(m, id, 0)));
    device_enable(device, &wanted, NULL);
    return device;
}

static void run_shader(Context *context, void *argument)
{
    Run run = {context, argument, .bytes = arena_zeroed(&context->arena, uint8_t, MOST_BYTES)};
    spk_input input = {run.bytes, read_file(context, run.words[0], run.bytes, MOST_BYTES), NULL};
    Module *m = load_module_at(context, &input, VALIDATE_ESSENTIALS);
    run.workload = describe_launch(run.words[1]);
    Program program = {.stages = {{.stage = (VkShaderStageFlagBits)run.workload.stages,
                                   .code = binary_write(m),
                                   .entry_name = "main"}},
                       .stage_count = 1};
    run.bytes = arena_zeroed(&context->arena, uint8_t, MOST_BYTES);
    for (char **word = run.words + 2; *word; word++)
        add_binding(&run, *word);

    Rig *rig = rig_create(open_device(m), &run.workload);
    VkPipeline pipeline = rig_compile(rig, &program);
    rig_allocate(rig);
    rig_run(rig, pipeline, run.bytes, run.bytes);
    vec_foreach(Resource *const, resource, &run.workload.resources) {
        FILE *file = fopen(run.files.data[(*resource)->index], "wb");
        if (!file || !fwrite(run.bytes + (*resource)->offset, (*resource)->size, 1, file) ||
            fclose(file))
            fail(context, SPK_INVALID_ARGUMENT, "cannot write a result");
    }
}

static void print(void *user, const spk_diagnostic *diagnostic)
{
    fprintf(user, "%s\n", diagnostic->message);
}

int main(int count, char **words)
{
    spk_context *context = spk_context_create(NULL);
    spk_set_diagnostic_callback(context, print, stderr);
    /* A driver's threads outlive the job, so nothing is torn down. */
    _Exit(count < 3 || job_run(context, run_shader, words + 1, NULL) != SPK_OK);
}
