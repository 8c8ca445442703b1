// Compiling with clang and our own headers, with no toolkit. A device pass makes PTX, and a host
// pass embeds it. The device pass carries debug data for the names, which is then cut away.
#include "tracer/host/compile/clang.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/host/compile/dependencies.h"
#include "tracer/host/compile/error_fixups.h"
#include "tracer/host/compile/imports.h"
#include "tracer/host/compile/ir_edits.h"
#include "tracer/host/compile/ir_libraries.h"
#include "tracer/host/compile/ir_lines.h"
#include "tracer/host/compile/ptx_edits.h"
#include "tracer/host/compile/source_fixups.h"

#include <stdlib.h>
#include <string.h>

#define DEVICE_IR "device.ll"
#define DEVICE_CODE "device.ptx"
#define TWIN_IR "twin.ll"
#define FIXED_COPY "fixed-%zu"
#define DEVICE_DEPFILE "device.d"

// The newest architecture that clang 14 knows.
enum { NEWEST_ARCHITECTURE = 86 };
// clang stops at twenty errors, and one error can hide another.
enum { MAX_FIXUP_ROUNDS = 12 };

// nvcc and gcc accept these with a warning at most.
static const char lenient[] = "-Wno-c++11-narrowing -Wno-register "
                              "-Wno-reserved-user-defined-literal -Wno-error=non-pod-varargs";

// By default, clang merges the barriers of two branches, flattens small branches, and deletes
// endless loops, accesses that it can prove wrong, and a malloc whose memory is not used. A learner
// must see all of these. It also lets local arrays share a place, which hides an overrun.
static const char preserve_mistakes[] =
    "-fno-finite-loops -fno-strict-aliasing -fno-strict-return -fno-delete-null-pointer-checks "
    "-fno-builtin-malloc -mllvm -no-stack-coloring "
    "-mllvm -simplifycfg-sink-common=false -mllvm -simplifycfg-hoist-common=false "
    "-mllvm -phi-node-folding-threshold=0 -mllvm -two-entry-phi-node-folding-threshold=0";

// Vector combining would give a vector load the lines of the statements that use its parts, and
// machine sinking drops a load's line. Code with no line must not seem to have the one before.
static const char preserve_lines[] = "-mllvm -disable-vector-combine -mllvm -disable-machine-sink "
                                     "-mllvm -use-unknown-locations=Enable";

// These passes copy the code between two branches into the sides of the first, after which the
// lanes do not reconverge for that code.
static const char preserve_reconvergence[] =
    "-mllvm -jump-threading-threshold=0 -mllvm -simplifycfg-max-small-block-size=0 "
    "-mllvm -disable-early-taildup";

// nvcc unrolls much longer loops than clang does if that keeps a thread's array in registers.
static const char unroll_further[] = "-mllvm -unroll-threshold=4000";

static unsigned architecture_of(const CompileJob *job) {
    unsigned wanted = job->flags->architecture;
    return wanted < NEWEST_ARCHITECTURE ? wanted : NEWEST_ARCHITECTURE;
}

static void add_cuda_flags(const CompileJob *job, StringList *command) {
    const CompilerFlags *flags = job->flags;
    strings_split(command, "-x cuda -nocudainc -nocudalib --cuda-path=/nonexistent "
                           "-Xclang -target-sdk-version=11.0 -Qunused-arguments");
    // libcu++ declares such functions for overload resolution, and never calls them.
    strings_split(command, "-Xclang -fcuda-allow-variadic-functions");
    strings_print(command, "--cuda-gpu-arch=sm_%u", architecture_of(job));
    strings_add(command, "-include");
    strings_print(command, "%s/clang/cuda_runtime.h", job->toolchain->headers);
    if (flags->relocatable) {
        strings_split(command, "-Xclang -fgpu-rdc -D__CUDACC_RDC__");
        // Both passes must use the same unique name for a static variable.
        strings_split(command, "-fuse-cuid=none -Xclang");
        strings_print(command, "-cuid=%s", job->source);
    }
    for (size_t i = 0; i < job->fixed_files.count; i++) {
        strings_split(command, "-Xclang -remap-file -Xclang");
        strings_print(command, "%s;%s/" FIXED_COPY, job->fixed_files.items[i], job->folder, i);
    }
    if (flags->device_debug)
        strings_add(command, "-D__CUDACC_DEBUG__");
    if (flags->own_maths)
        strings_add(command, "-DWARPREEL_OWN_MATHS");
    if (flags->no_fmad)
        strings_add(command, "-ffp-contract=off");
}

