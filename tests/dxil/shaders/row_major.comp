#version 460
layout(binding = 0, std430) buffer Data { mat2x3 rows, columns; } data;

void update(inout mat2x3 rows, inout mat2x3 columns) {
    rows[0][1] += 100;
    columns[1][0] = rows[0][2];
}

void main() {
    if (gl_GlobalInvocationID != uvec3(0)) return;
    mat2x3 rows = data.rows, columns = data.columns;
    update(rows, columns);
    data.rows = rows;
    data.columns = columns;
}
