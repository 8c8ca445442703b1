// A reel as text, and as JSON. docs/report.md describes both.
//
// Text is coloured only when it goes to a terminal and NO_COLOR is not set.
#ifndef WARPREEL_REPORT_REPORT_H
#define WARPREEL_REPORT_REPORT_H

#include "tracer/reel/reel.h"

#include <stdio.h>

typedef struct {
    bool all;        // library kernels, and every launch, line and step
    bool one_launch; // only `launch`, which must exist
    size_t launch;
} ReportOptions;

// What `run` prints at the end: a line or two for each kernel, the findings and the notes. It
// leaves how the program ended, and where the reel went, to the caller.
void report_print_summary(FILE *out, const Reel *reel);
// The findings alone; nothing if there are none.
void report_print_findings(FILE *out, const Reel *reel);
void report_print(FILE *out, const Reel *reel, ReportOptions options);
// Written a launch at a time. The caller checks `out` for errors.
void report_json(FILE *out, const Reel *reel);

#endif
