#!/usr/bin/env python3
"""Prints a fragment ubershader in GLSL: material layers and lights, each behind a switch.

Usage: ubershader.py [LAYERS] | glslang -V --stdin -S frag -o ubershader.spv
"""

import random
import sys

SWITCHES = 256

PRELUDE = """\
#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Scene { vec4 camera; vec4 values[256]; } scene;
layout(binding = 1) uniform sampler2D maps[8];

struct Surface { vec3 albedo; vec3 normal; float roughness; vec3 light; };

float distribution(float cosine, float roughness)
{
    float squared = roughness * roughness;
    float d = cosine * cosine * (squared - 1.0) + 1.0;
    return squared / max(3.14159 * d * d, 0.001);
}

vec3 shade(Surface s, vec3 direction, vec3 radiance)
{
    float facing = dot(s.normal, direction);
    if (facing <= 0.0)
        return vec3(0.0);
    vec3 between = normalize(direction + normalize(scene.camera.xyz - position));
    return (s.albedo + distribution(dot(s.normal, between), s.roughness)) * radiance * facing;
}
"""

LAYER = """
void layer{n}(inout Surface s)
{{
    vec4 settings = scene.values[{a}];
    vec2 at = uv * settings.xy + {x:.3f};
    if (switch{b} != 0)
        at += normalize(position).xy * texture(maps[{m}], at).a * settings.z;
    vec4 texel = texture(maps[{m}], at);
    if (switch{c} != 0) {{
        for (int tap = 1; tap < int(settings.w); tap++)
            texel += textureLod(maps[{m}], at + float(tap) * settings.zw, {y:.3f});
        texel /= max(settings.w, 1.0);
    }}
    s.albedo = switch{d} != 0 ? s.albedo * texel.rgb : mix(s.albedo, texel.rgb, texel.a * {x:.3f});
    s.normal = normalize(s.normal + (texel.xyz * 2.0 - 1.0) * {y:.3f});
    s.roughness = clamp(s.roughness + texel.g * settings.z, 0.05, 1.0);
    vec3 offset = scene.values[{e}].xyz - position;
    float falloff = switch{e} != 0 ? 1.0 / (1.0 + dot(offset, offset)) : {x:.3f};
    s.light += shade(s, normalize(offset), scene.values[{d}].rgb * falloff);
}}
"""


def ubershader(layers: int) -> str:
    choose = random.Random(1)
    text = PRELUDE
    for n in range(SWITCHES):
        text += f"layout(constant_id = {n}) const int switch{n} = 1;\n"
    for n in range(layers):
        numbers = {name: choose.randrange(SWITCHES) for name in "abcde"}
        text += LAYER.format(n=n, m=n % 8, x=choose.random(), y=choose.random(), **numbers)
    text += "\nvoid main()\n{\n    Surface s = Surface(vec3(1.0), normal, 0.5, vec3(0.0));\n"
    for n in range(layers):
        text += f"    if (switch{n % SWITCHES} != 0)\n        layer{n}(s);\n"
    return text + "    color = vec4(s.light, 1.0);\n}\n"


if __name__ == "__main__":
    print(ubershader(int(sys.argv[1]) if len(sys.argv) > 1 else 160), end="")
