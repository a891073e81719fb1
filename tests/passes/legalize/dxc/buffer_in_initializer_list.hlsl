// dxc: -T cs_6_0
// The list claims to hold the buffer, and is given a pointer to it.
RWByteAddressBuffer Bytes : register(u0);
struct Cursor {
    RWByteAddressBuffer bytes;
    uint at;
};

[numthreads(1, 1, 1)]
void main() {
    Cursor cursor = {Bytes, 8};
    cursor.bytes.Store(cursor.at, 5);
}
