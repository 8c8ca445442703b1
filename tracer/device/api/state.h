// The inside of the device, for the files of this folder.
//
// Each request has one serve_ function, which gives the call's CUDA error. A Gpu is one of the
// simulated devices; the Device holds them all, in one address space.
#ifndef WARPREEL_DEVICE_STATE_H
#define WARPREEL_DEVICE_STATE_H

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"
#include "tracer/base/text.h"
#include "tracer/device/device.h"
#include "tracer/device/tracee/call_sites.h"
#include "tracer/include/clang/warpreel_cuda_types.h"

#include <inttypes.h>

enum { CUDA_LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1 };

// Handles are numbered from these, so that one kind is never taken for another. None is reused.
#define FIRST_STREAM 0x1f1000000000U
#define FIRST_EVENT 0x1f2000000000U
#define FIRST_ARRAY 0x1f3000000000U

typedef struct {
    bool is_live;
    uint32_t ordinal, flags;
    uint32_t id; // in the reel; 0 for a default stream
    int32_t priority;
    uint64_t end_ns;    // when its work so far is done
    uint64_t polled_ns; // the end that a query has already called not ready
} CudaStream;

typedef struct {
    bool is_live, is_recorded;
    uint32_t ordinal, flags;
    uint64_t time_ns, polled_ns;
} CudaEvent;

typedef struct {
    Allocation *allocation; // NULL once freed
    struct cudaChannelFormatDesc format;
    uint64_t width, height; // as asked for: the height of a one-dimensional array is 0
    uint32_t texel_bytes, flags;
} CudaArray;

// A kernel on one Gpu.
typedef struct {
    const PtxFunction *function;
    char *name; // as the user wrote it
    uint32_t ordinal;
    PtxFootprint footprint;
    KernelFacts facts;
    uint64_t max_dynamic_shared_bytes;
    int32_t carveout;
} LoadedKernel;

// A kernel or variable that the program has announced.
typedef struct {
    HostSymbolKind kind;
    uint32_t module;
    uint64_t host; // its address there; for a managed variable, that of the pointer to it
    char *name;
    LoadedKernel *kernels[LIMIT_DEVICES]; // each made when first needed
} HostSymbol;

typedef struct {
    uint32_t ordinal;
    LIST(PtxModule *) modules; // the first so many of the device's sources
    uint64_t used_bytes;
    uint64_t settings[SETTING_COUNT], limits[CUDA_LIMIT_COUNT];
    uint32_t peers; // a bit for each Gpu whose memory its kernels may use
    // A kernel has failed. The program hears of it when it next waits, and from then on.
    cudaError_t sticky_error;
    bool sticky_error_is_seen;

    CudaStream default_stream;
    uint64_t idle_ns;            // when all its work so far is done
    uint64_t blocking_ns;        // the same, for the streams that the default stream waits for
    uint64_t *multiprocessor_ns; // one for each SM of the model
    uint64_t copier_ns[OPERATION_KIND_COUNT];
} DeviceContext;

// Pinned or managed memory, and where our side of it is.
typedef struct {
    Allocation *allocation;
    SharedPiece piece;
} Mapping;

// Memory of the program's own that kernels may use.
typedef struct {
    Allocation *allocation;
    uint8_t *copy; // what kernels use, and after that the same bytes as the launch found them
} Registration;

// Pages that are closed to the program, because it has not waited for the work that wrote them.
typedef struct {
    const Allocation *allocation;
    uint64_t start, end; // addresses; 0 while the launch runs
    uint64_t end_ns;
    uint32_t site;
    uint8_t *changed; // for a launch, not 0 for each byte that it changed; NULL for a copy
} InFlight;

// Memory that both sides can reach, in a trial. See veil.c.
typedef struct {
    const Allocation *allocation;
    size_t word_count;
    uint32_t *truth;  // as the device last had it
    bool *is_covered; // by word
} ReadbackMask;

typedef struct {
    int descriptor;
    Text text;
} Printed;

struct Device {
    DeviceOptions options;
    const GpuModel *model;
    Reel *reel;
    Engine *engine;
    CallSites sites;
    bool has_stopped;
    uint32_t failure_notes;
    DeviceContext contexts[LIMIT_DEVICES];

