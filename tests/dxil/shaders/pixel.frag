#version 450
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler filtering;
layout(location = 0) in vec4 color;
layout(location = 1) flat in uint choice;
layout(location = 0) out vec4 snapped;
layout(location = 1) out vec4 gathered;
layout(location = 2) out vec4 moved;

#define BOTH sampler2D(image, filtering)

void main()
{
    vec2 uv = (floor(gl_FragCoord.xy) + 0.37) / 16;
    snapped = interpolateAtOffset(color, vec2(-4, 3) / 16);
    gathered = vec4(textureGatherOffset(BOTH, uv, ivec2(0, 1), 2).x,
                    textureGatherOffset(BOTH, uv, ivec2(2, 0), 2).y,
                    textureGatherOffset(BOTH, uv, ivec2(-1, -1), 2).z,
                    textureGatherOffset(BOTH, uv, ivec2(3, -2), 2).w);
    moved = choice % 2 == 0 ? textureLodOffset(BOTH, uv, 0, ivec2(0, -1))
                            : textureLodOffset(BOTH, uv, 0, ivec2(1, -1));
}
