"""One rule of the linker a test, on modules small enough to read."""

import harness
from link import linking
from link.linking import action, assembly, glsl, library, linkage, program

ONCE = 'OpExtension "SPV_KHR_linkonce_odr"'


def variable(storage, type_name, *, declare=""):
    return f"{declare}\n%p = OpTypePointer {storage} %{type_name}\n%v = OpVariable %p {storage}\n"


def binding(number):
    return f"OpDecorate %v DescriptorSet 0\nOpDecorate %v Binding {number}\n"


def reader(make, head, storage, type_name, declare="", **options):
    """A program or library that loads the variable %v."""
    if make is program:
        options["interface"] = "%v"
    declarations = variable(storage, type_name, declare=declare)
    return make(head, declarations, f"%x = OpLoad %{type_name} %v Volatile", **options)


def block(make, storage, head="", members="%float", place=""):
    head += "\nOpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n" + place
    return reader(make, head, storage, "block", f"%block = OpTypeStruct {members}")


def old(text, version="1.0"):
    return harness.assemble(text, env=f"spv{version}")


def kernel(head, code, declarations=""):
    return f"""OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpCapability Int64
        OpMemoryModel Physical64 OpenCL\n{head}
        OpDecorate %id BuiltIn GlobalInvocationId
        OpDecorate %id LinkageAttributes "__spirv_BuiltInGlobalInvocationId" Import
        %void = OpTypeVoid\n%float = OpTypeFloat 32\n%ulong = OpTypeInt 64 0
        %ids = OpTypeVector %ulong 3\n%input = OpTypePointer Input %ids
        %id = OpVariable %input Input\n{declarations}\n{code}"""


