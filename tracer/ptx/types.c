#include "tracer/ptx/types.h"

#include <string.h>

static const char *const NAMES[TYPE_COUNT] = {
    "",    "pred", "f16x2", "bf16", "b8",  "b16", "b32",    "b64", "u8",  "u16",
    "u32", "u64",  "s8",    "s16",  "s32", "s64", "bf16x2", "f16", "f32", "f64",
};

PtxType type_named(const char *word, size_t length) {
    for (PtxType type = TYPE_PRED; type < TYPE_COUNT; type++)
        if (strlen(NAMES[type]) == length && memcmp(NAMES[type], word, length) == 0)
            return type;
    return TYPE_NONE;
}