    LIST(Text) sources; // the PTX of each module
    uint64_t source_bytes, name_bytes;
    uint32_t modules_parsed;
    LIST(PtxModule *) unloaded;
    LIST(HostSymbol) symbols;
    Map symbol_by_host;    // to an index
    Map managed_variables; // from a hash of the module and name, to an address
    Map managed_in_place;  // likewise, to where the program keeps a variable that is to be managed

    Allocations allocations;
    uint64_t host_shared_bytes;
    LIST(Mapping) mappings;
    LIST(Registration) registrations;
    LIST(InFlight) in_flight;
    LIST(ReadbackMask) veils;
    uint64_t count_bytes; // that host code has read in a trial, a few at a time
    Map uses_by_site;
    uint32_t stray_faults;
    LIST(CudaArray) arrays;
    LIST(Texture) textures;

    LIST(CudaStream) streams;
    Map thread_streams; // from a thread and Gpu, to the handle of their cudaStreamPerThread
    LIST(CudaEvent) events;
    uint64_t host_ns;
    uint64_t launch_count;
    LIST(uint32_t) operation_sites; // beside the reel's operations

    LIST(Printed) printed; // by kernels, and not yet handed to the program
    size_t printed_bytes;
};

// One request while it is served.
typedef struct {
    Device *device;
    DeviceContext *context; // the calling thread's
    uint32_t thread;
    const char *name;    // of the function that the program called
    const char *subject; // what a finding says has failed: `name`, unless the handler sets it
    uint32_t site;
    bool is_explained; // a finding or note has said why it fails
} ApiCall;

#define DECLARE_HANDLER(name, Type, ...) cudaError_t serve_##name(ApiCall *call, const Type *args);
REQUEST_TABLE(DECLARE_HANDLER)

// program.c: the program's memory. Each fails on an address that the program cannot use.
bool tracee_is_gone(const Device *device); // then a failure is no mistake of the call's
bool tracee_command(Device *device, WireCommand command);
bool tracee_read(Device *device, uint64_t address, void *bytes, uint64_t size);
bool tracee_write(Device *device, uint64_t address, const void *bytes, uint64_t size);
// Stores one of a call's results; cudaErrorInvalidValue if the pointer for it is bad.
cudaError_t store_result(ApiCall *call, uint64_t address, const void *bytes, size_t size);
cudaError_t store_allocation_result(ApiCall *call, uint64_t address, uint64_t value);
cudaError_t store_u64(ApiCall *call, uint64_t address, uint64_t value);
cudaError_t store_int(ApiCall *call, uint64_t address, int64_t value);

// printed.c
void printed_add(void *context, int descriptor, const char *bytes, size_t size);
void printed_hand_over(Device *device);
void printed_finish(Device *device, int output, int errors);

// mistakes.c
typedef struct {
    FindingKind kind;
    cudaError_t error; // what the call gives
    const char *advice;
    const Allocation *allocation; // the memory at issue, or NULL
} HostMistake;

