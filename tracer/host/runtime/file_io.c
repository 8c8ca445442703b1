// Reading and writing files with managed or pinned memory as the buffer.
//
// The device protects pages of such memory to see host code touch them. A system call would fail
// on those pages instead of faulting, so its data goes through a buffer of ours. These definitions
// are weak, since a program may use the names for something else.
#include "tracer/host/runtime/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define WEAK_ALIAS(name, function)                                                                 \
    extern __typeof__(function) function##_alias __asm__(#name)                                    \
        __attribute__((weak, alias(#function)))

// The C library's other names for the functions that are replaced.
ssize_t __read(int descriptor, void *buffer, size_t size);
ssize_t __write(int descriptor, const void *buffer, size_t size);
ssize_t __pread64(int descriptor, void *buffer, size_t size, off_t offset);
ssize_t __pwrite64(int descriptor, const void *buffer, size_t size, off_t offset);
size_t _IO_fread(void *buffer, size_t size, size_t count, FILE *file);
size_t _IO_fwrite(const void *buffer, size_t size, size_t count, FILE *file);

// From the lowest page that was ever protected to the highest.
static _Atomic uint64_t protected_start = UINT64_MAX, protected_end;

void warpreel_note_protected(WirePages pages) {
    if (pages.start < protected_start)
        protected_start = pages.start;
    if (pages.start + pages.size > protected_end)
        protected_end = pages.start + pages.size;
}

// Returns what to give the system call in place of the buffer.
static void *stage_input(const void *buffer, size_t size) {
    uintptr_t address = (uintptr_t)buffer;
    bool may_be_protected = address < protected_end && address + size > protected_start;
    void *staged = may_be_protected ? malloc(size) : NULL;
    return staged ? staged : (void *)buffer;
}

static void *stage_output(const void *buffer, size_t size) {
    void *staged = stage_input(buffer, size);
    return staged == buffer ? staged : memcpy(staged, buffer, size);
}

static void unstage(void *staged, const void *buffer, ssize_t bytes_read) {
    if (staged == buffer)
        return;
    int saved_errno = errno;
    if (bytes_read > 0)
        memcpy((void *)buffer, staged, (size_t)bytes_read);
    free(staged);
    errno = saved_errno;
}

static ssize_t staged_read(int descriptor, void *buffer, size_t size) {
    void *staged = stage_input(buffer, size);
    ssize_t done = __read(descriptor, staged, size);
    unstage(staged, buffer, done);
    return done;
}

static ssize_t staged_pread(int descriptor, void *buffer, size_t size, off_t offset) {
    void *staged = stage_input(buffer, size);
    ssize_t done = __pread64(descriptor, staged, size, offset);
    unstage(staged, buffer, done);
    return done;
}

static size_t staged_fread(void *buffer, size_t size, size_t count, FILE *file) {
    void *staged = stage_input(buffer, size * count);
    if (staged == buffer || size == 0) {
        unstage(staged, buffer, 0);
        return _IO_fread(buffer, size, count, file);
    }
    size_t done = _IO_fread(staged, 1, size * count, file);
    unstage(staged, buffer, (ssize_t)done);
    return done / size;
}

static ssize_t staged_write(int descriptor, const void *buffer, size_t size) {
    void *staged = stage_output(buffer, size);
    ssize_t done = __write(descriptor, staged, size);
    unstage(staged, buffer, 0);
    return done;
}

static ssize_t staged_pwrite(int descriptor, const void *buffer, size_t size, off_t offset) {
    void *staged = stage_output(buffer, size);
    ssize_t done = __pwrite64(descriptor, staged, size, offset);
    unstage(staged, buffer, 0);
    return done;
}

static size_t staged_fwrite(const void *buffer, size_t size, size_t count, FILE *file) {
    void *staged = stage_output(buffer, size * count);
    size_t done = _IO_fwrite(staged, size, count, file);
    unstage(staged, buffer, 0);
    return done;
}

// std::ofstream writes its own buffer and then the program's, in one call.
static ssize_t staged_writev(int descriptor, const struct iovec *parts, int count) {
    if (count != 2)
        return syscall(SYS_writev, descriptor, parts, count);
    void *staged = stage_output(parts[1].iov_base, parts[1].iov_len);
    const struct iovec both[] = {parts[0], {staged, parts[1].iov_len}};
    ssize_t done = syscall(SYS_writev, descriptor, both, count);
    unstage(staged, parts[1].iov_base, 0);
    return done;
}

WEAK_ALIAS(read, staged_read);
WEAK_ALIAS(pread, staged_pread);
WEAK_ALIAS(fread, staged_fread);
WEAK_ALIAS(write, staged_write);
WEAK_ALIAS(pwrite, staged_pwrite);
WEAK_ALIAS(fwrite, staged_fwrite);
WEAK_ALIAS(writev, staged_writev);
