// Shifted access: starting in mid-sector costs one sector more
//
//     in    0 1 2 3 4 5 6 7 8
//     out   1 2 3 4 5 6 7 8        out[i] = in[i + 1]
//
// The warp's 128 bytes now touch 5 sectors, not 4. On a GPU the next warp usually finds the shared
// sector in the cache, so a shift costs little. The kernel is in copy.h.
//
// lesson: 2.2
// view: memory
// beside: coalesced
#include "copy.h"

int main(int argc, char **argv) {
    return run_copy(size_argument(argc, argv, 32, MOST_COPIED), 1, 1);
}
