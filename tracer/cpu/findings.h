// Mistakes that a kernel makes, put into words. Each cause is reported once, and then only counted.
// Those that give a bool stop the launch, and give false.
#ifndef WARPREEL_CPU_FINDINGS_H
#define WARPREEL_CPU_FINDINGS_H

#include "tracer/cpu/undefined.h"

// findings_address.c
bool finding_stray(Warp *warp, uint32_t pc, uint32_t lane, PtxSpace space, uint64_t address);
bool finding_misaligned(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address);
bool finding_bad_texture(Warp *warp, uint32_t pc, uint32_t lane);
typedef enum { CALL_WITHOUT_FUNCTION, CALL_TOO_DEEP, CALL_FREES_NOTHING } BadCall;
bool finding_bad_call(Warp *warp, uint32_t pc, uint32_t lane, BadCall what);

// findings_value.c
typedef struct {
    ThreadSite earlier, later;
    Space space;
    uint64_t address;
    bool is_unchanged; // the later one is a store that left memory as it was
} Race;
void finding_race(Warp *warp, Race race);
// The lane uses a value that nothing defined.
void finding_undefined(Warp *warp, uint32_t pc, uint32_t lane, UndefinedValue shadow, Use use);

// findings_control.c
void finding_barriers(Block *block, ThreadSite one, ThreadSite other);
typedef enum { MASK_OMITS_CALLER, MASK_NAMES_ABSENT, MASKS_DIFFER } BadMask;
void finding_mask(Warp *warp, uint32_t pc, BadMask what, uint32_t lane, uint32_t other,
                  uint32_t mask);
typedef enum {
    HANG_ENDLESS,
    HANG_WAITING, // for a change that no thread will make
    HANG_CROWDED, // likewise, while other blocks have no room to start
    HANG_TIMED_OUT
} Hang;
bool finding_hang(const Warp *warp, uint32_t lane, Hang why);
// Every live thread waits at a barrier, and none of the barriers can open.
bool finding_deadlock(Block *block);
// The program stopped its own kernel. That is a note, and no finding.
bool finding_note_stop(Warp *warp, uint32_t pc, const char *cause, StickyError sticky);

// findings.c: puts the launch's findings in the reel, less those that follow from others.
void findings_deliver(LaunchState *run);

#endif
