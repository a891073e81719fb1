// dxc: -T lib_6_3
// Matrices that are passed by reference lie in memory as they are declared.
export void update(inout row_major float2x3 rows, inout float2x3 columns) {
    rows[0][1] += 100;
    columns[1][0] = rows[0][2];
}
