#include "tracer/ptx/symbols.h"

#include <string.h>

#define FUNCTION_RANGE_START 0x500000000000U

const PtxFunction *symbols_function(PtxModule *const *modules, size_t module_count,
                                    const PtxModule *home, const char *name) {
    const PtxFunction *found = ptx_find_function(home, name);
    for (size_t i = 0; found && !found->has_body && i < module_count; i++) {
        const PtxFunction *other = ptx_find_function(modules[i], name);
        if (other && other->has_body && other->is_visible)
            return other;
    }
    return found;
}

const PtxVariable *symbols_variable(PtxModule *const *modules, size_t module_count,
                                    const PtxModule *home, const char *name) {
    const PtxVariable *found = ptx_find_variable(home, name);
    for (size_t i = 0; found && found->is_extern && i < module_count; i++) {
        const PtxVariable *other = ptx_find_variable(modules[i], name);
        if (other && !other->is_extern && other->space == found->space)
            return other;
    }
    return found;
}

uint64_t symbols_function_address(const PtxFunction *function) {
    uint64_t index = (uint64_t)(function - function->module->functions.items);
    return FUNCTION_RANGE_START + ((uint64_t)function->module->number << 28) + 16 * index;
}

bool ptx_initial_value(PtxModule *const *modules, size_t module_count, const PtxModule *home,
                       const PtxVariable *variable, uint8_t *bytes, Error *error) {
    memset(bytes, 0, variable->size);
    if (variable->initial.count > 0)
        memcpy(bytes, variable->initial.items, variable->initial.count);
    for (size_t i = 0; i < variable->relocations.count; i++) {
        const PtxRelocation *place = &variable->relocations.items[i];
        const PtxVariable *target = symbols_variable(modules, module_count, home, place->symbol);
        const PtxFunction *function = symbols_function(modules, module_count, home, place->symbol);
        if (!function && (!target || target->is_extern))
            return error_set(error, "the initial value of %s names %s, which no file defines",
                             variable->name, place->symbol);
        uint64_t address = function ? symbols_function_address(function) : target->address;
        address = (address + place->addend) >> place->shift;
        memcpy(bytes + place->offset, &address, place->size);
    }
    return true;
}
