/* Diagnostics about an instruction, with its text, its function and its source line. Notes follow
 * with the calls that it was inlined by, where debug information records them. */
#ifndef SPVKIT_IR_REPORT_H
#define SPVKIT_IR_REPORT_H

#include "ir/module.h"

/* An id as the user knows it: "%12", with the input's number, and its name if it has one. */
const char *ir_describe(const Module *m, Id id);

/* One line of assembly with the input's numbers. */
const char *ir_instruction_text(const Module *m, Id id);

typedef struct SourcePosition {
    const char *file; /* NULL if unknown */
    uint32_t line, column;
} SourcePosition;

SourcePosition ir_source_position(const Module *m, Id id);

/* A location for instructions that are made from that line of an OpString's file. */
uint32_t ir_add_line_location(Module *m, Id file, uint32_t line, uint32_t column);

void ir_report(const Module *m, spk_severity severity, Id id, const char *format, ...)
    PRINTF_LIKE(4, 5);
void ir_vreport(const Module *m, spk_severity severity, Id id, const char *format,
                va_list arguments) PRINTF_LIKE(4, 0);

/* Reports an error and ends the job. */
NORETURN void ir_fail(const Module *m, spk_status status, Id id, const char *format, ...)
    PRINTF_LIKE(4, 5);

#endif
