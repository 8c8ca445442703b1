// warpreel demo: traces a program of the gallery and opens it in the view that makes its point.
#include "cli/browser.h"
#include "cli/commands.h"
#include "cli/gallery.h"
#include "cli/view_options.h"
#include "tracer/base/text.h"
#include "tracer/host/session/session.h"
#include "tracer/model/description.h"
#include "tracer/report/report.h"
#include "viz/export/export.h"
#include "viz/window/window.h"

#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: warpreel demo [NAME] [-o FILE] [OPTION...] [-- SIZE]\n"
    "       warpreel demo --list\n\n"
    "Traces a program of the gallery and opens it. With no name, a window offers them all.\n"
    "With no display, it writes the picture to NAME-demo.png.\n\n"
    "  --list            name each program, with its idea\n"
    "  --alone           leave out the program that this one is compared with\n"
    "  --beside NAME     compare it with this one\n"
    "  --compiler NAME   nvcc or clang; by default nvcc, where it is installed\n"
    "  --gpu NAME        the GPU to simulate, as for `warpreel run`\n"
    "  -DNAME=VALUE      a flag for the compiler, as for `warpreel run`\n"
    "  -o FILE           write a picture, or a .reel, and open no window\n"
    "  --stops N         end a video, or a page in a slide, after so many stops\n"
    "  -- SIZE           run on this many values, in place of the size that draws "
    "best\n" BROWSER_HELP "\n";

static const char EXAMPLES[] = "\nexamples:\n"
                               "  warpreel demo blelloch\n"
                               "  warpreel demo hillis-steele --processors 32 -- 32\n";

static const char FIRST_DEMO[] = "blelloch";

typedef struct {
    Gallery gallery;
    CompilerChoice compiler;
    LIST(char *) flags;
    GpuModel gpu;
    const char *output, *beside;
    ViewOptions view_options;
    Browser browser;
    bool alone;
    char **arguments;
    int argument_count;
} DemoRequest;

static void list_demos(const Gallery *gallery) {
    size_t width = 0;
    for (size_t i = 0; i < gallery->count; i++)
        if (strlen(gallery->items[i].name) > width)
            width = strlen(gallery->items[i].name);
    for (size_t i = 0; i < gallery->count; i++)
        printf("%-*s  %s\n", (int)width, gallery->items[i].name, gallery->items[i].summary);
}

static Reel *trace(const DemoRequest *request, const Demo *demo, Error *error) {
    LIST(const char *) flags = {0};
    char *words = alloc_string(demo->flags);
    for (char *rest = words, *flag; (flag = strsep(&rest, " "));)
        if (*flag)
            *LIST_ADD(flags) = flag;
    for (size_t i = 0; i < request->flags.count; i++)
        *LIST_ADD(flags) = request->flags.items[i];
    const char *path = demo->path;
    SessionOptions options = session_defaults();
    options.recorder.keeps_contents = true;
    options.jobs = session_default_jobs();
    options.model = &request->gpu;
    options.compile =
        (CompileRequest){request->compiler, &path, 1, flags.items, .flag_count = flags.count};
    options.arguments = request->arguments;
    options.argument_count = (size_t)request->argument_count;
    options.device_count = demo->devices;
    fprintf(stderr, "%s\nwarpreel: tracing %s\n", demo->summary, path);
    Reel *reel = session_run(&options, error);
    free(flags.items);
    free(words);
    return reel;
}

// Stores the reel, if there is one, in `*reel`, and returns an exit status. A finding does not
// count as a failure in a demo that exists to show it.
static int record(const DemoRequest *request, const Demo *demo, Reel **reel) {
    Error error;
    *reel = trace(request, demo, &error);
    if (!*reel)
        return command_fail("%s", error.message);
    report_print_summary(stderr, *reel);
    session_print_ending(stderr, *reel);
    fputc('\n', stderr);
    for (size_t i = 0; i < (*reel)->findings.count; i++)
        if (strcmp(finding_kind_name((*reel)->findings.items[i].kind), demo->finding) == 0)
            return STATUS_OK;
    return session_status(*reel);
}

