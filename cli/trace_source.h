// What `view` and `export` show on one side: a reel's file, or a program that is traced first.
//
// A program is traced by `warpreel run` in a process of its own. So the window stays alive through
// a hang, a newer save can end the trace, and the compiler's message can be shown.
#ifndef WARPREEL_CLI_TRACE_SOURCE_H
#define WARPREEL_CLI_TRACE_SOURCE_H

#include "tracer/platform/command.h"
#include "tracer/reel/reel.h"

typedef struct {
    const char *path;
    Reel *reel;           // the first recording
    Words run, arguments; // for a program: the options of `run`, and its words from "--" on
    Words watched;        // its files, and those that its kernels came from
    uint64_t fingerprint; // of those files, when tracing last began
    char *folder;         // where the latest trace put its reel; NULL unless this is a program
    Process tracer;       // its id is 0 unless tracing is under way
} TraceSource;

bool trace_source_is_program(const char *path);
// Reads or traces. Close it after a failure too.
bool trace_source_open(TraceSource *source, Error *error);
// A Feed's `poll`, for an array of footage: traces a program again when its files have changed.
Reel *trace_source_poll(void *sides, uint32_t side, Error *notice);
// A Feed's `record`, likewise.
bool trace_source_record(void *sides, uint32_t side, uint32_t launch, uint64_t block);
void trace_source_close(TraceSource *source);

#endif
