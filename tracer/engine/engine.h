// What the device asks of an engine: hold memory, and run kernels.
//
// The device checks every argument first: an engine is only given ranges inside one live
// allocation, and launches whose shape is legal.
#ifndef WARPREEL_ENGINE_ENGINE_H
#define WARPREEL_ENGINE_ENGINE_H

#include "tracer/base/string_list.h"
#include "tracer/engine/allocations.h"
#include "tracer/engine/declarations.h"
#include "tracer/engine/footprint.h"
#include "tracer/engine/grading_hooks.h"
#include "tracer/engine/usage.h"
#include "tracer/isa/texture.h"
#include "tracer/model/gpu_model.h"
#include "tracer/ptx/module.h"

// What is known of the source of modules that the program loads while it runs. It stands in place
// of the program's own, since each specialization of a kernel may have the same name.
typedef struct LoadedCode {
    Declarations *declarations;
    StringList twins; // as in CompiledProgram
} LoadedCode;

// `programs` are those of the code that was built with the program.
static inline const Declarations *kernel_declarations(const PtxFunction *kernel,
                                                      const Declarations *programs) {
    return kernel->module->loaded ? kernel->module->loaded->declarations : programs;
}

// The first values of cudaLimit.
enum { DEVICE_LIMIT_STACK, DEVICE_LIMIT_PRINTF, DEVICE_LIMIT_HEAP, DEVICE_LIMIT_COUNT };

typedef struct {
    PtxModule *const *modules; // all of this device's, for calls between files; variables placed
    size_t module_count;
    const PtxFunction *kernel;
    Dim3 grid, block;
    uint64_t dynamic_shared_bytes;
    const uint8_t *parameters; // kernel->parameter_bytes of them
    bool cooperative;
    uint32_t device, stream;
    const char *range;       // the NVTX range in force, or ""
    uint32_t call;           // for HostLines
    const Texture *textures; // a texture object's handle is its index plus 1
    size_t texture_count;
    const uint64_t *limits;     // DEVICE_LIMIT_COUNT of them, in bytes
    LaunchUsage *usage;         // for an engine that checks to fill in; may be NULL
    struct BlockSample *sample; // set by an engine that runs only these blocks; else NULL
} Launch;

// The sticky CUDA error that a launch leaves behind, by its cudaError_t value.
typedef enum {
    STICKY_NONE = 0,
    STICKY_ILLEGAL_ADDRESS = 700,
    STICKY_TIMEOUT = 702,
    STICKY_ASSERT = 710,
    STICKY_ILLEGAL_INSTRUCTION = 715,
    STICKY_MISALIGNED = 716,
    STICKY_LAUNCH_FAILURE = 719,
} StickyError;

typedef struct {
    // After LAUNCH_FAULTED the program goes on, with the sticky error. After any other failure
    // the run ends. LAUNCH_UNSUPPORTED comes with a message in the Error.
    LaunchOutcome outcome;
    StickyError sticky;
    uint32_t index;       // in the reel's launches, or REEL_NONE if it never started
    uint64_t duration_ns; // measured, or from the model
    // Valid until the engine's next call. NULL if the engine cannot tell.
    const Footprint *footprint;
} LaunchResult;

typedef enum { STOP_NO, STOP_TIMEOUT, STOP_INTERRUPT } StopRequest;

// What an engine borrows for the whole run.
typedef struct {
    struct Recorder *recorder; // engines put launches and findings in the reel through this
    Allocations *allocations;
    const Declarations *declarations; // may be NULL
    HostLines host_lines;
    bool checks; // look for races and undefined values; bounds are always checked
    void *context;
    // Called many times a second during a launch.
    StopRequest (*progress)(void *context, const Launch *launch, uint64_t blocks_done);
    // Device printf (descriptor 1) and failed asserts (2), for the program to print.
    void (*output)(void *context, int descriptor, const char *bytes, size_t size);
    GradingHooks *hooks; // NULL unless a submission is being graded
    const GpuModel *model;
    bool keeps_going;       // a stray load or store is reported and skipped, and the kernel goes on
    uint32_t jobs;          // how many threads may run blocks; 0 is as 1. No result depends on it.
    uint32_t sample_blocks; // run only so many blocks of a launch; 0 for all. Not with `hooks`.
} EngineHost;

typedef struct Engine Engine;

typedef struct {
    uint32_t registers, most_threads, local_bytes;
} KernelFacts;

// What a real GPU answers in place of the model. The launches here are not run: they have only
// modules and a kernel, and for `occupancy` a block and dynamic shared bytes.
typedef struct {
    const char *name;
    const char *uuid; // 16 bytes
    uint64_t memory_bytes;
    int32_t driver_version, greatest_priority;
    uint64_t (*free_bytes)(Engine *engine);
    // Leaves `*bytes` alone for a cudaLimit that the GPU does not have.
    void (*default_limit)(Engine *engine, uint32_t limit, uint64_t *bytes);
    // Addresses for all allocations, other than those of any earlier call. Empty if there are none.
    AddressRange (*offer_addresses)(Engine *engine);
    int32_t (*attribute)(Engine *engine, uint32_t number); // a cudaDeviceAttr
    bool (*describe_kernel)(Engine *engine, const Launch *launch, KernelFacts *facts, Error *error);
    uint64_t (*occupancy)(Engine *engine, const Launch *launch); // blocks a multiprocessor
    // The nanoseconds that copies and memsets have taken since the last call.
    uint64_t (*take_copy_time)(Engine *engine);
} Hardware;

struct Engine {
    // Allocates storage for an allocation that is about to be added to the table, and an address if
    // it has none. False when memory has run out. Fresh device memory is undefined, and so is
    // managed memory that is no variable.
    bool (*allocate)(Engine *engine, Allocation *allocation);
    void (*release)(Engine *engine, Allocation *allocation);
    void (*write)(Engine *engine, Allocation *to, uint64_t offset, const void *bytes, size_t size);
    void (*read)(Engine *engine, const Allocation *from, uint64_t offset, void *bytes, size_t size);
    void (*set_bytes)(Engine *engine, Allocation *to, uint64_t offset, uint8_t byte, size_t size);
    void (*copy)(Engine *engine, Allocation *to, uint64_t to_offset, const Allocation *from,
                 uint64_t from_offset, size_t size);
    // Only an engine that checks has these two. The first returns the lowest offset in the range
    // whose byte is defined, or is not; `end` if there is none.
    uint64_t (*find_definedness)(Engine *engine, const Allocation *allocation, uint64_t start,
                                 uint64_t end, bool is_defined);
    void (*mark_defined)(Engine *engine, Allocation *allocation, uint64_t offset, uint64_t size);
    // Runs the kernel to its end.
    LaunchResult (*launch)(Engine *engine, const Launch *launch, Error *error);
    void (*destroy)(Engine *engine);
    const Hardware *hardware; // NULL for a simulated device
};

#endif
