// Follows the result of activemask through copies, variables, arguments and results.
#ifndef WARPREEL_PTX_ACTIVE_MASK_H
#define WARPREEL_PTX_ACTIVE_MASK_H

#include "tracer/ptx/program.h"

// Adds FACT_TRUSTS_ACTIVE_MASK to the facts of each instruction that has it.
void active_mask_add_facts(const Program *program, uint32_t *facts);

#endif
