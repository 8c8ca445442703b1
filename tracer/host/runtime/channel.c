// The program's end of the socket: sends a request, and carries out the device's orders.
#include "tracer/host/runtime/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

_Thread_local int warpreel_device;
_Thread_local cudaError_t warpreel_last_error;

static pthread_once_t opened = PTHREAD_ONCE_INIT;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER; // one call at a time
static int channel = -1;
static int shared_file = -1;
static uint8_t *window;
static uint32_t thread_count;
static _Thread_local uint32_t thread_number;
static _Thread_local volatile bool is_calling;

static _Noreturn void quit(const char *why) {
    fflush(stdout);
    fprintf(stderr, "warpreel: %s\n", why);
    _exit(2);
}

// A child of the program must not speak in its parent's place.
static void leave_channel(void) {
    close(channel);
    channel = -1;
}

static void open_channel(void) {
    char *setting = getenv(WIRE_VARIABLE);
    if (!setting || !strchr(setting, ','))
        quit("this program was built for tracing, and runs only under `warpreel run`.");
    channel = (int)strtol(setting, &setting, 10);
    shared_file = (int)strtol(setting + 1, NULL, 10);
    unsetenv(WIRE_VARIABLE);
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    fcntl(shared_file, F_SETFD, FD_CLOEXEC);
    window = mmap(NULL, WIRE_WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, shared_file, 0);
    if (window == MAP_FAILED)
        quit("the program cannot map the memory that it shares with the device.");
    pthread_atfork(NULL, NULL, leave_channel);
    warpreel_catch_signals();
}

// Ahead of the program's own constructors, which may crash.
__attribute__((constructor(101))) static void start(void) {
    pthread_once(&opened, open_channel);
}

static void *at(uint64_t address) {
    return (void *)(uintptr_t)address;
}

static bool move_rows(const WireOrder *order) {
    for (uint64_t row = 0; row < order->rows; row++) {
        void *ours = at(order->address + row * order->value);
        if (order->kind == ORDER_READ)
            memcpy(window + row * order->size, ours, order->size);
        else
            memcpy(ours, window + row * order->size, order->size);
    }
    return true;
}

static bool gather(const WireOrder *order) {
    const uint32_t *sizes = (const void *)window;
    const void *const *pointers = at(order->address);
    uint8_t *next = window + order->rows * sizeof *sizes;
    for (uint64_t i = 0; i < order->rows; i++) {
        memcpy(next, pointers[i], sizes[i]);
        next += sizes[i];
    }
    return true;
}

static bool print(const WireOrder *order) {
    FILE *out = order->value == STDERR_FILENO ? stderr : stdout;
    return fwrite(window, 1, order->size, out) == order->size && fflush(out) == 0;
}

static bool map(const WireOrder *order) {
    void *placed = mmap(at(order->address), order->size, PROT_READ | PROT_WRITE, MAP_SHARED,
                        shared_file, (off_t)order->value);
    if (placed != MAP_FAILED && placed != at(order->address))
        munmap(placed, order->size);
    return placed == at(order->address);
}

static bool protect(const WireOrder *order) {
    if (order->value && !warpreel_catches_faults())
        return false;
    int access = order->value ? PROT_NONE : PROT_READ | PROT_WRITE;
    return mprotect(at(order->address), order->size, access) == 0;
}

static bool carry_out(const WireOrder *order) {
    switch (order->kind) {
    case ORDER_READ:
    case ORDER_WRITE:
        return warpreel_guard(move_rows, order);
    case ORDER_GATHER:
        return warpreel_guard(gather, order);
    case ORDER_PRINT:
        return print(order);
    case ORDER_MAP:
        return map(order);
    case ORDER_PROTECT:
        return protect(order);
    default:
        return munmap(at(order->address), order->size) == 0;
    }
}

bool warpreel_can_call(void) {
    return channel >= 0 && !is_calling;
}

bool warpreel_send(const WireRequest *request) {
    ssize_t sent = 0;
    do
        sent = send(channel, request, sizeof *request, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent >= 0;
}

static WireOrder exchange(const WireRequest *request) {
    WireOrder order;
    ssize_t got = 0;
    if (warpreel_send(request)) {
        do
            got = recv(channel, &order, sizeof order, 0);
        while (got < 0 && errno == EINTR);
    }
    if (got != sizeof order)
        quit("the program has lost its socket to the device. It must not close descriptors that "
             "it did not open.");
    return order;
}

cudaError_t warpreel_call(const char *name, WireRequest *request) {
    int kept_errno = errno;
    start();
    if (channel < 0)
        quit("a forked child of the program made a CUDA call. Only the first process is traced.");
    if (request->frames.count == 0)
        warpreel_trace(&request->frames);
    snprintf(request->name, sizeof request->name, "%s", name);
    request->device = (uint32_t)warpreel_device;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    is_calling = true;
    pthread_mutex_lock(&turn);
    if (thread_number == 0)
        thread_number = ++thread_count;
    request->thread = thread_number;
    WireOrder order = exchange(request);
    while (order.kind != ORDER_RETURN)
        order = exchange(&(WireRequest){.kind = REQUEST_ANSWER, .words = {carry_out(&order)}});
    pthread_mutex_unlock(&turn);
    is_calling = false;
    pthread_setcancelstate(cancellation, NULL);
    errno = kept_errno;
    return warpreel_fail((cudaError_t)order.value);
}

cudaError_t warpreel_fail(cudaError_t error) {
    if (error != cudaSuccess && error != cudaErrorNotReady)
        warpreel_last_error = error;
    return error;
}

cudaError_t warpreel_give(int *result, int value) {
    if (!result)
        return warpreel_fail(cudaErrorInvalidValue);
    *result = value;
    return cudaSuccess;
}

cudaError_t warpreel_refuse(const char *name, const char *what) {
    WireRequest request = {.kind = REQUEST_REFUSE, .words = {WORD(what), strlen(what)}};
    return warpreel_call(name, &request);
}
