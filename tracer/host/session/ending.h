// Records in the reel how a run ended.
#ifndef WARPREEL_SESSION_ENDING_H
#define WARPREEL_SESSION_ENDING_H

#include "tracer/device/device.h"
#include "tracer/platform/child.h"
#include "tracer/wire/link.h"

typedef struct {
    bool device_stopped; // the device ended the run, and has set the reel's ending
    StopRequest stop;    // the request to stop, if any, when the run ended
    double timeout;
    const char *progress; // of the launch that was stopped; NULL to leave it out
    const char *launches; // if many short ones took the time, says so; else empty
    const char *advice;   // how to make that launch shorter; may be empty
    const WireLink *link;
    const Child *child; // it has ended
    bool was_stopped;   // by us
} ExitDetails;

void ending_record(Reel *reel, Device *device, const ExitDetails *details);

#endif
