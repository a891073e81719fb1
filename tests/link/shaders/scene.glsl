// What the program and its libraries all declare.
struct Light { vec3 direction; float power; };

layout(set = 0, binding = 0) uniform Scene { vec4 ambient; Light lights[2]; } scene;
layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(set = 0, binding = 2) buffer Weights { float weights[]; };
layout(push_constant) uniform Frame { float time; } frame;
layout(constant_id = 0) const int TAPS = 3;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
