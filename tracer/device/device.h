// The CUDA devices that a traced program sees: memory, modules, streams and the rules of the API.
//
// Give it the program's requests one by one. All work is done at once, in the order it was asked
// for; streams only decide what the simulated clock says. Nothing from the program is trusted.
#ifndef WARPREEL_DEVICE_DEVICE_H
#define WARPREEL_DEVICE_DEVICE_H

#include "tracer/device/grading/test_io.h"
#include "tracer/engine/engine.h"
#include "tracer/platform/confine.h"
#include "tracer/platform/shared_file.h"
#include "tracer/wire/protocol.h"

typedef struct {
    const GpuModel *model;
    Reel *reel;
    struct Recorder *recorder;
    const Declarations *declarations; // may be NULL
    const char *executable;           // for its line tables; may be NULL
    const Confinement *line_tools;    // for what reads those; NULL if the executable is trusted
    Engine *(*new_engine)(EngineHost host);
    bool checks;
    uint32_t count;  // of devices, from 1 to LIMIT_DEVICES
    TestIo *test_io; // NULL unless a submission is being graded

    SharedFile *file; // holds the window, and managed and pinned memory
    uint8_t *window;
    void *context;
    // Has the program carry out an order. False if it could not, or has gone.
    bool (*command)(void *context, WireCommand command);
    bool (*has_gone)(void *context);
    // As in EngineHost; also called as a launch starts, and with no launch as it ends.
    StopRequest (*progress)(void *context, const Launch *launch, uint64_t blocks_done);
} DeviceOptions;

typedef struct Device Device;

Device *device_new(DeviceOptions options);
// Carries out one call, and gives its cudaError_t. False when the run cannot go on, and the reel's
// ending is then set. Its message is the reason for a refusal, or else "in the kernel NAME".
bool device_serve(Device *device, const WireRequest *request, uint32_t *status);

// The user's innermost line among the frames, as "scan.cu:21", which the caller frees; or NULL.
char *device_describe_line(Device *device, const WireBacktrace *backtrace);
// Adds a finding if the address, at which host code faulted, is one that the device knows.
bool device_explain_fault(Device *device, uint64_t address, const WireBacktrace *backtrace);
// Completes the reel once the program has gone. What kernels printed and the program never waited
// for is written to these descriptors.
void device_finish(Device *device, int output, int errors);
void device_free(Device *device);

#endif
