// dxc: -T ps_6_0 -fspv-debug=vulkan-with-source
// The type's debug information names a method that comes later.
struct Light {
    float power;
    float doubled() { return 2 * power; }
};

float main(float power : POWER) : SV_Target {
    Light light = {power};
    return light.doubled();
}
