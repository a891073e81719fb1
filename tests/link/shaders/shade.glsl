vec3 shade(Light light, inout float total)
{
    vec3 sum = scene.ambient.rgb;
    for (int i = 0; i < TAPS; i++)
        sum += texture(albedo, uv + 0.1 * float(i)).rgb * weights[i];
    total += light.power;
    if (gl_FragCoord.x < 2.0)
        return sum;
    return sum * light.direction * noise(uv);
}
