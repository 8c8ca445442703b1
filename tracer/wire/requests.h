// Every request that the runtime library makes of the device: the table, then the argument types.
//
// A row `ROW(name, Type, ...)` declares the kind REQUEST_name, the member `Type name` of
// WireRequest, and the handler `serve_name(ApiCall *, const Type *)` in tracer/device/api. The
// runtime library sends it with FORWARD(name, .field = value, ...).
#ifndef WARPREEL_WIRE_REQUESTS_H
#define WARPREEL_WIRE_REQUESTS_H

#include <stdint.h>

// Whether a call fails with the device's sticky error, once the program has been told of it.
typedef enum { STICKY_FAILS, STICKY_IGNORED } StickyPolicy;

// The last column names a function in protocol.c that rejects malformed arguments: a string with no
// end, or a value outside one of our own enums. Whatever a real program can get wrong is checked by
// the handler, which returns CUDA's error for it.
// clang-format off
#define REQUEST_TABLE(ROW) \
    ROW(unsupported,        WireUnsupported,       STICKY_IGNORED, NULL) \
    ROW(page_fault,         WirePageFault,         STICKY_IGNORED, NULL) \
    ROW(step_done,          WireNoArguments,       STICKY_IGNORED, NULL) \
    ROW(clock_read,         WireNoArguments,       STICKY_IGNORED, NULL) \
    ROW(mpi_buffer,         WireMpiBuffer,         STICKY_IGNORED, NULL) \
    ROW(register_module,    WireRegisterModule,    STICKY_IGNORED, NULL) \
    ROW(register_symbol,    WireRegisterSymbol,    STICKY_IGNORED, validate_symbol) \
    ROW(load_modules,       WireNoArguments,       STICKY_IGNORED, NULL) \
    ROW(find_symbol,        WireFindSymbol,        STICKY_FAILS,   NULL) \
    ROW(driver_failure,     WireDriverFailure,     STICKY_IGNORED, NULL) \
    ROW(load_module,        WireLoadModule,        STICKY_FAILS,   NULL) \
    ROW(unload_module,      WireModule,            STICKY_FAILS,   NULL) \
    ROW(module_symbol,      WireModuleSymbol,      STICKY_FAILS,   NULL) \
    ROW(address_range,      WireAddressRange,      STICKY_IGNORED, NULL) \
    ROW(compile,            WireCompile,           STICKY_IGNORED, NULL) \
    ROW(compiled_output,    WireCompiledOutput,    STICKY_IGNORED, NULL) \
    ROW(driver_facts,       WireResult,            STICKY_IGNORED, NULL) \
    ROW(device_count,       WireResult,            STICKY_IGNORED, NULL) \
    ROW(check_device,       WireDevice,            STICKY_IGNORED, NULL) \
    ROW(device_properties,  WireDeviceProperties,  STICKY_IGNORED, NULL) \
    ROW(device_attribute,   WireDeviceAttribute,   STICKY_IGNORED, NULL) \
    ROW(device_synchronize, WireNoArguments,       STICKY_FAILS,   NULL) \
    ROW(device_reset,       WireNoArguments,       STICKY_IGNORED, NULL) \
    ROW(set_setting,        WireSetSetting,        STICKY_FAILS,   validate_set_setting) \
    ROW(get_setting,        WireGetSetting,        STICKY_FAILS,   validate_get_setting) \
    ROW(set_limit,          WireSetLimit,          STICKY_FAILS,   NULL) \
    ROW(get_limit,          WireGetLimit,          STICKY_FAILS,   NULL) \
    ROW(peer_attribute,     WirePeerAttribute,     STICKY_IGNORED, NULL) \
    ROW(peer_access,        WirePeerAccess,        STICKY_FAILS,   NULL) \
    ROW(stream_create,      WireStreamCreate,      STICKY_FAILS,   NULL) \
    ROW(stream_destroy,     WireStream,            STICKY_FAILS,   NULL) \
    ROW(stream_attribute,   WireStreamAttribute,   STICKY_FAILS,   NULL) \
    ROW(stream_synchronize, WireStream,            STICKY_FAILS,   NULL) \
    ROW(stream_query,       WireStream,            STICKY_FAILS,   NULL) \
    ROW(stream_wait_event,  WireStreamEvent,       STICKY_FAILS,   NULL) \
    ROW(stream_callback,    WireStream,            STICKY_FAILS,   NULL) \
    ROW(callback_done,      WireStream,            STICKY_IGNORED, NULL) \
    ROW(event_create,       WireEventCreate,       STICKY_FAILS,   NULL) \
    ROW(event_destroy,      WireEvent,             STICKY_FAILS,   NULL) \
    ROW(event_record,       WireStreamEvent,       STICKY_FAILS,   NULL) \
    ROW(event_synchronize,  WireEvent,             STICKY_FAILS,   NULL) \
    ROW(event_query,        WireEvent,             STICKY_FAILS,   NULL) \
    ROW(event_elapsed,      WireEventElapsed,      STICKY_FAILS,   NULL) \
    ROW(allocate,           WireAllocate,          STICKY_FAILS,   NULL) \
    ROW(allocate_pitched,   WireAllocatePitched,   STICKY_FAILS,   NULL) \
    ROW(deallocate,         WireDeallocate,        STICKY_FAILS,   NULL) \
    ROW(host_register,      WireHostRegister,      STICKY_FAILS,   NULL) \
    ROW(host_unregister,    WirePointer,           STICKY_FAILS,   NULL) \
    ROW(device_pointer,     WirePointerQuery,      STICKY_FAILS,   NULL) \
    ROW(pointer_attributes, WirePointerQuery,      STICKY_IGNORED, NULL) \
    ROW(memory_info,        WireMemoryInfo,        STICKY_FAILS,   NULL) \
    ROW(memory_hint,        WireMemoryHint,        STICKY_FAILS,   NULL) \
    ROW(copy,               WireCopy,              STICKY_FAILS,   validate_copy) \
    ROW(memory_set,         WireMemset,            STICKY_FAILS,   NULL) \
    ROW(array_create,       WireArrayCreate,       STICKY_FAILS,   NULL) \
    ROW(array_free,         WireArray,             STICKY_FAILS,   NULL) \
    ROW(array_info,         WireArrayInfo,         STICKY_FAILS,   NULL) \
    ROW(texture_create,     WireTextureCreate,     STICKY_FAILS,   NULL) \
    ROW(texture_destroy,    WireTexture,           STICKY_FAILS,   NULL) \
    ROW(launch,             WireLaunch,            STICKY_FAILS,   validate_launch) \
    ROW(kernel_attributes,  WireKernelAttributes,  STICKY_FAILS,   NULL) \
    ROW(kernel_configure,   WireKernelConfigure,   STICKY_FAILS,   NULL) \
    ROW(occupancy,          WireOccupancy,         STICKY_FAILS,   NULL) \
    ROW(available_shared,   WireAvailableShared,   STICKY_FAILS,   NULL) \
    ROW(library_call,       WireLibraryCall,       STICKY_FAILS,   NULL) \
    ROW(library_message,    WireLibraryMessage,    STICKY_IGNORED, validate_message) \
    ROW(library_scalar,     WireLibraryScalar,     STICKY_IGNORED, NULL) \
    ROW(lab_begin,          WireNoArguments,       STICKY_IGNORED, NULL) \
    ROW(lab_end,            WireNoArguments,       STICKY_IGNORED, NULL) \
    ROW(lab_array,          WireLabQuery,          STICKY_IGNORED, NULL) \
    ROW(lab_number,         WireLabQuery,          STICKY_IGNORED, NULL) \
    ROW(lab_answer,         WireLabAnswer,         STICKY_IGNORED, NULL)
