// dxc: -T lib_6_6
// Minimum-precision integers fill their 32 bits when they leave a library.

struct Counts { min16uint a; min16int b; };

export min16uint update(int n, inout min16uint word, out min16int2 pair, inout Counts counts) {
    word -= 3;
    pair = min16int2((n & 255) - 128, n << 15);
    counts.a = min16uint(-n);
    counts.b = min16int((n & 255) - 7);
    return min16uint(n - 9);
}
