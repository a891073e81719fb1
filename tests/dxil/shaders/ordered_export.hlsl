// dxc: -T lib_6_6
RasterizerOrderedTexture2D<float> Blended : register(u0);

export void blend(uint2 pixel, float value) { Blended[pixel] = Blended[pixel] * 0.5 + value; }