// clang-format on

// The program may send any bits, so fields are plain integers, and never bool or an enum type.

typedef uint64_t WireAddress; // a pointer, as the program has it
typedef uint64_t WireOutput;  // the address in the program at which to store a result
typedef uint64_t WireHandle;  // of a stream, event, array or texture

// Text in the program's memory.
typedef struct {
    WireAddress start;
    uint64_t length;
} WireString;

typedef struct {
    uint64_t unused;
} WireNoArguments;

typedef struct {
    WireOutput result;
} WireResult;

// The result of driver_facts.
typedef struct {
    int32_t version; // 13000 for CUDA 13.0; 0 for a simulated GPU, which suits any toolkit
    int32_t greatest_priority; // of a stream; the least is 0
} WireDriverFacts;

typedef struct {
    WireAddress pointer;
} WirePointer;

typedef struct {
    WireString feature; // what the call needs and warpreel does not support
} WireUnsupported;

typedef struct {
    WireAddress pointer;
    uint64_t is_write; // as far as the program can tell
    uint64_t can_step; // it can stop again after one instruction
} WirePageFault;

// Modules.

typedef struct {
    WireOutput result; // the module's number
    WireString ptx;
} WireRegisterModule;

typedef enum {
    HOST_SYMBOL_KERNEL,           // `host` is its stub function
    HOST_SYMBOL_VARIABLE,         // `host` is the host's shadow of it
    HOST_SYMBOL_MANAGED,          // `host` is a pointer variable, for the device to fill in
    HOST_SYMBOL_MANAGED_IN_PLACE, // `host` is the variable itself, which stays in host memory
    HOST_SYMBOL_KIND_COUNT
} HostSymbolKind;