static bool wants_reel(const DemoRequest *request) {
    return request->output && text_ends_with(request->output, ".reel");
}

static int present(const DemoRequest *request, const Demo *demo, const ViewOptions *view_options) {
    Error error;
    if (request->browser.is_wanted)
        return browser_serve(&request->browser, view_options, NULL, &error)
                   ? STATUS_OK
                   : command_fail("%s", error.message);
    if (!request->output && viewer_has_display())
        return viewer_open(view_options, NULL, &error) ? STATUS_OK
                                                       : command_fail("%s", error.message);
    char *path =
        request->output ? alloc_string(request->output) : text_format("%s-demo.png", demo->name);
    bool written = wants_reel(request) ? reel_write(view_options->reels[0], path, &error)
                                       : viewer_export(view_options, path, &error);
    char *whole_path = realpath(path, NULL);
    if (written)
        printf("%s %s\n", request->output ? "Wrote" : "There is no display, so the picture is in",
               whole_path ? whole_path : path);
    free(whole_path);
    free(path);
    return written ? STATUS_OK : command_fail("%s", error.message);
}

static bool has_start(const ViewOptions *view_options) {
    return view_options->cell || view_options->worst ||
           (view_options->launch & view_options->block & view_options->step & view_options->round &
            view_options->warp & view_options->thread & view_options->finding &
            view_options->line) != OPTION_UNSET;
}

// Takes from the demo whatever the user did not choose. At another input size, the demo's launch
// may not exist and its step may be empty.
static void choose_start(ViewOptions *view_options, const Demo *demo, bool is_usual_size) {
    const Reel *reel = view_options->reels[0];
    uint64_t launch = demo->launch == OPTION_UNSET ? 0 : demo->launch;
    bool start_chosen = has_start(view_options);
    if (!view_options->view && *demo->view)
        view_options->view = demo->view;
    if (launch >= reel->launches.count)
        return;
    if (view_options->launch == OPTION_UNSET)
        view_options->launch = demo->launch;
    if (start_chosen)
        return;
    view_options->step = is_usual_size ? demo->step : OPTION_UNSET;
    view_options->warp = demo->warp;
    if (demo->last_block)
        view_options->block = dim3_volume(reel->launches.items[launch].grid) - 1;
}

// The demo's pair of launches is for its own view and start.
static uint64_t choose_other_launch(const DemoRequest *request, const Demo *demo,
                                    const Reel *reel) {
    const ViewOptions *asked = &request->view_options;
    bool is_usual = !request->alone && !asked->view && asked->launch == OPTION_UNSET &&
                    asked->other_launch == OPTION_UNSET;
    return is_usual && demo->other_launch < reel->launches.count ? demo->other_launch
                                                                 : asked->other_launch;
}

static int show_demo(const DemoRequest *request, const Demo *demo) {
    Error error;
    const Demo *demos[2] = {demo};
    const char *beside = request->beside ? request->beside : demo->beside;
    if (*beside && !request->alone && !wants_reel(request)) {
        demos[1] = gallery_find(&request->gallery, beside, &error);
        // A kit may leave out the demo that this one is usually compared with.
        if (!demos[1] && request->beside)
            return command_fail("%s: %s", demo->path, error.message);
    }
    Reel *reels[2] = {0};
    int status = STATUS_OK;
    for (int i = 0; i < 2 && demos[i] && status == STATUS_OK; i++)
        status = record(request, demos[i], &reels[i]);
    if (status == STATUS_OK) {
        ViewOptions view_options = request->view_options;
        view_options.reels[0] = reels[0];
        view_options.titles[0] = demo->name;
        choose_start(&view_options, demo, request->argument_count == 0);
        if (demos[1]) {
            view_options.reels[1] = reels[1];
            view_options.titles[1] = demos[1]->name;
        } else {
            view_options.other_launch = choose_other_launch(request, demo, reels[0]);
            view_options.reels[1] = view_options.other_launch == OPTION_UNSET ? NULL : reels[0];
            view_options.titles[1] = demo->name;
        }
        status = present(request, demo, &view_options);
    }
    reel_free(reels[0]);
    reel_free(reels[1]);
    return status;
}

