// warpreel view: replays a reel, or two side by side, in a window.
#include "cli/commands.h"
#include "cli/screening.h"
#include "tracer/base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "usage: warpreel view REEL [OTHER] [OPTION...]\n\n"
    "Replays a reel in a window, or two side by side. In the window, ? lists the keys.\n"
    "Either may be a .cu file, which is traced again each time that it is saved.\n"
    "With no display, it writes NAME-view.html, which steps and plays in a browser.\n\n"
    "  --full-screen\n\n" SCREENING_HELP "\nexamples:\n"
    "  warpreel view scan.reel\n"
    "  warpreel view scan.cu --cell 'out[33]'\n"
    "  warpreel view before.reel after.reel --view memory\n";

static bool open_window(Screening *screening, Error *error) {
    Feed feed = {screening->sides, footage_poll, footage_record};
    bool is_live = screening->sides[0].folder || screening->sides[1].folder;
    return viewer_open(&screening->showing, is_live ? &feed : NULL, error);
}

static bool write_page(Screening *screening, Error *error) {
    const char *name = file_base_name(screening->sides[0].path), *dot = strrchr(name, '.');
    char *path =
        text_format("%.*s-view.html", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    bool is_written = viewer_export(&screening->showing, path, error);
    if (is_written)
        printf("There is no display, so open %s in a browser. It has one view; choose another "
               "with --view.\n",
               path);
    free(path);
    return is_written;
}

int command_view(int count, char **words) {
    Screening screening = screening_new();
    Options options = options_begin(count, words, HELP);
    while (options_more(&options)) {
        if (options_flag(&options, "--full-screen"))
            screening.showing.full_screen = true;
        else
            screening_take(&screening, &options);
    }
    screening_check(&screening, &options);
    Error error;
    int status = options.stopped ? options.status : STATUS_OK;
    if (!options.stopped &&
        !(screening_open(&screening, &error) &&
          (viewer_has_display() ? open_window : write_page)(&screening, &error)))
        status = command_fail("%s", error.message);
    screening_free(&screening);
    return status;
}