typedef struct {
    uint64_t kind; // HostSymbolKind
    uint64_t module;
    WireAddress host;
    WireString name;
} WireRegisterSymbol;

typedef struct {
    WireOutput address_result, size_result;
    WireAddress symbol;
} WireFindSymbol;

// The driver API and NVRTC.

// Why the library fails a call by itself.
typedef enum {
    DRIVER_NOT_INITIALIZED,
    DRIVER_NO_CONTEXT,
    DRIVER_DESTROYED_CONTEXT,
    DRIVER_UNKNOWN_CONTEXT,
    DRIVER_BAD_EXTRA,
    DRIVER_FAILURE_COUNT
} DriverFailure;

typedef struct {
    uint64_t cause; // DriverFailure
} WireDriverFailure;

typedef enum {
    LOAD_MODULE,
    LOAD_CHECK_INPUT, // of a link, so other inputs may define its symbols
    LOAD_CHECK_LINK,
    LOAD_MISSING_FILE, // these two only say why there is no PTX
    LOAD_MACHINE_CODE
} LoadStep;

enum { WIRE_LOG_BYTES = 1024 };
// What stands between the parts of linked PTX.
#define WIRE_NEXT_PTX "\n// warpreel:next\n"

typedef struct {
    WireOutput result;     // the module's handle
    WireOutput log_result; // up to WIRE_LOG_BYTES, if the PTX is wrong
    uint64_t step;         // LoadStep
    WireString ptx;
    WireString path; // only a name for it; may be empty
} WireLoadModule;

typedef struct {
    WireHandle module;
} WireModule;

typedef struct {
    WireOutput result, size_result; // a kernel's handle; or a variable's address and size, or 0
    WireHandle module;
    WireString name;
    uint64_t is_kernel;
} WireModuleSymbol;

typedef struct {
    WireOutput start_result, size_result; // each may be 0
    WireAddress pointer;
} WireAddressRange;

// Each string here is several, and each of those ends with a NUL.
typedef struct {
    WireOutput result; // a WireCompiled
    WireString files;  // a name and a text for each, the program's own first
    WireString options, expressions;
} WireCompile;

typedef struct {
    uint64_t status; // nvrtcResult
    uint64_t number, output_bytes;
    uint64_t names_real_gpu; // an option has sm_NN, as opposed to compute_NN
} WireCompiled;

typedef struct {
    WireOutput result; // the log, the PTX and each lowered name, each with its NUL
    uint64_t number;
} WireCompiledOutput;

// Devices.

typedef struct {
    int64_t device;
} WireDevice;

typedef struct {
    WireOutput result;
    int64_t device;
} WireDeviceProperties;

typedef struct {
    WireOutput result;
    uint64_t attribute; // cudaDeviceAttr
    int64_t device;
} WireDeviceAttribute;

typedef enum { SETTING_FLAGS, SETTING_CACHE, SETTING_BANK_SIZE, SETTING_COUNT } DeviceSetting;

typedef struct {
    uint64_t setting; // DeviceSetting
    uint64_t value;
} WireSetSetting;

typedef struct {
    WireOutput result;
    uint64_t setting; // DeviceSetting
} WireGetSetting;

typedef struct {
    uint64_t limit; // cudaLimit
    uint64_t value;
} WireSetLimit;

typedef struct {
    WireOutput result;
    uint64_t limit; // cudaLimit
} WireGetLimit;

