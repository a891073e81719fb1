/* The limits that docs/limits.md explains. Most are the SPIR-V specification's universal ones. */
#ifndef SPVKIT_BASE_BOUNDS_H
#define SPVKIT_BASE_BOUNDS_H

enum {
    LIMIT_INPUT_BYTES = 1 << 30,
    LIMIT_ID_BOUND = 0x3FFFFF,
    LIMIT_INSTRUCTION_WORDS = 0xFFFF,
    LIMIT_TYPE_NESTING = 255,
    LIMIT_CONTROL_FLOW_NESTING = 1023,
    LIMIT_REPORTED_ERRORS = 20,
    LIMIT_VECTOR_COMPONENTS = 16, /* longer vectors are legal, but passes leave them alone */
    LIMIT_INSTRUCTIONS = 1 << 27, /* made during one job, erased ones included */
    LIMIT_INLINED_INSTRUCTIONS = 1 << 21,
    LIMIT_UNROLLED_INSTRUCTIONS = 1 << 18,
    LIMIT_UNROLLED_ITERATIONS = 4096
};

#endif
