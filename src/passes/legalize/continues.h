/* The unroller cannot take a `continue` from inside a switch. This makes it a break:
 *
 *     switch (x) { case 1: continue; }        switch (x) { case 1: skip = true; break; }
 *                                             if (skip) continue; */
#ifndef SPVKIT_PASSES_LEGALIZE_CONTINUES_H
#define SPVKIT_PASSES_LEGALIZE_CONTINUES_H

#include "analysis/cfg.h"

/* The last switch that is innermost around a continue of this loop, or zero. */
BlockIndex continues_find_switch(const Cfg *cfg, BlockIndex loop);

/* Takes the continues out of that switch, and prunes the function. False, with nothing changed, if
 * a block both breaks and continues or a value that leaves the switch cannot be in a phi. */
bool continues_leave_switch(Module *m, const Cfg *cfg, BlockIndex header, Arena *arena);

#endif