typedef struct {
    WireOutput result;
    uint64_t attribute; // cudaDeviceP2PAttr
    int64_t device, peer;
} WirePeerAttribute;

typedef struct {
    int64_t peer;
    uint64_t enable, flags;
} WirePeerAccess;

// Streams and events.

typedef struct {
    WireOutput result;
    uint64_t flags;
    int64_t priority;
} WireStreamCreate;

typedef struct {
    WireHandle stream;
} WireStream;

typedef enum { STREAM_FLAGS, STREAM_PRIORITY, STREAM_DEVICE, STREAM_ID } StreamAttribute;

typedef struct {
    WireOutput result;
    WireHandle stream;
    uint64_t attribute; // StreamAttribute
} WireStreamAttribute;

typedef struct {
    WireHandle stream, event;
} WireStreamEvent;

typedef struct {
    WireOutput result;
    uint64_t flags;
} WireEventCreate;

typedef struct {
    WireHandle event;
} WireEvent;

typedef struct {
    WireOutput result; // milliseconds
    WireHandle start, end;
} WireEventElapsed;

// Memory.

typedef struct {
    WireOutput result;
    uint64_t size;
    uint64_t type; // cudaMemoryType
    uint64_t is_async;
    WireHandle stream;
} WireAllocate;

typedef struct {
    WireOutput result, pitch_result;
    uint64_t width, height, depth;
} WireAllocatePitched;

typedef struct {
    WireAddress pointer;
    uint64_t type; // the cudaMemoryType that the call is meant for
    uint64_t is_async;
    WireHandle stream;
} WireDeallocate;

typedef struct {
    WireAddress pointer;
    uint64_t size, flags;
} WireHostRegister;

typedef struct {
    WireOutput result;
    WireAddress pointer;
} WirePointerQuery;

typedef struct {
    WireAddress pointer;
} WireMpiBuffer;

typedef struct {
    WireOutput free_result, total_result; // each may be 0
} WireMemoryInfo;

// A prefetch, advice or attachment, for a range of managed memory.
typedef struct {
    WireAddress pointer;
    uint64_t size;
    uint64_t is_in_stream;
    WireHandle stream;
} WireMemoryHint;

// Copies and memsets.

typedef enum {
    ENDPOINT_POINTER,
    ENDPOINT_SYMBOL,
    ENDPOINT_ARRAY,
    ENDPOINT_KIND_COUNT
} EndpointKind;

// The source or the destination of a copy.
typedef struct {
    uint64_t kind;              // EndpointKind
    uint64_t handle;            // a pointer, a host variable or a cudaArray_t
    uint64_t x, y, z;           // where the copy starts: bytes, rows, slices
    uint64_t pitch, slice_rows; // of a pointer; an array has its own
} WireEndpoint;

typedef enum {
    COPY_LINEAR, // `width` consecutive bytes, which in an array continue into the next rows
    COPY_BYTES,  // a box, `width` bytes across
    COPY_TEXELS, // a box whose width, and an array's x, count that array's elements
    COPY_LAYOUT_COUNT
} CopyLayout;

typedef struct {
    WireEndpoint to, from;
    uint64_t layout; // CopyLayout
    uint64_t width, height, depth;
    uint64_t direction; // cudaMemcpyKind
    WireHandle stream;
    uint64_t is_async;
} WireCopy;

typedef struct {
    WireAddress pointer;
    uint64_t pitch, slice_rows;
    uint64_t width, height, depth; // bytes, rows, slices
    uint64_t byte;                 // the whole int that the program passed; its lowest byte is used
    WireHandle stream;
    uint64_t is_async;
    uint64_t element_bytes; // 2 or 4 to use that many bytes of `byte`
} WireMemset;

// Arrays and textures.

typedef struct {
    WireOutput result;
    WireAddress format; // of a cudaChannelFormatDesc
    uint64_t width, height, depth, flags;
} WireArrayCreate;

typedef struct {
    WireHandle array;
} WireArray;

typedef struct {
    WireOutput format_result, extent_result, flags_result; // each may be 0
    WireHandle array;
} WireArrayInfo;

typedef struct {
    WireOutput result;
    WireAddress resource, sampling; // of a cudaResourceDesc and a cudaTextureDesc
} WireTextureCreate;

typedef struct {
    WireHandle texture;
} WireTexture;

