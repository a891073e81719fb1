#version 460
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_gcn_shader : require
// RUN: --amd-ext-to-khr
// CHECK-NOT: SPV_AMD
// REFERENCE: layout(binding = 0) buffer Data { ivec3 i; uvec3 u; vec4 faces, a, b; };
// REFERENCE: void main() {
// REFERENCE:     i = ivec3(min(i.x, min(i.y, i.z)), max(i.x, max(i.y, i.z)),
// REFERENCE:               max(min(i.x, i.y), min(max(i.x, i.y), i.z)));
// REFERENCE:     u.x = max(min(u.x, u.y), min(max(u.x, u.y), u.z));
// REFERENCE:     faces = vec4(0, 3, 5, 4);
// REFERENCE:     a = vec4(0.25, 0.375, 0.625, 0.25);
// REFERENCE:     b = vec4(0.375, 0.25, 0.75, 0.375);
// REFERENCE: }
layout(binding = 0) buffer Data { ivec3 i; uvec3 u; vec4 faces, a, b; };
void main() {
    i = ivec3(min3(i.x, i.y, i.z), max3(i.x, i.y, i.z), mid3(i.x, i.y, i.z));
    u.x = mid3(u.x, u.y, u.z);
    vec3 x = vec3(4, 1, 2), y = vec3(1, -4, 2), z = vec3(1, 2, -4);
    faces = vec4(cubeFaceIndexAMD(x), cubeFaceIndexAMD(y), cubeFaceIndexAMD(z),
                 cubeFaceIndexAMD(vec3(1)));
    a = vec4(cubeFaceCoordAMD(x), cubeFaceCoordAMD(y));
    b = vec4(cubeFaceCoordAMD(z), cubeFaceCoordAMD(vec3(-4, 1, 2)));
}
