// One traced run of a CUDA program, for any command that needs one.
//
//     SessionOptions options = session_defaults();
//     options.compile = (CompileRequest){.files = &path, .file_count = 1};
//     Reel *reel = session_run(&options, &error);
//
// A program that crashes, hangs, is interrupted or needs something unsupported still gives a reel:
// its `ending` and `ending_message` say what happened.
#ifndef WARPREEL_SESSION_SESSION_H
#define WARPREEL_SESSION_SESSION_H

#include "tracer/device/grading/test_io.h"
#include "tracer/host/compile/compile.h"
#include "tracer/model/gpu_model.h"
#include "tracer/platform/confine.h"
#include "tracer/trace/recorder.h"

#include <stdio.h>

typedef enum { ENGINE_CPU, ENGINE_GPU, ENGINE_GPU_UNTRACED } EngineChoice;

typedef struct {
    CompileRequest compile;
    const char *program; // one from a project's own build, to run in place of compiling; or NULL
    const char *program_name; // its argv[0], or NULL for the usual one
    char *const *arguments;   // the program's, without its name
    size_t argument_count;
    int descriptors[3]; // the program's standard input, output and error
    EngineChoice engine;
    const GpuModel *model;        // the simulated GPU
    bool checks;                  // look for races and undefined values
    bool keeps_going;             // as in EngineHost
    uint32_t jobs, sample_blocks; // as in EngineHost
    uint32_t device_count;
    double timeout_seconds; // for the run, without compiling; 0 for none
    RecorderOptions recorder;
    bool progress; // show a progress line, if standard error is a terminal
    // For grading; else NULL. The timeout then counts only our own processor time, outside kernels.
    TestIo *test_io;
    const Confinement *confinement;
} SessionOptions;

// The CPU engine with checks, one job, one device, the default recording, and our own descriptors.
SessionOptions session_defaults(void);
// One job for each core that we may use: for a run that has the machine to itself.
uint32_t session_default_jobs(void);

// Compiles the program and runs it. NULL when it could not be started; else the caller's reel.
// It handles SIGINT and SIGTERM while the program runs, so only one may run at a time.
Reel *session_run(const SessionOptions *options, Error *error);
// The same for a program that is already compiled; options->compile is not used.
Reel *session_run_compiled(const CompiledProgram *program, const SessionOptions *options,
                           Error *error);

// Says how the program ended, in one message, unless it exited with status 0.
void session_print_ending(FILE *out, const Reel *reel);
// warpreel's exit status for the run: 0 all well, 1 the program failed or has an error in it,
// 2 warpreel could not do the job.
int session_status(const Reel *reel);

#endif