// Kernels. A kernel is known by the address of its host stub, or by a handle from module_symbol.

enum { WIRE_RANGE_BYTES = 128 };

typedef struct {
    WireAddress kernel;
    WireAddress arguments; // the array of pointers to them
    uint32_t grid[3], block[3];
    uint64_t shared_bytes;
    WireHandle stream;
    uint64_t is_cooperative;
    uint64_t is_packed, packed_bytes; // `arguments` is instead a buffer that holds them all
    char range[WIRE_RANGE_BYTES];     // the current NVTX range
} WireLaunch;

typedef struct {
    WireOutput result;
    WireAddress kernel;
} WireKernelAttributes;

typedef struct {
    WireAddress kernel;
    uint64_t attribute; // cudaFuncAttribute
    int64_t value;
} WireKernelConfigure;

typedef struct {
    WireOutput result; // blocks for each multiprocessor
    WireAddress kernel;
    int64_t threads;
    uint64_t shared_bytes;
} WireOccupancy;

typedef struct {
    WireOutput result; // bytes
    WireAddress kernel;
    int64_t blocks, threads;
} WireAvailableShared;

// Calls of cuBLAS, cuFFT and cuRAND. The program does their arithmetic, on copies of the operands.

enum { OPERAND_AXES = 4, OPERAND_NAME_BYTES = 24 };
enum { OPERAND_READ = 1, OPERAND_WRITE = 2 };
// Which part of a matrix is used. Its rows are axis 0, and its columns axis 1.
enum { TRIANGLE_UPPER = 1, TRIANGLE_LOWER = 2, TRIANGLE_NO_DIAGONAL = 4 };

typedef struct {
    uint64_t count;  // 0 stands for 1
    uint64_t stride; // in elements
} WireAxis;

// The elements of one array that a call reads or writes.
typedef struct {
    char name[OPERAND_NAME_BYTES]; // as in NVIDIA's manual; it need have no end
    WireAddress pointer;
    WireAddress copy; // room in the program, with the same layout; 0 if it has run out
    uint64_t element_bytes;
    uint32_t access;   // OPERAND_READ, OPERAND_WRITE, both, or 0: the pointer may be anything
    uint32_t triangle; // 0 for all elements
    WireAxis axes[OPERAND_AXES];
} WireOperand;

// The bytes from its first element to the end of its last; UINT64_MAX on overflow.
static inline uint64_t wire_operand_span(const WireOperand *operand) {
    uint64_t span = 1, step = 0;
    for (const WireAxis *axis = operand->axes; axis < operand->axes + OPERAND_AXES; axis++)
        if (axis->count > 0 && (__builtin_mul_overflow(axis->count - 1, axis->stride, &step) ||
                                __builtin_add_overflow(span, step, &span)))
            return UINT64_MAX;
    return __builtin_mul_overflow(span, operand->element_bytes, &span) ? UINT64_MAX : span;
}

typedef struct {
    WireAddress operands; // an array of WireOperand
    uint64_t operand_count;
    WireHandle stream;
    uint64_t flops;
    uint32_t is_double;       // they are in double precision
    uint32_t host_waits;      // the call returns a result to the host
    uint32_t forbids_overlap; // of an output with an input
    uint32_t is_peek; // only fetch the operands, as they tell what the call itself will touch
} WireLibraryCall;

typedef enum {
    MESSAGE_NOTE,    // where results differ from NVIDIA's
    MESSAGE_INVALID, // the call has a wrong argument
    MESSAGE_REFUSAL,
    MESSAGE_KIND_COUNT
} LibraryMessageKind;

typedef struct {
    uint64_t kind; // LibraryMessageKind
    WireString text;
    WireString status; // for MESSAGE_INVALID: the name of what the call returns
} WireLibraryMessage;

// Fails if the host cannot follow this pointer to a scalar because it is to device memory.
typedef struct {
    WireAddress pointer;
    WireString name;
} WireLibraryScalar;

// The calls of <warpreel_lab.h>.

typedef struct {
    WireOutput result;
    WireString name;
    uint64_t is_real; // the number is wanted as a double
} WireLabQuery;

typedef struct {
    WireString name;
    int64_t value;
    uint64_t is_real; // the value is the bits of a double
} WireLabAnswer;

#endif