class Symbols(linking.TestCase):
    def test_a_variable_is_imported(self):
        main = reader(program, linkage("v", "Import"), "Private", "float")
        values = library(linkage("v", "Export"), variable("Private", "float").rstrip() + " %one")
        self.assertRegex(self.linked_text([main, values]), r"OpVariable \S+ Private %float_1")

    def test_one_copy_of_link_once_stays_and_an_export_beats_it(self):
        def copy(kind, body=""):
            return assembly(linkage("work", kind), "", action("work", body), needs=ONCE)

        text = self.linked_text([copy("LinkOnceODR"), program(), copy("LinkOnceODR")])
        self.assertEqual(text.count("OpFunctionEnd"), 2)
        self.assertNotIn("linkonce", text)
        strong = copy("Export", "OpKill\n%after = OpLabel")
        self.assertIn("OpKill", self.linked_text([copy("LinkOnceODR"), program(), strong]))

    def test_overloads_with_one_name_are_told_apart(self):
        source = """layout(location = 0) out vec4 o;
            int blend(int a, int b) { return 0; } vec4 blend(vec4 a, vec4 b) { return a; }
            void main() { o = blend(o, o) + blend(1, 2); }"""
        parts = [glsl(source), linking.HLSL / "offline_overloads.ref.spv"]
        text = self.linked_text(parts, "--override", "blend")
        self.assertIn("OpShiftRightArithmetic", text)
        self.assertIn("0.75", text)

    def test_an_import_that_nothing_calls_needs_no_definition(self):
        unused = assembly(
            linkage("f", "Export") + linkage("missing", "Import"),
            "",
            action("missing", None) + action("f", "%c = OpFunctionCall %void %missing"),
        )
        self.assertNotIn("Linkage", self.linked_text([program(), library(), unused]))

    def test_a_partial_link_that_is_complete_is_finished(self):
        text = self.linked_text([program(), library()], "--allow-partial-linkage", "--verify-ids")
        self.assertNotIn("Linkage", text)

    def test_structs_with_other_layouts_are_copied(self):
        def side(head, kind, code):
            types = """%s = OpTypeStruct %float\n%p = OpTypePointer Function %s
                %signature = OpTypeFunction %s %p"""
            function = f"%f = OpFunction %s None %signature\n%a = OpFunctionParameter %p\n{code}"
            return assembly(head + linkage("f", kind), types, function)

        caller = side(
            linkage("g", "Export"),
            "Import",
            "OpFunctionEnd\n"
            + action("g", "%v = OpVariable %p Function\n%r = OpFunctionCall %s %f %v"),
        )
        callee = side(
            "OpMemberDecorate %s 0 Offset 4\n",
            "Export",
            "%l = OpLabel\n%x = OpLoad %s %a\nOpReturnValue %x\nOpFunctionEnd",
        )
        for version in ["1.0", "1.4"]:
            parts = [old(caller, version), old(callee, version)]
            text = self.linked_text(parts, "--create-library", env=f"spv{version}")
            self.assertRegex(text, r"(?s)OpStore.*OpFunctionCall.*OpStore")

    def test_recursive_types_match(self):
        node = """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Node;
            layout(buffer_reference, std430) buffer Node { Node next; float value; };
            layout(push_constant) uniform Root { Node head; };"""
        main = """layout(location = 0) out float o; float second(Node n) { return 0.0; }
            void main() { o = second(head); }"""
        second = "float second(const in Node n) { return n.next.value + head.value; }"
        parts = [glsl(node + main), glsl(node + second, "--no-link")]
        text = self.linked_text(parts, "--override", "second")
        self.assertEqual(text.count("OpTypeForwardPointer"), 1)

    def test_an_import_keeps_the_decorations_of_its_parameters(self):
        main = glsl(
            """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer R { float x; };
            layout(push_constant) uniform P { R p; };
            void f(const in R r) {} void main() { f(p); }"""
        )
        self.assertIn("Aliased\n", harness.disassemble(self.lib(main, "--import", "f")))

    def test_types_that_name_a_pointer_ahead_merge(self):
        ahead = """OpTypeForwardPointer %p PhysicalStorageBuffer\n%takes = OpTypeFunction %void %p
            %s = OpTypeStruct %float\n%p = OpTypePointer PhysicalStorageBuffer %s"""
        needs = "OpCapability PhysicalStorageBufferAddresses"
        parts = [
            assembly(
                f"OpMemberDecorate %s 0 Offset 0\nOpDecorate %a Aliased\n{linkage(name, 'Export')}",
                ahead,
                f"""%{name} = OpFunction %void None %takes\n%a = OpFunctionParameter %p
                %l = OpLabel\nOpReturn\nOpFunctionEnd""",
                needs=needs,
                model="PhysicalStorageBuffer64 GLSL450",
            )
            for name in "fg"
        ]
        text = self.linked_text(parts, "--create-library", env="spv1.6")
        self.assertEqual(text.count("OpTypeFunction"), 1)

    def test_kernels(self):
        def side(head, pointee, kind, code):
            types = f"%p = OpTypePointer CrossWorkgroup %{pointee}\n%fn = OpTypeFunction %void %p"
            function = f"%f = OpFunction %void None %fn\n%a = OpFunctionParameter %p\n{code}"
            return old(kernel(head + linkage("f", kind), function, types))

        end = "%x = OpLoad %ids %id Volatile\nOpReturn\nOpFunctionEnd"
        main = side(
            'OpEntryPoint Kernel %k "k" %id\n',
            "float",
            "Import",
            "OpFunctionEnd\n%k = OpFunction %void None %fn\n%b = OpFunctionParameter %p\n"
            f"%l = OpLabel\n%c = OpFunctionCall %void %f %b\n{end}",
        )
        same, other = (
            side("", name, "Export", f"%l = OpLabel\n{end}") for name in ["float", "ulong"]
        )
        text = self.linked_text([main, same], env="opencl1.2")
        self.assertEqual(text.count("LinkageAttributes"), 1)
        self.assert_link_fails([main, other], "type mismatch: 'f'", "CrossWorkgroup uint64_t&")
        text = self.linked_text([main, other], "--allow-pointer-mismatch", env="opencl1.2")
        self.assertIn("OpBitcast", text)


