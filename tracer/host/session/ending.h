// How a run ended, put into the reel.
#ifndef WARPREEL_SESSION_ENDING_H
#define WARPREEL_SESSION_ENDING_H

#include "tracer/device/device.h"
#include "tracer/platform/child.h"
#include "tracer/wire/link.h"

typedef struct {
    bool device_stopped; // the device ended the run, and has set the reel's ending
    StopRequest stop;    // what we had been asked for, when the run ended
    double timeout;
    const WireLink *link;
    const Child *child; // it has ended
    bool was_stopped;   // by us
} ExitDetails;

void ending_record(Reel *reel, Device *device, const ExitDetails *details);

#endif
