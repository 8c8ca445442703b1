// Compiling with nvcc: the PTX stays as text in the fat binary, and the toolkit's runtime is left
// out. Optimized PTX has no names or types, so a second compile with -G runs alongside.
#include "tracer/host/compile/cache_root.h"
#include "tracer/host/compile/nvcc_omissions.h"
#include "tracer/host/compile/toolchain.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEBUG_PTX "debug.ptx"
#define KEEP_FOLDER "kept"

static void add_device_flags(const CompilerFlags *flags, StringList *command) {
    strings_split(command, "-x cu --no-compress --extended-lambda --expt-relaxed-constexpr");
    if (flags->relocatable)
        strings_add(command, "-rdc=true");
    if (flags->fast_math)
        strings_add(command, "--use_fast_math");
    strings_append(command, &flags->precision);
    if (flags->no_fmad)
        strings_add(command, "-fmad=false");
    if (flags->device_debug)
        strings_add(command, "-G");
}

static void begin_command(const CompileJob *job, StringList *command) {
    const CompilerFlags *flags = job->flags;
    if (job->folder) // so that a killed nvcc leaves nothing elsewhere
        strings_print(command, "TMPDIR=%s", job->folder);
    strings_add(command, job->toolchain->program);
    if (flags->host_compiler)
        strings_print(command, "-ccbin=%s", flags->host_compiler);
    strings_print(command, "-arch=compute_%u", flags->architecture);
    strings_print(command, "-code=compute_%u", flags->architecture);
    // nvcc starts each file with cuda_runtime.h, and finds ours first.
    strings_print(command, "-I%s/nvcc", job->toolchain->headers);
    strings_append(command, &flags->preprocessor);
    strings_print(command, "-I%s", job->toolchain->headers);
    // For the libraries that are not installed. nvcc passes this to a shell.
    strings_print(command, "-Xcompiler=-idirafter\\\"%s/absent\\\"", job->toolchain->headers);
    if (job->language == LANGUAGE_CUDA)
        add_device_flags(flags, command);
    if (flags->standard && job->language != LANGUAGE_C)
        strings_print(command, "-std=%s", flags->standard);
    if (flags->quiet)
        strings_add(command, "-w");
    strings_add(command, "-Xcompiler=" HOST_CHAR_FLAG "," HOST_CONTRACTION_FLAG);
    for (size_t i = 0; i < flags->host.count; i++)
        strings_print(command, "-Xcompiler=%s", flags->host.items[i]);
    strings_add(command, "-Xcompiler=" HOST_LINE_FLAGS " " HOST_SECTIONS_FLAG);
    if (flags->is_position_independent)
        strings_add(command, "-Xcompiler=-fPIC");
}

static bool start_debug_compile(const CompileJob *job, const StringList *omissions,
                                Process *process, Error *error) {
    StringList command = {0};
    begin_command(job, &command);
    strings_append(&command, omissions);
    strings_split(&command, "-G -ptx -o");
    strings_print(&command, "%s/" DEBUG_PTX, job->folder);
    strings_add(&command, job->source);
    return tool_start_beside(&command, process, error);
}

static void read_kept(const char *kept, const char *extension, Text *text) {
    DIR *folder = opendir(kept);
    if (!folder)
        return;
    for (struct dirent *file; !text->length && (file = readdir(folder));)
        if (text_ends_with(file->d_name, extension))
            cache_read(kept, file->d_name, text);
    closedir(folder);
}

// Turns each pragma of warpreel_phase back into a comment of the same length, so that nothing in
// the object moves.
static bool restore_phases(const CompileJob *job, Error *error) {
    static const char pragma[] = ".pragma \"warpreel:phase ", comment[] = "// warpreel:phase ";
    static const char closing[] = "\";\n";
    Text object = {0};
    cache_read(job->folder, UNIT_OBJECT, &object);
    char *cursor = object.bytes, *end = cursor + object.length, *close;
    while ((cursor = memmem(cursor, (size_t)(end - cursor), pragma, strlen(pragma))) &&
           (close = memmem(cursor, (size_t)(end - cursor), closing, strlen(closing)))) {
        memset(cursor, ' ', strlen(pragma));
        memcpy(cursor + strlen(pragma) - strlen(comment), comment, sizeof comment - 1);
        memset(close, '\n', strlen(closing));
        cursor = close;
    }
    bool written = cache_write(job->folder, UNIT_OBJECT, &object, error);
    text_free(&object);
    return written;
}

static bool compile_object(CompileJob *job, const StringList *omissions, const char *kept,
                           Error *error) {
    if (mkdir(kept, S_IRWXU) != 0)
        return error_set(error, "cannot make %s: %s", kept, strerror(errno));
    StringList command = {0};
    begin_command(job, &command);
    strings_append(&command, omissions);
    if (!job->flags->device_debug)
        strings_add(&command, "-lineinfo");
    strings_split(&command, "--keep --keep-dir");
    strings_add(&command, kept);
    job_add_files(job, &command);
    if (!tool_run(&command, &job->messages, &job->succeeded, error))
        return false;
    read_kept(kept, ".ptx", &job->ptx);
    read_kept(kept, ".cpp1.ii", &job->preprocessed);
    return !job->succeeded || restore_phases(job, error);
}

// The program runs without its names, but a full disk should be reported.
static void finish_debug_compile(CompileJob *job, Process *process) {
    Text messages = {0};
    job->is_degraded = !tool_finish(process, &messages);
    if (!job->is_degraded) {
        cache_read(job->folder, DEBUG_PTX, &job->debug_ptx);
    } else if (job->succeeded && cache_mentions_no_room(text_string(&messages))) {
        text_add(&job->messages, messages.bytes, messages.length);
        job->succeeded = false;
    }
    text_free(&messages);
}

static bool compile_twice(CompileJob *job, const StringList *omissions, Error *error) {
    Process debug_compile;
    bool needs_debug_compile = !job->flags->device_debug;
    if (needs_debug_compile && !start_debug_compile(job, omissions, &debug_compile, error))
        return false;
    char *kept = text_format("%s/" KEEP_FOLDER, job->folder);
    bool ran = compile_object(job, omissions, kept, error);
    free(kept);
    if (needs_debug_compile)
        finish_debug_compile(job, &debug_compile);
    else
        text_add(&job->debug_ptx, text_string(&job->ptx), job->ptx.length);
    cache_remove(job->folder, DEBUG_PTX);
    Error ignored; // the program runs without its twin
    if (job->debug_ptx.length && !cache_write(job->folder, UNIT_TWIN, &job->debug_ptx, &ignored))
        job->is_degraded = true;
    cache_remove(job->folder, KEEP_FOLDER);
    return ran;
}

static bool compile_cuda(CompileJob *job, Error *error) {
    StringList omissions = {0};
    nvcc_omissions_list(&job->scan, &omissions);
    bool ran = compile_twice(job, &omissions, error);
    if (ran && !job->succeeded && nvcc_omissions_may_have_failed(job, &omissions)) {
        job_clear_results(job);
        ran = compile_twice(job, &(StringList){0}, error);
    }
    strings_free(&omissions);
    return ran;
}

static void begin_link(const Toolchain *toolchain, StringList *command) {
    (void)toolchain;
    strings_add(command, "g++");
}

const CompilerBackend nvcc_backend = {
    .name = "nvcc",
    .version_marker = ", V",
    .verbose_flag = "-Xcompiler=-v",
    .path_query = &nvcc_path_query,
    .begin_command = begin_command,
    .compile_cuda = compile_cuda,
    .begin_link = begin_link,
};
