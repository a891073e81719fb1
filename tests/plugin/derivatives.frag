#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_vote : require
// Each case is compiled on its own, with CASE set. The lines that must get a warning say "warns".

layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { int mode; float limit; float weights[8]; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 2) in Surface { float height; flat int layer; };
layout(location = 0) out vec4 color;

#if CASE == 0
void main() {
    color = texture(image, uv);
    if (uv.x > limit)
        color += texture(image, uv * 2.0); // warns
    else
        color.x += dFdx(uv.y); // warns
    color.y += fwidth(uv.x);
}
#elif CASE == 1
void main() {
    if (mode == 1 && weights[mode] > limit)
        color = texture(image, uv);
    if (material == 2 || layer > 0)
        color += texture(image, uv * 2.0);
    if (gl_FrontFacing)
        color += texture(image, uv * 3.0);
    if (subgroupAny(uv.x > 0.0))
        color += texture(image, uv * 4.0);
    if (height > 0.0)
        color += texture(image, uv * 5.0); // warns
}
#elif CASE == 2
void main() {
    if (uv.x > limit)
        color = textureLod(image, uv, 0.0) + textureGather(image, uv) + texelFetch(image, ivec2(0), 0);
    if (gl_FragCoord.x > 8.0)
        color.xy += textureQueryLod(image, uv); // warns
    switch (int(uv.y)) {
    case 0: color += texture(image, uv); break; // warns
    default: break;
    }
    color += texture(image, color.xy);
}
#elif CASE == 3
void main() {
    for (int i = 0; i < mode; i++) {
        color += texture(image, uv * weights[i]);
        if (uv.x > weights[i])
            continue;
        color += texture(image, uv + weights[i]); // warns
    }
    int steps = 0;
    for (; steps < 8; steps++) {
        if (texture(image, uv * float(steps)).a < limit) // warns
            break;
    }
    color += texture(image, uv);
    if (steps > 3)
        color += texture(image, uv * 2.0); // warns
}
#elif CASE == 4
void main() {
    if (uv.y > limit)
        demote;
    if (mode == 3)
        discard;
    color = texture(image, uv);
    if (color.a < limit)
        discard;
    color += texture(image, uv * 2.0); // warns
}
#elif CASE == 5
void main() {
    int level = 0;
    if (uv.x > limit)
        level = 1;
    if (level == 1)
        color = texture(image, uv); // warns
    if (uv.y > limit)
        return;
    color += texture(image, uv * 2.0); // warns
}
#elif CASE == 6
vec4 tap(const bool wanted) { return wanted ? texture(image, uv) : vec4(0.0); }
vec4 guarded_tap() { return texture(image, uv * 2.0); } // warns
vec4 varying_tap(const bool wanted) { return wanted ? texture(image, uv * 3.0) : vec4(0.0); } // warns
bool is_on(const int bit) { return (mode & bit) != 0; }
float shade(const float x) {
    if (x < 0.0)
        return 0.0;
    return x;
}
void main() {
    color = tap(mode > 0) + tap(is_on(2)) + varying_tap(uv.x > 0.0);
    color.x += shade(uv.x);
    color += texture(image, uv * 4.0);
    if (shade(uv.y) > limit)
        color += guarded_tap();
}
#elif CASE == 7
void clip(const float x) {
    if (x < 0.0)
        discard;
}
void clip_varying(const float x) { clip(x); }
void skip(const float x) {
    if (x < 0.0)
        discard;
}
void main() {
    skip(limit);
    color = texture(image, uv);
    clip_varying(color.a);
    color += texture(image, uv * 2.0); // warns
    if (mode > 0)
        color += texture(image, uv * 3.0); // warns
}
#endif