static void add_host_flag(const CompileJob *job, const char *flag, StringList *command) {
    if (job->language == LANGUAGE_CUDA)
        strings_add(command, "-Xarch_host");
    strings_add(command, flag);
}

static void begin_command(const CompileJob *job, StringList *command) {
    const CompilerFlags *flags = job->flags;
    strings_add(command, job->toolchain->program);
    if (job->language == LANGUAGE_CUDA)
        add_cuda_flags(job, command);
    else
        strings_split(command, job->language == LANGUAGE_C ? "-x c" : "-x c++");
    if (job->language != LANGUAGE_C) {
        const char *standard = flags->standard ? flags->standard : "gnu++17";
        bool too_old = strcmp(standard, "c++03") == 0 || strcmp(standard, "c++98") == 0;
        strings_print(command, "-std=%s", too_old ? "c++11" : standard);
        strings_split(command, lenient);
    }
    strings_append(command, &flags->preprocessor);
    strings_print(command, "-isystem%s/clang", job->toolchain->headers);
    strings_print(command, "-isystem%s", job->toolchain->headers);
    strings_print(command, "-isystem%s/absent", job->toolchain->headers);
    if (flags->quiet)
        strings_add(command, "-w");
    strings_add(command, HOST_CHAR_FLAG);
    add_host_flag(job, HOST_CONTRACTION_FLAG, command);
    strings_append(command, &flags->host);
    strings_split(command, HOST_LINE_FLAGS);
    add_host_flag(job, HOST_SECTIONS_FLAG, command);
    if (flags->is_position_independent)
        strings_add(command, "-fPIC");
}

static void add_device_flags(const CompileJob *job, StringList *command) {
    strings_split(command, "-S -Xclang -target-feature -Xclang +ptx71");
    strings_add(command, job->flags->device_debug ? "-O0" : "-O2");
    strings_split(command, preserve_mistakes);
}

// Newer releases leave the registration of relocatable code to their own linker. Release 14 does
// not know the flag that turns this off.
static void add_registration_flag(const CompileJob *job, StringList *command) {
    Text version = {0};
    Error ignored; // the compile itself reports that
    if (job->flags->relocatable && toolchain_version(job->toolchain, &version, &ignored) &&
        !text_starts_with(version.bytes, "clang 14."))
        strings_add(command, "--no-offload-new-driver");
    text_free(&version);
}

void clang_begin_pass(const CompileJob *job, ClangPass pass, StringList *command) {
    begin_command(job, command);
    if (pass == PASS_HOST) {
        add_registration_flag(job, command);
        strings_add(command, "--cuda-host-only");
        return;
    }
    add_device_flags(job, command);
    strings_split(command, "--cuda-device-only -emit-llvm -Xclang -disable-llvm-passes "
                           "-g --cuda-noopt-device-debug -fno-openmp "
                           "-Xclang -debug-info-kind=standalone");
}

// From here on, `pch` is a folder of precompiled headers, or NULL.
static bool make_ir(CompileJob *job, const char *pch, Text *messages, Error *error) {
    StringList command = {0};
    clang_begin_pass(job, PASS_DEVICE, &command);
    if (pch)
        pch_add_flags(job, pch, PASS_DEVICE, &command);
    dependencies_add_flags(job->folder, DEVICE_DEPFILE, &command);
    strings_add(&command, "-o");
    strings_print(&command, "%s/" DEVICE_IR, job->folder);
    strings_add(&command, job->source);
    return tool_run(&command, messages, &job->succeeded, error);
}

