// Compiling with nvcc: the PTX stays as text in the fat binary, and the toolkit's runtime is left
// out. Optimized PTX has no names or types, so a second compile with -G runs alongside.
#include "tracer/host/compile/cache.h"
#include "tracer/host/compile/toolchain.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DESCRIBED "described.ptx"
#define KEPT "kept"

static void add_device_flags(const Flags *flags, Words *command) {
    words_split(command, "-x cu --no-compress --extended-lambda --expt-relaxed-constexpr");
    if (flags->relocatable)
        words_add(command, "-rdc=true");
    if (flags->fast_math)
        words_add(command, "--use_fast_math");
    if (flags->separate_multiply_add)
        words_add(command, "-fmad=false");
    if (flags->device_debug)
        words_add(command, "-G");
}

static void begin_command(const Job *job, Words *command) {
    const Flags *flags = job->flags;
    words_add(command, job->toolchain->program);
    words_print(command, "-arch=compute_%u", flags->architecture);
    words_print(command, "-code=compute_%u", flags->architecture);
    // nvcc starts each file with cuda_runtime.h, and finds ours first.
    words_print(command, "-I%s/nvcc", job->toolchain->headers);
    words_append(command, &flags->preprocessor);
    words_print(command, "-I%s", job->toolchain->headers);
    if (job->language == LANGUAGE_CUDA)
        add_device_flags(flags, command);
    if (flags->standard && job->language != LANGUAGE_C)
        words_print(command, "-std=%s", flags->standard);
    if (flags->quiet)
        words_add(command, "-w");
    for (size_t i = 0; i < flags->host.count; i++)
        words_print(command, "-Xcompiler=%s", flags->host.items[i]);
    words_add(command, "-Xcompiler=" HOST_LINE_FLAGS);
}

static bool start_describing(const Job *job, Process *process, Error *error) {
    Words command = {0};
    begin_command(job, &command);
    words_split(&command, "-G -ptx -o");
    words_print(&command, "%s/" DESCRIBED, job->folder);
    words_add(&command, job->source);
    return words_start(&command, process, error);
}

static void read_kept(const char *kept, const char *ending, Text *text) {
    DIR *folder = opendir(kept);
    if (!folder)
        return;
    for (struct dirent *file; !text->length && (file = readdir(folder));)
        if (text_ends_with(file->d_name, ending))
            cache_read(kept, file->d_name, text);
    closedir(folder);
}

// Turns each pragma of warpreel_phase back into a comment of the same length, so that nothing in
// the object moves.
static bool restore_phases(const Job *job, Error *error) {
    static const char pragma[] = ".pragma \"warpreel:phase ", comment[] = "// warpreel:phase ";
    static const char closing[] = "\";\n";
    Text object = {0};
    cache_read(job->folder, UNIT_OBJECT, &object);
    char *at = object.bytes, *end = at + object.length, *close;
    while ((at = memmem(at, (size_t)(end - at), pragma, strlen(pragma))) &&
           (close = memmem(at, (size_t)(end - at), closing, strlen(closing)))) {
        memset(at, ' ', strlen(pragma));
        memcpy(at + strlen(pragma) - strlen(comment), comment, sizeof comment - 1);
        memset(close, '\n', strlen(closing));
        at = close;
    }
    bool written = cache_write(job->folder, UNIT_OBJECT, &object, error);
    text_free(&object);
    return written;
}

static bool compile_object(Job *job, const char *kept, Error *error) {
    if (mkdir(kept, S_IRWXU) != 0)
        return error_set(error, "cannot make %s: %s", kept, strerror(errno));
    Words command = {0};
    begin_command(job, &command);
    if (!job->flags->device_debug)
        words_add(&command, "-lineinfo");
    words_split(&command, "--keep --keep-dir");
    words_add(&command, kept);
    job_add_files(job, &command);
    if (!words_run(&command, &job->messages, &job->succeeded, error))
        return false;
    read_kept(kept, ".ptx", &job->ptx);
    read_kept(kept, ".cpp1.ii", &job->preprocessed);
    return !job->succeeded || restore_phases(job, error);
}

static bool compile_cuda(Job *job, Error *error) {
    Process describing;
    bool alongside = !job->flags->device_debug;
    if (alongside && !start_describing(job, &describing, error))
        return false;
    char *kept = text_format("%s/" KEPT, job->folder);
    bool ran = compile_object(job, kept, error);
    free(kept);
    if (!alongside)
        text_add(&job->described, text_string(&job->ptx), job->ptx.length);
    else if (words_finish(&describing, NULL))
        cache_read(job->folder, DESCRIBED, &job->described);
    cache_remove(job->folder, DESCRIBED);
    cache_remove(job->folder, KEPT);
    return ran;
}

static void begin_link(const Toolchain *toolchain, Words *command) {
    (void)toolchain;
    words_add(command, "g++");
}

const Route nvcc_route = {
    .name = "nvcc",
    .version_marker = ", V",
    .whereabouts = &nvcc_whereabouts,
    .begin_command = begin_command,
    .compile_cuda = compile_cuda,
    .begin_link = begin_link,
};
