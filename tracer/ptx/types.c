#include "tracer/ptx/types.h"

#include <string.h>

#define TYPE_SPELLING(name, spelling, bytes, class, doubled) spelling,
static const char *const NAMES[TYPE_COUNT] = {PTX_TYPES(TYPE_SPELLING)};

PtxType type_named(const char *word, size_t length) {
    for (PtxType type = 0; type < TYPE_COUNT; type++)
        if (strlen(NAMES[type]) == length && memcmp(NAMES[type], word, length) == 0)
            return type;
    return TYPE_NONE;
}
