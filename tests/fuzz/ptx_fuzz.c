// Any text as PTX: parsed, and if it has a kernel, run with checks and recording.
#include "tests/unit/ptx_runner.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reel_free(ptx_run((const char *)bytes, size, 2, 40).reel);
    return 0;
}
