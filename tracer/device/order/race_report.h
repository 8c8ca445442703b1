// Puts a race between streams, or between a stream and the host, into words.
#ifndef WARPREEL_DEVICE_ORDER_RACE_REPORT_H
#define WARPREEL_DEVICE_ORDER_RACE_REPORT_H

#include "tracer/device/order/access_log.h"
#include "tracer/device/tracee/diagnostics.h"

// Why a race is only a warning.
typedef enum {
    DOUBT_NONE,
    DOUBT_SAME_VALUE,
    DOUBT_STAGED,
    DOUBT_FLAG,
    DOUBT_HOST_FUNCTION,
    DOUBT_HOST_ATOMIC,
    DOUBT_COUNT
} RaceDoubt;

typedef enum {
    RACER_OPERATION,  // the later side is an operation in a stream
    RACER_HOST,       // host code; its operation has a site, and `what` says where at it
    RACER_LAB_RETURN, // the grader, which reads a result when the lab's function has returned
} LaterRacer;

typedef struct {
    const Allocation *allocation;
    const LoggedAccess *earlier, *later;
    LaterRacer racer;
    const char *name; // of the lab's array, or NULL
    ByteSet bytes;    // that both touch
    RaceDoubt doubt;
} StreamRace;

// Set the first two fields; the rest starts as zero.
typedef struct {
    HostDiagnostics *diagnostics;
    Streams *streams;
    Map finding_by_cause; // to an index in the reel's findings, plus 1
} RaceReporter;

// A second race between the same two calls only adds to the first one's count.
void race_report(RaceReporter *reporter, const StreamRace *race);

#endif
