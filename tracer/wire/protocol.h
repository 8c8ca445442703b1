// What passes between the runtime library, inside the program, and the device, inside warpreel.
//
// The two share a packet socket and a file in memory. The program sends one request for a runtime
// call. The device then gives orders, each of which the program carries out and answers, and ends
// with ORDER_RETURN. Bulk bytes pass through the window, which is the start of the shared file:
//
//     program                            device
//     REQUEST_COPY to, from, size  --->
//                                  <---  ORDER_READ from, size
//     REQUEST_ANSWER (window full) --->
//                                  <---  ORDER_RETURN cudaSuccess
//
// Both ends come from one build, so the format is not stable. The device trusts none of it.
#ifndef WARPREEL_WIRE_PROTOCOL_H
#define WARPREEL_WIRE_PROTOCOL_H

#include "tracer/base/error.h"

#include <stddef.h>
#include <stdint.h>

// Holds "SOCKET,FILE": the two descriptors that the program inherits.
#define WIRE_VARIABLE "WARPREEL_CHANNEL"

enum {
    WIRE_WINDOW_BYTES = 1 << 20,
    WIRE_WORDS = 6,
    WIRE_FRAMES = 64,
    WIRE_NAME_BYTES = 64,
    WIRE_RANGE_BYTES = 128,
    WIRE_GREATEST_PRIORITY = -5, // of a stream; the least is 0
};

// Beside each are its words. Those with a star are addresses in the program for results.
typedef enum {
    REQUEST_ANSWER,      // whether the order was carried out
    REQUEST_SIGNAL,      // signal, address, WireFault: last words, which get no reply
    REQUEST_REFUSE,      // text, length: what the call needs and warpreel lacks
    REQUEST_CLOSED_PAGE, // address: host code faulted there. Success means to try again

    REQUEST_ADD_MODULE,   // *number, PTX, length
    REQUEST_ADD_KERNEL,   // module, host function, name, length
    REQUEST_ADD_VARIABLE, // module, host variable, name, length
    REQUEST_ADD_MANAGED,  // module, *pointer, name, length
    REQUEST_ADD_IN_PLACE, // module, host variable, name, length: managed where the host has it
    REQUEST_LOAD_MODULES,
    REQUEST_FIND_SYMBOL, // *address, *size, host variable

    REQUEST_STICKY_ERROR,
    REQUEST_DEVICE_COUNT, // *count
    REQUEST_CHECK_DEVICE, // device
    REQUEST_PROPERTIES,   // *properties, device
    REQUEST_ATTRIBUTE,    // *value, attribute, device
    REQUEST_SYNCHRONIZE,
    REQUEST_RESET,
    REQUEST_SET,         // WireSetting, value
    REQUEST_GET,         // WireSetting, *value
    REQUEST_PEER_QUERY,  // *value, attribute, device, peer
    REQUEST_PEER_ACCESS, // peer, whether to enable, flags

    REQUEST_STREAM_CREATE,      // *stream, flags, priority
    REQUEST_STREAM_DESTROY,     // stream
    REQUEST_STREAM_DESCRIBE,    // stream, WireStreamFact, *value
    REQUEST_STREAM_SYNCHRONIZE, // stream
    REQUEST_STREAM_QUERY,       // stream
    REQUEST_STREAM_WAIT,        // stream, event
    REQUEST_STREAM_CALLBACK,    // stream
    REQUEST_EVENT_CREATE,       // *event, flags
    REQUEST_EVENT_DESTROY,      // event
    REQUEST_EVENT_RECORD,       // event, stream
    REQUEST_EVENT_SYNCHRONIZE,  // event
    REQUEST_EVENT_QUERY,        // event
    REQUEST_EVENT_ELAPSED,      // *milliseconds, start, end

    REQUEST_ALLOCATE,           // *pointer, size, cudaMemoryType, stream
    REQUEST_ALLOCATE_PITCHED,   // *pointer, *pitch, width, height, depth
    REQUEST_FREE,               // pointer, cudaMemoryType, whether in a stream, stream
    REQUEST_REGISTER,           // pointer, size, flags
    REQUEST_UNREGISTER,         // pointer
    REQUEST_DEVICE_POINTER,     // *pointer, host pointer
    REQUEST_MEMORY_INFO,        // *unused, *total
    REQUEST_POINTER_ATTRIBUTES, // *attributes, pointer
    REQUEST_ADVISE,             // pointer, size, stream
    REQUEST_COPY,               // a WireCopy
    REQUEST_FILL,               // a WireCopy, with `byte` in place of `from`

    REQUEST_ARRAY_CREATE,    // *array, format, width, height, depth, flags
    REQUEST_ARRAY_FREE,      // array
    REQUEST_ARRAY_DESCRIBE,  // array, *format, *extent, *flags
    REQUEST_TEXTURE_CREATE,  // *texture, resource, sampling
    REQUEST_TEXTURE_DESTROY, // texture

    REQUEST_LAUNCH,            // a WireLaunch
    REQUEST_KERNEL_ATTRIBUTES, // *attributes, kernel
    REQUEST_KERNEL_SET,        // kernel, attribute, value
    REQUEST_OCCUPANCY,         // *blocks, kernel, threads, shared bytes
    REQUEST_AVAILABLE_SHARED,  // *bytes, kernel, blocks, threads

    REQUEST_LAB, // WireLabCall, name, length, and *result or an answer
    REQUEST_KIND_COUNT
} RequestKind;

