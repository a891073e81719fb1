/* Keeping pointer types right after a pointer was replaced by one into other memory. */
#ifndef SPVKIT_EDIT_POINTERS_H
#define SPVKIT_EDIT_POINTERS_H

#include "edit/builder.h"
#include "ir/ir.h"

/* Gives each access chain and pointer copy the storage class and pointee that follow from its base,
 * and converts what is loaded or stored where the layouts now differ. Returns whether any did. */
bool pointers_retype(Module *m, Id function);

/* The first of those for one chain or copy. Returns whether its type changed. */
bool pointers_retype_chain(Module *m, Inst *inst);

/* Makes a load, store or OpCopyMemory convert, whatever its types now differ in; see
 * build_reinterpret. A load is replaced. Any other instruction is left alone. */
void pointers_convert_access(Module *m, Id id);

/* A pointer to where in `storage` the value was loaded from, alone or as a part; else zero. */
Id pointers_find_source(Builder *b, Id value, uint32_t storage);

/* The same through phis and selects, which get twins that choose among the pointers. Those are not
 * valid: this is for legalization, which goes on to remove them. */
Id pointers_choose_source(Module *m, Id value, uint32_t storage);

/* Even in code that never runs, a constant index of a signed type must not be negative, and no
 * access may go through an undefined variable pointer. Any pass that replaces a value can make
 * either. Such an index gets an unsigned type, which means the same: indices are read as signed
 * whatever their type. Such an access goes, or else gets a null pointer. */
void pointers_make_valid(Module *m);

#endif
