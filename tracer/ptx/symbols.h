// Finds what a name stands for among a device's modules: the home module first, then the others.
#ifndef WARPREEL_PTX_SYMBOLS_H
#define WARPREEL_PTX_SYMBOLS_H

#include "tracer/ptx/module.h"

// The definition if a module has one, else the home module's declaration, else NULL.
const PtxFunction *symbols_function(PtxModule *const *modules, size_t module_count,
                                    const PtxModule *home, const char *name);
const PtxVariable *symbols_variable(PtxModule *const *modules, size_t module_count,
                                    const PtxModule *home, const char *name);
// What a pointer to the function holds. No memory lies there.
uint64_t symbols_function_address(const PtxFunction *function);

#endif
