// Every kind of finding, one to a row. docs/findings.md describes them for users.
//
// Reels store the number, so a new kind takes the next unused one and no number ever changes. The
// order of the rows means nothing. FindingKindInfo, in kinds.h, explains the other columns.
#ifndef WARPREEL_REEL_FINDING_KINDS_H
#define WARPREEL_REEL_FINDING_KINDS_H

// clang-format off
#define FINDING_KIND_TABLE(ROW) \
    /*  enumerator, number, name, severity, can_stop_kernel, title */ \
    ROW(SHARED_RACE, 0, "shared-race", ERROR, false, "a race on shared memory") \
    ROW(GLOBAL_RACE, 1, "global-race", ERROR, false, "a race on global memory") \
    ROW(OUT_OF_BOUNDS, 2, "out-of-bounds", ERROR, true, "an access out of bounds") \
    ROW(UNINITIALIZED_READ, 3, "uninitialized-read", ERROR, false, \
        "a use of memory that nothing wrote") \
    ROW(BARRIER_DIVERGENCE, 4, "barrier-divergence", ERROR, true, \
        "a barrier that some threads miss") \
    ROW(BAD_WARP_MASK, 5, "bad-warp-mask", ERROR, true, "a wrong warp mask") \
    ROW(MISALIGNED, 6, "misaligned", ERROR, true, "a misaligned access") \
    ROW(INVALID_POINTER, 7, "invalid-pointer", ERROR, true, "an invalid pointer") \
    ROW(INVALID_LAUNCH, 8, "invalid-launch", ERROR, false, "an invalid launch") \
    ROW(INVALID_COPY, 9, "invalid-copy", ERROR, false, "an invalid copy") \
    ROW(HANG, 10, "hang", ERROR, true, "a kernel that never ends")
// clang-format on

#endif