// Records an error at the call's line. The message should not name the line.
cudaError_t report_mistake(ApiCall *call, HostMistake mistake, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Takes over the label.
void add_host_place(Device *device, ReelFinding *finding, uint32_t site, char *label);
// Notes why a call that is no mistake in itself fails, and gives `error`.
cudaError_t note_failure(ApiCall *call, cudaError_t error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Ends the run, because warpreel lacks something or a limit has been passed.
cudaError_t refuse(ApiCall *call, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Ends the run. Takes over the message.
void stop_run(Device *device, Ending ending, char *message);
// "scan.cu:21", which the caller frees, or NULL.
char *describe_site(Device *device, uint32_t site);
// "device memory", "pinned host memory" and so on.
const char *describe_memory(const Allocation *allocation);

// contexts.c
void context_reset(DeviceContext *context, uint32_t number);
// The Gpu that a word names, or NULL.
DeviceContext *context_find(Device *device, int64_t number);
// The host waits until then. Gives the Gpu's sticky error, which is now known.
cudaError_t context_wait(Device *device, DeviceContext *context, uint64_t until_ns);

// properties.c
uint64_t properties_multiprocessors(const Device *device);
uint64_t properties_memory_bytes(const Device *device);

// modules.c. A search that fails may have ended the run.
void modules_unload(Device *device, DeviceContext *context);
uint64_t modules_constant_bytes(const PtxModule *module);
void modules_free(Device *device);
LoadedKernel *modules_find_kernel(ApiCall *call, uint64_t host);
// Gives cudaErrorInvalidSymbol, with a finding, if `host` is no variable.
cudaError_t modules_find_variable(ApiCall *call, uint64_t host, FindingKind kind,
                                  Allocation **found);

// memory.c
// The most bytes of managed and pinned memory, or else of one device's.
uint64_t memory_limit(const Device *device, bool is_shared);
// NULL when memory has run out. `symbol` is copied; NULL unless it is for a module's variable.
Allocation *memory_allocate(ApiCall *call, MemoryKind kind, uint64_t size, const char *symbol);
void memory_release(Device *device, Allocation *allocation, uint32_t site);
// All that a reset of `gpu` frees, or with NULL everything.
void memory_release_all(Device *device, const DeviceContext *context, uint32_t site);
// The live allocation that holds the address, or else one that was freed or is just missed.
Allocation *memory_nearest(const Device *device, uint64_t address);
bool memory_is_cuda_address(uint64_t address);

// registered.c
Registration *registered_find(const Device *device, const Allocation *allocation);
// Takes over wanted.symbol if it succeeds.
cudaError_t registered_add(ApiCall *call, Allocation wanted, Allocation **added);
void registered_forget(Device *device, const Allocation *allocation);
// Around a launch: fetches all of it, and returns what the kernel changed.
void registered_fetch(Device *device);
void registered_return(Device *device);

// in_flight.c
void in_flight_before_launch(ApiCall *call, const uint8_t *parameters, size_t size);
void in_flight_after_launch(Device *device, uint64_t end_ns);
void in_flight_after_copy(ApiCall *call, const Allocation *allocation, uint64_t address,
                          uint64_t size, uint64_t end_ns);
// Opens the pages of all work that has ended by then, and gives whether there were any.
bool in_flight_land(Device *device, uint64_t until_ns);
void in_flight_forget(Device *device, const Allocation *allocation);

// trial.c. These do nothing outside a trial.
// Takes the results, unless the program has said that it is done and they are taken.
void trial_collect(Device *device);
// A copy or fill has written these bytes.
void trial_note_write(ApiCall *call, uint64_t address, uint64_t size);

// veil.c. Likewise.
// Whether what comes from this memory, or with NULL from a kernel, is not for the host to see.
bool veil_guards(const Device *device, const Allocation *source);
// Host code is about to get so many guarded bytes. Gives whether to deny it them.
bool veil_hides(Device *device, uint64_t bytes);
// Around a copy, fill or launch.
void veil_before(Device *device, bool guards);
void veil_after(Device *device, bool guards);
void veil_lift(Device *device);
void veil_forget(Device *device, const Allocation *allocation);

// textures.c
CudaArray *array_find(const Device *device, uint64_t handle);
// Ends the array, if any, that an allocation holds.
void arrays_forget(Device *device, const Allocation *allocation);

// streams.c
// NULL for a handle that is no live stream. The address holds until the next stream is found.
CudaStream *stream_find(ApiCall *call, uint64_t handle);
void streams_end_gpu(Device *device, const DeviceContext *context);

// clock.c
// When work that is put in the stream now could start.
uint64_t clock_ready(const Device *device, const CudaStream *stream);
// Makes the stream busy until then.
void clock_hold(Device *device, CudaStream *stream, uint64_t until_ns);
// Each puts an operation on the timeline, and gives the time at which it ends.
uint64_t clock_copy(ApiCall *call, CudaStream *stream, OperationKind kind, uint64_t bytes,
                    bool is_pinned);
uint64_t clock_launch(ApiCall *call, CudaStream *stream, uint64_t blocks, LaunchResult result);

// kernels.c
// How many blocks of this shape fit on one multiprocessor at once.
uint64_t kernel_occupancy(Device *device, const LoadedKernel *kernel, uint64_t threads,
                          uint64_t dynamic_shared_bytes);
// Fills in the facts of a kernel that has its footprint.
bool kernel_query_facts(Device *device, LoadedKernel *kernel, Error *error);

#endif
