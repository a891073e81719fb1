#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Steps particles under attractors and flocking, bounces them off planes and respawns the dead.
#include "common.glsl"

layout(local_size_x = 64) in;

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
    uint color;
};

layout(set = 0, binding = 0, std430) buffer Particles { Particle particles[]; };
layout(set = 0, binding = 1, std430) buffer Statistics {
    uint respawned;
    uint bounces;
    uint fastest;
} statistics;
layout(set = 0, binding = 2) uniform World {
    vec4 attractors[3];
    vec4 planes[4];
    vec3 emitter;
    float time_step;
    uint frame;
} world;

shared vec3 neighbour_velocity[gl_WorkGroupSize.x];

Particle spawn(uint index)
{
    uint seed = hash(index) ^ world.frame;
    Particle p;
    p.position = world.emitter + random_direction(seed) * 0.1;
    p.velocity = vec3(0.0, 2.0, 0.0) + random_direction(seed);
    p.age = 0.0;
    p.color = packUnorm4x8(vec4(1.0, random(seed), 0.0, 1.0));
    return p;
}

vec3 acceleration(vec3 position)
{
    vec3 sum = vec3(0.0, -9.81, 0.0);
    [[unroll]] for (int i = 0; i < world.attractors.length(); i++) {
        vec3 offset = world.attractors[i].xyz - position;
        sum += offset * world.attractors[i].w * pow(dot(offset, offset) + 0.5, -1.5);
    }
    return sum;
}

vec3 flock_velocity(vec3 own)
{
    neighbour_velocity[gl_LocalInvocationIndex] = own;
    barrier();
    vec3 sum = vec3(0.0);
    for (uint i = 1u; i <= 4u; i++)
        sum += neighbour_velocity[(gl_LocalInvocationIndex + i) % gl_WorkGroupSize.x];
    return sum / 4.0;
}

uint collide(inout Particle p)
{
    uint count = 0u;
    for (int i = 0; i < 4; i++) {
        vec3 normal = safe_normalize(world.planes[i].xyz);
        float depth = dot(normal, p.position) + world.planes[i].w;
        if (depth >= 0.0 || dot(normal, p.velocity) > 0.0)
            continue;
        p.position -= normal * depth;
        p.velocity = reflect(p.velocity, normal) * 0.8;
        count++;
    }
    return count;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    bool exists = index < particles.length();
    Particle p = exists ? particles[index] : spawn(index);
    vec3 flock = flock_velocity(p.velocity);
    if (!exists)
        return;
    float dt = clamp(abs(world.time_step), 0.01, 0.1);
    p.age += dt;
    if (p.age > 0.75) {
        particles[index] = spawn(index);
        atomicAdd(statistics.respawned, 1u);
        return;
    }
    vec3 halfway = p.position + p.velocity * (0.5 * dt);
    p.velocity = mix(p.velocity + acceleration(halfway) * dt, flock, 0.05);
    p.position = halfway + p.velocity * (0.5 * dt);
    atomicAdd(statistics.bounces, collide(p));
    atomicMax(statistics.fastest, uint(min(length(p.velocity), 1000.0)));
    particles[index] = p;
}
