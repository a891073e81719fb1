/* DXIL to SPIR-V.
 *
 *     container, bitstream, llvm_*, program    read the file
 *     survey                                   finds how resources, inputs and memory are used
 *     function, scalar, memory, op_*           emit each function block for block, unstructured
 *     structurize                              adds the structure
 *     top_tests, in_place                      undo what DXC does to loops and matrices
 *     resources, signature, entry, library     make the interface */
#ifndef SPVKIT_JOBS_DXIL_DXIL_H
#define SPVKIT_JOBS_DXIL_DXIL_H

#include "ir/module.h"
#include "jobs/dxil/container.h"
#include "spvkit/dxil.h"

/* The result meets VALIDATE_ESSENTIALS. Input that breaks DXIL's rules may break others.
 * SPK_DXIL_MAXIMAL_RECONVERGENCE is a pass, and is left to the caller. */
Module *dxil_translate(Context *context, const spk_dxil_options *options, const void *data,
                       size_t size);

#endif
