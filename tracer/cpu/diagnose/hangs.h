// Launches that cannot end. Each function reports one, and stops the launch.
#ifndef WARPREEL_CPU_DIAGNOSE_HANGS_H
#define WARPREEL_CPU_DIAGNOSE_HANGS_H

#include "tracer/cpu/diagnose/loop_lines.h"
#include "tracer/cpu/state/block.h"

typedef enum {
    HANG_ENDLESS,
    HANG_WAITING,      // for a change in memory that no thread will make
    HANG_NOT_RESIDENT, // likewise, while other blocks have no room to start
    HANG_TIMED_OUT
} HangReason;

void report_hang(Block *block, uint32_t thread, Loop loop, HangReason reason);
// Every live thread waits at a barrier, and none of the barriers can open.
void report_deadlock(Block *block);

#endif
