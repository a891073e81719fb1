/* Reads a lane that is chosen at run time from the buffer that has it. To index a matrix's row
 * in a constant buffer, DXC loads each column and copies it:
 *
 *     v = buffer[4]; vec2(v.x, v.y)[i]      becomes      buffer[4][i] */
#ifndef SPVKIT_JOBS_DXIL_IN_PLACE_H
#define SPVKIT_JOBS_DXIL_IN_PLACE_H

#include "ir/module.h"

/* For a function whose variables are promoted. It leaves behind instructions that nothing uses. */
void read_lanes_in_place(Module *m, Id function);

#endif
