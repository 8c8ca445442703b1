#include "tracer/gpu/driver/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void close_all(Capture *capture) {
    for (int i = 0; i < 2; i++) {
        if (capture->files[i])
            fclose(capture->files[i]);
        if (capture->own[i] >= 0)
            close(capture->own[i]);
    }
    *capture = (Capture){0};
}

bool capture_begin(Capture *capture, Error *error) {
    capture->has_begun = true;
    for (int i = 0; i < 2; i++) {
        capture->own[i] = fcntl(STDOUT_FILENO + i, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        capture->files[i] = tmpfile();
        capture->has_begun &= capture->own[i] >= 0 && capture->files[i];
    }
    if (!capture->has_begun) {
        error_set(error, "cannot make a temporary file for what a kernel prints: %s",
                  strerror(errno));
        close_all(capture);
    }
    capture_pause(capture, false);
    return capture->has_begun;
}

void capture_pause(const Capture *capture, bool is_paused) {
    for (int i = 0; capture->has_begun && i < 2; i++) {
        fflush(i ? stderr : stdout);
        dup2(is_paused ? capture->own[i] : fileno(capture->files[i]), STDOUT_FILENO + i);
    }
}

void capture_end(Capture *capture, const EngineHost *host) {
    if (!capture->has_begun)
        return;
    capture_pause(capture, true);
    for (int i = 0; host && i < 2; i++) {
        char bytes[BUFSIZ];
        rewind(capture->files[i]);
        for (size_t size; (size = fread(bytes, 1, sizeof bytes, capture->files[i])) > 0;)
            host->output(host->context, STDOUT_FILENO + i, bytes, size);
    }
    close_all(capture);
}