static void begin_back_end(const CompileJob *job, StringList *command) {
    strings_add(command, job->toolchain->program);
    strings_split(command, "--target=nvptx64-nvidia-cuda -nocudalib --cuda-path=/nonexistent "
                           "-Qunused-arguments -mllvm -enable-memcpyopt-without-libcalls");
    strings_add(command, "-Wno-pass-failed"); // nvcc is silent about a loop that it cannot unroll
    strings_split(command, preserve_lines);
    strings_split(command, preserve_reconvergence);
    strings_print(command, "-march=sm_%u", architecture_of(job));
    strings_add(command, job->flags->no_fmad ? "-ffp-contract=off" : "-ffp-contract=fast");
    add_device_flags(job, command);
}

// Compiles IR to PTX, unless `extra_flags` ask for something else.
static bool compile_ir(CompileJob *job, const Text *ir, const char *extra_flags, Text *result,
                       Text *messages, Error *error) {
    if (!cache_write(job->folder, DEVICE_IR, ir, error))
        return false;
    StringList command = {0};
    begin_back_end(job, &command);
    strings_split(&command, extra_flags);
    strings_add(&command, "-o");
    strings_print(&command, "%s/" DEVICE_CODE, job->folder);
    strings_print(&command, "%s/" DEVICE_IR, job->folder);
    bool ran = tool_run(&command, messages, &job->succeeded, error);
    text_free(result);
    cache_read(job->folder, DEVICE_CODE, result);
    return ran;
}

// Replaces `ptx` if further unrolling leaves it less local memory, and then sets `flags` to those
// that did it. Large arrays must stay: a GPU would spill them, which the estimate does not model.
static bool try_unrolling(CompileJob *job, const Text *ir, Text *ptx, const char **flags,
                          Error *error) {
    LocalBytes before = ptx_local_bytes(text_string(ptx));
    if (before.small == 0)
        return true;
    Text unrolled = {0}, repeated_messages = {0};
    bool ran = compile_ir(job, ir, unroll_further, &unrolled, &repeated_messages, error);
    LocalBytes after = ptx_local_bytes(text_string(&unrolled));
    if (!job->succeeded) {
        text_add(&job->messages, text_string(&repeated_messages), repeated_messages.length);
    } else if (ran && after.small < before.small && after.large == before.large) {
        text_free(ptx);
        text_add(ptx, unrolled.bytes, unrolled.length);
        *flags = unroll_further;
    }
    text_free(&unrolled);
    text_free(&repeated_messages);
    return ran;
}

// Stops between the optimizer and the code generator, to put lost lines and signs back. That costs
// two more runs of clang, so it is done only for a file whose first PTX needs it.
static bool remake_ptx(CompileJob *job, const Text *ir, const char *flags, Text *ptx,
                       Error *error) {
    Text tagged = {0}, optimized = {0}, restored = {0}, repeated_messages = {0};
    bool may_have_lost_sign = ptx_may_have_lost_sign(text_string(ptx));
    ir_lines_tag(text_string(ir), &tagged);
    char *ir_flags = text_format("-emit-llvm %s", flags);
    bool ran = compile_ir(job, &tagged, ir_flags, &optimized, &repeated_messages, error);
    free(ir_flags);
    if (ran && job->succeeded) {
        ir_lines_restore(text_string(ir), text_string(&optimized), &restored);
        if (may_have_lost_sign) {
            char *unfenced = text_take(&restored);
            ir_keep_signs(unfenced, &restored);
            free(unfenced);
        }
        ran = compile_ir(job, &restored, "-Xclang -disable-llvm-passes", ptx, &repeated_messages,
                         error);
    }
    if (!job->succeeded)
        text_add(&job->messages, text_string(&repeated_messages), repeated_messages.length);
    text_free(&tagged);
    text_free(&optimized);
    text_free(&restored);
    text_free(&repeated_messages);
    return ran;
}

