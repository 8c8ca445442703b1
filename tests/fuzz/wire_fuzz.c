// Any packet, and any sequence of requests, from a program that cannot be trusted.
#include "tests/unit/fake_program.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fake_start();
    fake_play(bytes, size);
    // The same bytes again: as the program's memory, and as raw packets that may point into it.
    memcpy(fake.memory, bytes, size < FAKE_BYTES ? size : FAKE_BYTES);
    for (; size >= sizeof(WireRequest); size -= sizeof(WireRequest), bytes += sizeof(WireRequest))
        fake_send(bytes, sizeof(WireRequest));
    fake_send(bytes, size);
    fake_end();
    return 0;
}
