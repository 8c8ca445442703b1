#include "tracer/platform/shared_file.h"

#include "tracer/base/numbers.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

bool shared_file_open(SharedFile *file, Error *error) {
    *file = (SharedFile){memfd_create("warpreel", MFD_CLOEXEC | MFD_ALLOW_SEALING), 0};
    if (file->descriptor >= 0 &&
        fcntl(file->descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) == 0)
        return true;
    error_set(error, "cannot make memory to share with the program: %s", strerror(errno));
    shared_file_close(file);
    return false;
}

// Growing a file past `ulimit -f` raises a fatal signal.
static bool may_grow_to(uint64_t size) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

bool shared_file_map(SharedFile *file, uint64_t size, SharedPages *pages) {
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    size = (size + page - 1) / page * page;
    uint64_t end = file->size + size;
    if (!may_grow_to(end) || ftruncate(file->descriptor, (off_t)end) != 0)
        return false;
    void *bytes =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor, (off_t)file->size);
    if (bytes != MAP_FAILED)
        *pages = (SharedPages){bytes, file->size, size};
    file->size = end;
    return bytes != MAP_FAILED;
}

void shared_file_find_touched(const SharedFile *file, SharedPages pages, uint64_t offset,
                              uint64_t *start, uint64_t *end) {
    off_t data = lseek(file->descriptor, (off_t)(pages.offset + offset), SEEK_DATA);
    *end = pages.size;
    if (data < 0) {
        *start = errno == ENXIO ? pages.size : offset;
        return;
    }
    *start = smaller((uint64_t)data - pages.offset, pages.size);
    off_t hole = *start < pages.size ? lseek(file->descriptor, data, SEEK_HOLE) : -1;
    if (hole > data)
        *end = smaller((uint64_t)hole - pages.offset, pages.size);
}

void shared_file_release(const SharedFile *file, SharedPages pages) {
    assert(pages.offset + pages.size <= file->size);
    munmap(pages.bytes, pages.size);
    fallocate(file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)pages.offset,
              (off_t)pages.size);
}

void shared_file_close(SharedFile *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}