// The twin is the same IR with no optimization. The program runs without it.
static void start_twin(CompileJob *job, Process *process) {
    Error ignored;
    StringList command = {0};
    if (!job->wants_twin)
        return;
    begin_back_end(job, &command);
    strings_split(&command, "-O0 -w -o");
    strings_print(&command, "%s/" UNIT_TWIN, job->folder);
    strings_print(&command, "%s/" TWIN_IR, job->folder);
    job->is_degraded |= !tool_start_beside(&command, process, &ignored);
}

static void finish_twin(CompileJob *job, Process *process) {
    Text made = {0}, corrected = {0};
    Error ignored;
    bool is_made =
        process->id && tool_finish(process, NULL) && cache_read(job->folder, UNIT_TWIN, &made);
    cache_remove(job->folder, TWIN_IR);
    cache_remove(job->folder, UNIT_TWIN);
    ptx_correct(text_string(&made), &corrected);
    if (is_made && !cache_write(job->folder, UNIT_TWIN, &corrected, &ignored))
        job->is_degraded = true;
    text_free(&made);
    text_free(&corrected);
}

static bool make_ptx(CompileJob *job, Text *messages, Error *error) {
    Text ir = {0}, relined = {0}, edited = {0}, *ptx = &job->debug_ptx;
    cache_read(job->folder, DEVICE_IR, &ir);
    ir_libraries_edit(text_string(&ir), &relined);
    ir_edit(text_string(&relined), &edited);
    text_free(&relined);
    Error ignored;
    if (job->wants_twin && !cache_write(job->folder, TWIN_IR, &edited, &ignored))
        job->is_degraded = true;
    const char *flags = "";
    bool ran = compile_ir(job, &edited, flags, ptx, messages, error);
    if (ran && job->succeeded && !job->flags->device_debug)
        ran = try_unrolling(job, &edited, ptx, &flags, error);
    if (ran && job->succeeded && !job->flags->device_debug &&
        (ptx_has_access_without_line(text_string(ptx)) || ptx_may_have_lost_sign(text_string(ptx))))
        ran = remake_ptx(job, &edited, flags, ptx, error);
    text_free(&ir);
    text_free(&edited);
    return ran;
}

static bool device_pass(CompileJob *job, const char *pch, Text *messages, Error *error) {
    bool ran =
        make_ir(job, pch, messages, error) && (!job->succeeded || make_ptx(job, messages, error));
    cache_remove(job->folder, DEVICE_IR);
    return ran;
}

static bool host_pass(CompileJob *job, const char *pch, Error *error) {
    ptx_edit(text_string(&job->debug_ptx), &job->ptx);
    ptx_allow_matrix_code(&job->ptx, job->flags->architecture);
    text_add(&job->ptx, "", 1); // the runtime needs this NUL; newer releases add none
    StringList command = {0};
    if (!cache_write(job->folder, DEVICE_CODE, &job->ptx, error))
        return false;
    clang_begin_pass(job, PASS_HOST, &command);
    if (pch)
        pch_add_flags(job, pch, PASS_HOST, &command);
    strings_split(&command, "-Xclang -fcuda-include-gpubinary -Xclang");
    strings_print(&command, "%s/" DEVICE_CODE, job->folder);
    job_add_files(job, &command);
    return tool_run(&command, &job->messages, &job->succeeded, error);
}

// The two passes may include different headers.
static bool merge_depfiles(const CompileJob *job, const char *pch, Error *error) {
    Text rules = {0};
    cache_read(job->folder, UNIT_DEPFILE, &rules);
    cache_read(job->folder, DEVICE_DEPFILE, &rules);
    cache_remove(job->folder, DEVICE_DEPFILE);
    if (pch)
        pch_read_depfiles(pch, &rules);
    bool written = cache_write(job->folder, UNIT_DEPFILE, &rules, error);
    text_free(&rules);
    return written;
}

