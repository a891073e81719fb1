// dxc: -T lib_6_8 -fspv-target-env=vulkan1.3
// A local variable holds the records, with their layout.
struct Work { uint size; };

[Shader("node")]
[NodeLaunch("thread")]
void producer([MaxRecords(1)] NodeOutput<Work> consumer) {
    ThreadNodeOutputRecords<Work> work = consumer.GetThreadNodeOutputRecords(1);
    work.OutputComplete();
}