// What a device remembers for the program. The cudaLimit values follow SETTING_LIMITS.
typedef enum { SETTING_FLAGS, SETTING_CACHE, SETTING_BANK_SIZE, SETTING_LIMITS } WireSetting;
typedef enum { STREAM_FLAGS, STREAM_PRIORITY, STREAM_DEVICE, STREAM_NUMBER } WireStreamFact;
typedef enum { FAULT_NONE, FAULT_ACCESS, FAULT_STACK_OVERFLOW } WireFault;
typedef enum { LAB_BEGIN, LAB_END, LAB_ARRAY, LAB_NUMBER, LAB_ANSWER } WireLabCall;
typedef enum { SIDE_POINTER, SIDE_SYMBOL, SIDE_ARRAY } WireSideKind;

// One end of a copy.
typedef struct {
    uint64_t kind;              // WireSideKind
    uint64_t handle;            // a pointer, a host variable or a cudaArray_t
    uint64_t x, y, z;           // where the copy starts: bytes, rows, slices
    uint64_t pitch, slice_rows; // of a pointer; an array has its own
} WireSide;

typedef enum {
    SHAPE_LINE,   // `width` bytes in a row, which in an array run on into the next rows
    SHAPE_BYTES,  // a box, `width` bytes across
    SHAPE_TEXELS, // a box whose width, and an array's x, count that array's elements
} WireShape;

typedef struct {
    WireSide to, from;
    uint64_t shape; // WireShape
    uint64_t width, height, depth;
    uint64_t direction; // cudaMemcpyKind
    uint64_t byte;
    uint64_t stream, is_async;
} WireCopy;

typedef struct {
    uint64_t kernel;    // the host function
    uint64_t arguments; // the array of pointers to them
    uint32_t grid[3], block[3];
    uint64_t shared_bytes, stream, is_cooperative;
    char range[WIRE_RANGE_BYTES];
} WireLaunch;

// Addresses inside the calling instructions of the program's own file, innermost first.
typedef struct {
    uint32_t count;
    uint32_t addresses[WIRE_FRAMES];
} WireFrames;

typedef struct {
    uint32_t kind;   // RequestKind
    uint32_t device; // the calling thread's current one
    uint32_t thread;
    WireFrames frames;
    char name[WIRE_NAME_BYTES]; // the function that the program called
    union {
        uint64_t words[WIRE_WORDS];
        WireCopy copy;
        WireLaunch launch;
    };
} WireRequest;

typedef enum {
    ORDER_RETURN, // the call ends, with the cudaError_t in `value`
    ORDER_READ,   // copy `rows` runs of `size` bytes, `value` apart, from `address` to the window
    ORDER_WRITE,  // the same, from the window
    ORDER_GATHER, // the window holds `rows` 32-bit sizes, and `address` as many pointers: append
                  // what each points to
    ORDER_PRINT,  // `size` bytes of the window go to descriptor `value`, through stdio
    ORDER_MAP,    // map `size` bytes of the shared file, from offset `value`, at `address`
    ORDER_UNMAP,
    ORDER_PROTECT, // close `size` bytes at `address` to host code, or open them if `value` is 0
} OrderKind;

typedef struct {
    uint64_t kind; // OrderKind
    uint64_t address, size, rows, value;
} WireOrder;

// Turns a packet into a request whose kind, counts and strings are safe to use. What the words
// mean is checked by the call that takes them.
bool wire_decode(const void *packet, size_t size, WireRequest *request, Error *error);

#endif