// Goes back to the list after each demo, until the list is closed.
static int browse(const DemoRequest *request, const Demo *first) {
    const Gallery *gallery = &request->gallery;
    GalleryEntry *entries = alloc_zeroed(gallery->count, sizeof *entries);
    for (size_t i = 0; i < gallery->count; i++) {
        const Demo *demo = &gallery->items[i];
        entries[i] = (GalleryEntry){demo->name, demo->topic, demo->summary};
    }
    Error error;
    size_t choice = (size_t)(first - gallery->items);
    bool working;
    while ((working = viewer_pick(entries, gallery->count, &choice, &error)) &&
           choice < gallery->count)
        show_demo(request, &gallery->items[choice]);
    free(entries);
    return working ? STATUS_OK : command_fail("%s", error.message);
}

static int run_request(DemoRequest *request, const char *name, bool list) {
    Error error;
    if (!gallery_read(&request->gallery, &error))
        return command_fail("%s", error.message);
    if (list) {
        list_demos(&request->gallery);
        return STATUS_OK;
    }
    const Demo *demo = gallery_find(&request->gallery, name ? name : FIRST_DEMO, &error);
    if (!demo && name)
        return command_fail("%s", error.message);
    demo = demo ? demo : request->gallery.items;
    if (!browser_listen(&request->browser, &error))
        return command_fail("%s", error.message);
    if (!name && !request->output && !request->browser.is_wanted && viewer_has_display())
        return browse(request, demo);
    return show_demo(request, demo);
}

static bool take_compiler_flag(DemoRequest *request, Options *options) {
    char *flag;
    if (!options_compiler_flag(options, &flag))
        return false;
    *LIST_ADD(request->flags) = flag;
    return true;
}

int command_demo(int argc, char **argv) {
    DemoRequest request = {.gpu = *description_default(),
                           .view_options = view_options_default(NULL, NULL)};
    const char *name = NULL;
    bool list = false;
    char *help = view_options_help(USAGE, EXAMPLES);
    Options options = options_begin(argc, argv, help);
    while (options_more(&options)) {
        if (options_flag(&options, "--list"))
            list = true;
        else if (options_flag(&options, "--alone"))
            request.alone = true;
        else if (!options_compiler(&options, &request.compiler) &&
                 !options_gpu(&options, &request.gpu) &&
                 !options_value(&options, "-o", &request.output) &&
                 !options_value(&options, "--beside", &request.beside) &&
                 !view_options_take_stops(&request.view_options, &options) &&
                 !view_options_take(&request.view_options, &options) &&
                 !browser_take_option(&request.browser, &options) &&
                 !options_rest(&options, &request.arguments, &request.argument_count) &&
                 !take_compiler_flag(&request, &options) && !options_operand(&options, &name))
            options_reject(&options);
    }
    if (list && name)
        options_fail(&options, "--list names every demo, so it takes no name");
    if (request.alone && request.beside)
        options_fail(&options, "--alone and --beside do not go together");
    browser_check_options(&request.browser, &options);
    if (request.browser.is_wanted && request.output)
        options_fail(&options, "--browser and -o do not go together");
    int status = options.stopped ? options.status : run_request(&request, name, list);
    free(help);
    browser_close(&request.browser);
    gallery_free(&request.gallery);
    for (size_t i = 0; i < request.flags.count; i++)
        free(request.flags.items[i]);
    free((void *)request.flags.items);
    return status;
}
