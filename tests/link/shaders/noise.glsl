float noise(vec2 p) { return fract(dot(p, vec2(0.37, 0.61)) + gl_FragCoord.y * 0.125); }
float noise(float x) { return noise(vec2(x, frame.time)); }
