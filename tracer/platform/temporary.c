#include "tracer/platform/temporary.h"

#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool can_hold_programs(const char *folder) {
    struct statvfs system;
    return access(folder, W_OK | X_OK) == 0 && statvfs(folder, &system) == 0 &&
           !(system.f_flag & ST_NOEXEC);
}

StringList temporary_folders(void) {
    const char *candidates[] = {getenv("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    StringList folders = {0};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        char *real = candidates[i] ? realpath(candidates[i], NULL) : NULL;
        if (real && can_hold_programs(real))
            strings_add(&folders, real);
        free(real);
    }
    return folders;
}
