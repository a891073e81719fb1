/* Declaring in one module the data types of another. */
#ifndef SPVKIT_EDIT_IMPORT_H
#define SPVKIT_EDIT_IMPORT_H

#include "ir/module.h"

/* Starts as `(Importer){to, from, keeps, .copies = {.arena = arena}}`. */
typedef struct Importer {
    Module *to;
    const Module *from;
    bool (*keeps)(uint32_t decoration); /* it must refuse those that hold ids */
    IndexMap copies;
} Importer;

/* A float with an encoding becomes the integer of its bits, which needs no extension. */
Id import_scalar(Module *to, const Module *from, Id type);

/* An array gets the default of a specialized length. Zero if the type holds anything but scalars,
 * or an array of no known length. Capabilities are left to the caller. */
Id import_type(Importer *importer, Id type);

/* Copies the names, and the decorations that the importer keeps. */
void import_annotations(const Importer *importer, Id original, Id copy);

#endif
