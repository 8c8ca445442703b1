// The CUDA devices that a traced program sees: memory, modules, streams and the rules of the API.
//
// Pass it the program's requests one by one. Each launch or copy runs to its end inside its
// request; streams only decide what the simulated clock says. Nothing from the program is trusted.
#ifndef WARPREEL_DEVICE_DEVICE_H
#define WARPREEL_DEVICE_DEVICE_H

#include "tracer/device/api/compilations.h"
#include "tracer/device/grading/test_io.h"
#include "tracer/device/tracee/tracee.h"
#include "tracer/platform/confine.h"

typedef struct {
    const GpuModel *model;
    uint32_t count;             // of devices, from 1 to LIMIT_DEVICES
    uint32_t needed_capability; // by the program's kernels; 0 if any will do
    Engine *(*new_engine)(EngineHost host);
    bool checks;       // look for races and undefined values
    bool checks_order; // look for races between streams, which needs no help from the engine
    bool keeps_going;  // as in EngineHost
    uint32_t jobs, sample_blocks; // as in EngineHost
    Reel *reel;
    struct Recorder *recorder;
    TraceeLink link;
    const Declarations *declarations; // may be NULL
    const char *executable;           // for its line tables; may be NULL
    const Confinement *line_tools;    // for what reads those; NULL if the executable is trusted
    TestIo *test_io;                  // NULL unless a submission is being graded
    DeviceCompiler compiler;          // for NVRTC; without a function, that is refused
} DeviceOptions;

typedef struct Device Device;

Device *device_new(DeviceOptions options);
// Serves one request that wire_decode has accepted, and sets `status` to its cudaError_t. Returns
// false when the run cannot continue. The reel's ending is then set, and its message is the reason
// for a refusal, or else "in the kernel NAME".
bool device_serve(Device *device, const WireRequest *request, uint32_t *status);

// The user's innermost line in the backtrace, as "scan.cu:21", which the caller frees; or NULL.
char *device_describe_line(Device *device, const WireBacktrace *backtrace);
// Host code has crashed at this address. If it is in or near CUDA memory, adds a finding and
// returns true.
bool device_explain_fault(Device *device, uint64_t address, const WireBacktrace *backtrace);
// Completes the reel once the program has exited. Kernel output that the program never waited for
// is written to these descriptors.
void device_finish(Device *device, int output, int errors);
void device_free(Device *device);

#endif
