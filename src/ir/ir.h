/* All of the IR. module.h explains its shape. */
#ifndef SPVKIT_IR_IR_H
#define SPVKIT_IR_IR_H

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/function.h"
#include "ir/module.h"
#include "ir/operands.h"
#include "ir/preamble.h"
#include "ir/report.h"
#include "ir/types.h"

#endif