class Interfaces(linking.TestCase):
    def test_a_built_in_may_differ_in_signedness(self):
        head = "OpDecorate %v BuiltIn SampleMask"
        declare = "%n = OpConstant %uint 1\n%mask = OpTypeArray %{} %n"
        main = reader(program, head, "Input", "mask", declare.format("int"))
        body = """%all = OpLoad %mask %v Volatile\n%e = OpAccessChain %element %v %zero
            %first = OpLoad %uint %e Volatile\n%sum = OpIAdd %uint %first %first"""
        types = variable("Input", "mask", declare=declare.format("uint"))
        other = library(head, types + "%element = OpTypePointer Input %uint", body)
        self.assertEqual(self.linked_text([main, other]).count("BuiltIn SampleMask"), 1)

    def test_a_copy_from_a_built_in_of_other_signedness_is_converted(self):
        head = "OpDecorate %v BuiltIn SampleMask"
        declare = "%n = OpConstant %uint 1\n%mask = OpTypeArray %{} %n"
        main = reader(program, head, "Input", "mask", declare.format("int"))
        types = variable("Input", "mask", declare=declare.format("uint"))
        types += "%private = OpTypePointer Private %mask\n%copy = OpVariable %private Private"
        text = self.linked_text([main, library(head, types, "OpCopyMemory %copy %v")])
        self.assertIn("OpBitcast %uint", text)
        self.assertNotIn("OpCopyMemory", text)

    def test_the_longer_clip_distance_stays(self):
        main = glsl("void clip() {} void main() { gl_Position = vec4(1); clip(); }", stage="vert")
        clip = glsl(
            "void clip() { gl_ClipDistance[2] = 1.0; } void main() { clip(); }", stage="vert"
        )
        parts = [main, self.lib(clip, "--export", "clip", "--drop-entry-points")]
        text = self.linked_text(parts, "--override", "clip")
        self.assertEqual(text.count("BuiltIn Position"), 1)
        self.assertIn("OpTypeArray %float %uint_3", text)

    def test_stages_keep_their_own_locations(self):
        stages = [harness.shaders(f"pbr.{stage}")[0] for stage in ["vert", "frag"]]
        text = self.linked_text(stages, "--rename-entry", "b.spv:main=pixel")
        self.assertRegex(text, r'OpEntryPoint Vertex \S+ "main"')
        self.assertRegex(text, r'OpEntryPoint Fragment \S+ "pixel"')
        expected = sum(harness.disassemble(stage).count("Location") for stage in stages)
        self.assertEqual(text.count("Location"), expected)

    def test_a_new_name_reaches_the_reflection_of_clspv(self):
        head = """OpEntryPoint GLCompute %main "old"\nOpExecutionMode %main LocalSize 1 1 1
            %name = OpString "old" """
        code = action("main") + "%kernel = OpExtInst %void %set Kernel %main %name"
        needs = '%set = OpExtInstImport "NonSemantic.ClspvReflection.1"'
        text = self.linked_text([assembly(head, "", code, needs=needs)], "--rename-entry=old=new")
        self.assertIn('OpString "new"', text)

    def test_qualifiers_of_a_merged_buffer_hold_for_both(self):
        qualifiers = 'OpName %block "{}"\nOpMemberDecorate %block 0 {}'
        main = block(
            program, "StorageBuffer", qualifiers.format("A", "NonWritable"), place=binding(0)
        )
        other = block(
            library, "StorageBuffer", qualifiers.format("B", "Coherent"), place=binding(0)
        )
        text = self.linked_text([other, main])
        self.assertEqual(text.count("Binding"), 1)
        self.assertIn("OpMemberDecorate %A 0 Coherent", text)
        self.assertNotIn("NonWritable", text)

    def test_blocks_of_one_shape_keep_their_names(self):
        main = block(program, "Uniform", 'OpName %block "A"', place=binding(0))
        other = block(library, "Uniform", 'OpName %block "B"', place=binding(1))
        self.assertEqual(self.linked_text([main, other]).count("OpTypeStruct"), 2)

    def test_images_of_glsl_and_hlsl_merge(self):
        parts = [
            reader(make, binding(0), "UniformConstant", "image", f"%image = OpTypeImage {image}")
            for make, image in [
                (program, "%float 2D 0 0 0 1 Unknown"),
                (library, "%float 2D 2 0 0 1 Unknown"),
            ]
        ]
        self.assertEqual(self.linked_text(parts).count("Binding"), 1)

    def test_a_workgroup_size_stays_with_its_entry_point(self):
        def compute(size):
            return glsl(f"layout({size}) in; void main() {{}}", stage="comp", env="vulkan1.1")

        parts = [compute("local_size_x = 4"), compute("local_size_x = 8, local_size_y_id = 1")]
        self.assert_link_fails(parts[:1] * 2, "duplicate GLCompute entry point 'main', also in a.")
        text = self.linked_text(parts, "--rename-entry", "a.spv:main=first")
        self.assertIn("LocalSize 4 1 1", text)
        self.assertIn("LocalSizeId %uint_8", text)
        self.assertNotIn("BuiltIn WorkgroupSize", text)

        # Vulkan 1.1 has no LocalSizeId, and does without it where the sizes agree.
        flags = ["--rename-entry", "a.spv:main=first"]
        self.assert_link_fails(parts, "--target-env vulkan1.3 or later", flags=flags)
        text = self.linked_text([parts[1], parts[1]], *flags, env="vulkan1.1")
        self.assertEqual(text.count("BuiltIn WorkgroupSize"), 1)

    def test_arrays_that_glslang_leaves_unsized_get_their_length(self):
        main = glsl("void clip() {} void main() { gl_Position = vec4(1); clip(); }", stage="vert")
        clip = glsl("void clip() { gl_ClipDistance[2] = 1.0; }", "--no-link", stage="vert")
        text = self.linked_text([main, clip], "--override", "clip", env="vulkan1.0")
        self.assertEqual(text.count("BuiltIn Position"), 1)
        self.assertIn("OpTypeArray %float %uint_3", text)
        self.assertNotRegex(text, "Runtime|descriptor_indexing")

    def test_a_built_in_gets_what_its_stage_and_version_require(self):
        needs = "OpCapability GroupNonUniform"
        lane = reader(library, "OpDecorate %v BuiltIn SubgroupSize", "Input", "uint", needs=needs)
        self.assertIn("Flat", self.linked_text([program(), lane]))
        helper = glsl("void work() { if (gl_HelperInvocation) discard; }", "--no-link")
        self.assertIn("Volatile", self.linked_text([program(), helper]))

    def test_a_built_in_of_another_stage_is_refused_without_a_target(self):
        main = glsl("void work() {} void main() { work(); }")
        other = "layout(location = 0) out int o; void work() { o = gl_VertexIndex; }"
        parts = [main, glsl(other, "--no-link", stage="vert")]
        self.assert_link_fails(parts, "VertexIndex", "vulkan1.0", flags=["--override", "work"])


