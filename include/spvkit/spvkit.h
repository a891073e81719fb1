/* spvkit's library interface: each job of the command line, on memory buffers. */
#ifndef SPVKIT_SPVKIT_H
#define SPVKIT_SPVKIT_H

#include "core.h"
#include "dxil.h"
#include "link.h"
#include "optimize.h"
#include "parse.h"
#include "pipeline.h"
#include "reflect.h"
#include "text.h"
#include "validate.h"
#include "variants.h"
#include "verify.h"

#endif