static bool compile_passes(CompileJob *job, const char *pch, Error *error) {
    Text device_messages = {0};
    Process preprocessing;
    if (!job_start_preprocessing(job, "--cuda-device-only", &preprocessing, error))
        return false;
    bool ran = device_pass(job, pch, &device_messages, error);
    job_finish_preprocessing(job, &preprocessing);
    Process twin = {0};
    if (ran && job->succeeded) {
        start_twin(job, &twin);
        ran = host_pass(job, pch, error) && merge_depfiles(job, pch, error);
    }
    if (job->wants_twin)
        finish_twin(job, &twin);
    // Each pass warns about the whole file, so one of them is enough.
    if (!job->messages.length)
        text_add(&job->messages, text_string(&device_messages), device_messages.length);
    text_free(&device_messages);
    cache_remove(job->folder, DEVICE_CODE);
    return ran;
}

// Fixes up the copy of a file, or the file into a new copy. Returns whether that changed anything.
static bool fix_up_file(CompileJob *job, const ErrorSite *sites, size_t count) {
    const char *path = sites[0].path;
    size_t index = 0;
    while (index < job->fixed_files.count && strcmp(job->fixed_files.items[index], path) != 0)
        index++;
    bool is_new = index == job->fixed_files.count;
    char *name = text_format(FIXED_COPY, index);
    Text source = {0}, fixed = {0};
    Error ignored; // the compiler's own errors then stand
    bool is_read = is_new ? file_read(path, LIMIT_SOURCE_BYTES, &source, &ignored)
                          : cache_read(job->folder, name, &source);
    char *before = alloc_string(text_string(&source));
    for (size_t i = 0; i < count; i++)
        error_fixups_apply(&sites[i], &source);
    source_fixups_apply(text_string(&source), &fixed);
    bool has_changed = is_read && strcmp(text_string(&fixed), before) != 0 &&
                       cache_write(job->folder, name, &fixed, &ignored);
    if (has_changed && is_new)
        strings_add(&job->fixed_files, path);
    free(before);
    free(name);
    text_free(&source);
    text_free(&fixed);
    return has_changed;
}

// Fixes up each file that clang reported an error in. Returns whether any has changed.
static bool fix_up_files(CompileJob *job) {
    ErrorSites sites = error_sites_read(text_string(&job->messages));
    bool has_changed = false;
    for (size_t first = 0, end = 0; first < sites.count; first = end) {
        const char *path = sites.items[first].path;
        while (end < sites.count && strcmp(sites.items[end].path, path) == 0)
            end++;
        if (!text_starts_with(path, job->toolchain->headers))
            has_changed |= fix_up_file(job, &sites.items[first], end - first);
    }
    error_sites_free(&sites);
    return has_changed;
}

// A precompiled header forgets that one of its inline functions is an error to call from device
// code. That call then shows as an import.
static bool may_differ_without_pch(const CompileJob *job) {
    Text imports = {0};
    imports_list_functions(text_string(&job->ptx), &imports);
    bool may_differ = pch_shows_in_messages(text_string(&job->messages)) ||
                      (imports.length > 0 && !job->flags->relocatable);
    text_free(&imports);
    return may_differ;
}

static bool compile_cuda(CompileJob *job, Error *error) {
    char *pch = pch_find(job);
    bool ran;
    for (unsigned round = 0; (ran = compile_passes(job, pch, error)); round++) {
        if (pch && may_differ_without_pch(job)) {
            free(pch);
            pch = NULL;
        } else if (job->succeeded || round >= MAX_FIXUP_ROUNDS || !fix_up_files(job)) {
            break;
        }
        job_clear_results(job);
    }
    strings_free(&job->fixed_files);
    free(pch);
    return ran;
}

static void begin_link(const Toolchain *toolchain, StringList *command) {
    strings_add(command, toolchain->program);
    strings_add(command, "--driver-mode=g++");
}

const CompilerBackend clang_backend = {
    .name = "clang",
    .version_marker = "clang version ",
    .verbose_flag = "-v",
    .path_query = &clang_path_query,
    .begin_command = begin_command,
    .compile_cuda = compile_cuda,
    .begin_link = begin_link,
    .prebuild = pch_prebuild,
};
