/* Assembly text to the words of a module. */
#ifndef SPVKIT_FORMAT_TEXT_ASSEMBLE_H
#define SPVKIT_FORMAT_TEXT_ASSEMBLE_H

#include "base/context.h"
#include "base/origin.h"

typedef enum IdNumbering {
    IDS_RENUMBERED,        /* from 1, in the order of first mention */
    IDS_PRESERVED,         /* %12 is id 12 */
    IDS_PRESERVED_IF_VALID /* for the reader: %0 and numbers past its limit are only names */
} IdNumbering;

typedef struct AssembleOptions {
    IdNumbering numbering;
    bool ignore_version_comment; /* the target's version, which is otherwise the default, wins */
    bool strict;                 /* refuses the few invalid things that spirv-as does */
} AssembleOptions;

/* Whether UTF-8 text, with a NUL after it, starts the way assembly does. */
bool assemble_recognizes(const Text *text);

/* Gives the words, header included, in the job's arena; it does not validate them. The text must be
 * UTF-8 with a NUL after it, and its line ends are changed in place. Fails at the first error. */
WordVec assemble(Context *context, Text *text, const AssembleOptions *options, InputOrigin *origin);

#endif