class Models(linking.TestCase):
    def test_buffer_blocks_and_texel_buffers_are_upgraded(self):
        source = """layout(binding = 0) buffer B { uint n; float data[]; } buffers[2];
            layout(binding = 1) uniform samplerBuffer texels;
            void work() {
                buffers[1].data[atomicAdd(buffers[0].n, 1)] =
                    texelFetch(texels, buffers[0].data.length()).x;
            }"""
        text = self.linked_text([program(), glsl(source, "--no-link")], "--use-highest-version")
        self.assertIn("Version: 1.6", text)
        self.assertRegex(text, r"OpEntryPoint.*%buffers")

    def test_a_branch_with_equal_targets_is_upgraded(self):
        body = """OpSelectionMerge %end None\nOpBranchConditional %unknown %both %both
            %both = OpLabel\n%x = OpPhi %float %one %work_entry\nOpStore %v %x\nOpBranch %end
            %end = OpLabel"""
        types = variable("Output", "float") + "%unknown = OpSpecConstantTrue %bool"
        branching = old(library("OpDecorate %v Location 0", types, body))
        self.assertIn("OpStore", self.linked_text([program(), branching]))

    def test_locals_lose_their_layout(self):
        head = """OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0
            OpDecorate %pair ArrayStride 4\n"""
        types = """%two = OpConstant %uint 2\n%pair = OpTypeArray %float %two
            %ones = OpConstantComposite %pair %one %one\n%block = OpTypeStruct %pair
            %start = OpConstantComposite %block %ones\n%local = OpTypePointer Function %block
            %part = OpTypePointer Function %pair\n%stored = OpTypePointer StorageBuffer %pair"""
        body = """%copy = OpVariable %local Function %start\n%a = OpAccessChain %part %copy %zero
            %b = OpAccessChain %stored %v %zero\n%x = OpLoad %pair %a\nOpCopyMemory %a %b
            OpStore %b %x\n%y = OpLoad %block %copy\nOpStore %v %y"""
        types = variable("StorageBuffer", "block", declare=types)
        copier = old(library(head + binding(0), types, body), "1.3")
        self.assertEqual(self.linked_text([program(), copier]).count("OpCopyLogical"), 3)

    def test_addressing_widens(self):
        wide = library(
            needs="OpCapability PhysicalStorageBufferAddresses",
            model="PhysicalStorageBuffer64 GLSL450",
        )
        self.assertIn("PhysicalStorageBuffer64 GLSL450", self.linked_text([program(), wide]))
        both = library(
            needs="OpCapability PhysicalStorageBufferAddresses\nOpCapability VulkanMemoryModel",
            model="PhysicalStorageBuffer64 Vulkan",
        )
        self.assertIn("PhysicalStorageBuffer64 Vulkan", self.linked_text([program(), both]))

    def test_the_vulkan_memory_model_takes_code_that_does_not_synchronize(self):
        main = program(needs="OpCapability VulkanMemoryModel", model="Logical Vulkan")
        self.assertIn("Logical Vulkan", self.linked_text([library(), main]))

    def test_code_that_synchronizes_is_upgraded_to_the_vulkan_memory_model(self):
        main = program(needs="OpCapability VulkanMemoryModel", model="Logical Vulkan")
        constants = "%device = OpConstant %uint 1\n%buffers = OpConstant %uint 72"
        fenced = library(declarations=constants, body="OpMemoryBarrier %device %buffers")
        self.assertIn("OpMemoryBarrier %uint_5 %uint_72", self.linked_text([fenced, main]))

    def test_a_kernel_does_not_link_with_a_shader(self):
        self.assert_link_fails([program(), kernel("", "")], "memory model OpenCL", "Physical64")


class Errors(linking.TestCase):
    def test_all_come_in_one_run(self):
        main = glsl(
            """layout(location = 0) in vec2 uv; layout(location = 0) out float o;
            layout(binding = 0) uniform U { float u; };
            layout(push_constant) uniform P { float p; };
            layout(constant_id = 4) const int N = 1;
            float tnit() { return 0.0; } float fog(float d) { return d; }
            float all() { return 0.0; } float helper() { return tnit(); }
            void main() { o = helper() + fog(uv.x) + all() + u + p + N; }""",
            "-g",
        )
        first = glsl(
            """layout(location = 0) in vec3 normal; layout(binding = 0) uniform sampler2D s;
            layout(push_constant) uniform Q { vec2 q; };
            layout(constant_id = 4) const float SCALE = 0.5;
            float tint() { return 1.0; } float fog(int d) { return 1.0; }
            float all() { return texture(s, q).x + normal.x + SCALE; }""",
            "--no-link",
        )
        second = glsl("float tint() { return 2.0; }", "--no-link")
        main = self.lib(main, "--import", "tnit", "--import", "fog", "--import", "all")
        self.assert_link_fails(
            [main, first, second],
            "a.spv: error: undefined symbol 'tnit', imported as float tnit(); did you mean 'tint'?",
            "a.spv: note: used by 'helper', at shader.frag:7",
            "c.spv: error: duplicate symbol 'tint': b.spv exports it too",
            "type mismatch: 'fog'",
            "a.spv: note: declared here as float fog(float&)",
            "b.spv: note: declared here as float fog(int&)",
            "binding clash: set 0, binding 0",
            "location clash: input location 0",
            "push constant clash",
            "specialization id clash: id 4",
            "float SCALE = 0.5",
        )

    def test_locations_clash_where_they_overlap(self):
        matrix = "%matrix = OpTypeMatrix %vec4 4"
        main = reader(program, "OpDecorate %v Location 0", "Input", "matrix", matrix)
        inside, beyond = (
            reader(library, f"OpDecorate %v Location {n}", "Input", "vec4") for n in [3, 4]
        )
        self.assert_link_fails([main, inside], "input location 3")
        self.link([main, beyond])

    def test_interpolation_must_agree(self):
        head = "OpDecorate %v Location 0\n"
        main = reader(program, head, "Input", "vec4")
        flat = reader(library, head + "OpDecorate %v Flat", "Input", "vec4")
        self.assert_link_fails([main, flat], "location clash", "other decorations")

    def test_a_library_must_be_asked_for(self):
        self.assert_link_fails([library()], "--create-library")

    def test_a_library_may_not_leave_imports_unless_asked(self):
        self.assert_link_fails([program()], "undefined symbol", flags=["--create-library"])

    def test_options_that_match_nothing(self):
        flags = ["--override", "wrok", "--rename-entry", "mian=x"]
        expected = ["no input exports it; did you mean 'work'?", "entry point 'mian'"]
        self.assert_link_fails([program(), library()], *expected, flags=flags)

    def test_a_forgotten_override(self):
        main = glsl(
            "layout(location = 0) out float o; float f(float x) { return x; }"
            "float g() { return 0.0; } void main() { o = f(g()); }"
        )
        f, g, overload, unrelated = (
            glsl(f"float {head} {{ return 2.0; }}", "--no-link")
            for head in ["f(const in float x)", "g()", "f(int x)", "h()"]
        )
        self.assert_link_fails([f, main], "a.spv: error: nothing of this library", "--override f")
        self.assert_link_fails([main, f, g], "c.spv: error", flags=["--override", "f"])
        self.link([main, overload, unrelated])
        self.link([main, f], "--create-library", env="spv1.0")
        both = self.link([f, g], "--create-library", env="spv1.0")
        self.link([main, both], "--override", "f")  # the program may keep a function of its own

    def test_an_override_needs_a_stub_or_an_import(self):
        main = glsl("void work() {} void main() { work(); }")
        inlined = self.spvkit("opt", "-O", "-", "-o", "-", stdin=main).stdout
        flags = ["--override", "work"]
        self.assert_link_fails([inlined, library()], "was the stub inlined", flags=flags)
        self.link([program(), library()], *flags)

    def test_each_bad_input_is_named_and_the_old_output_stays(self):
        self.write("out.spv", b"old")
        messages = self.run_link([b"\0\0\0\0", program(), b""], status=1).stderr
        self.assertRegex(messages, r"a.spv: error.*\nc.spv: error")
        self.assertEqual((self.folder / "out.spv").read_bytes(), b"old")
