// What `make HEADLESS=1` builds in place of view.c, export.c and the viewer.
#include "cli/commands.h"
#include "cli/options.h"
#include "viz/export/export.h"
#include "viz/window/window.h"

#define NO_VIEWER                                                                                  \
    "needs the viewer, which `make HEADLESS=1` left out. Build with plain `make`, or copy the "    \
    "reel to a machine that has the viewer."

int command_view(int argc, char **argv) {
    (void)argc;
    return command_fail("`%s` " NO_VIEWER, argv[0]);
}

int command_export(int argc, char **argv) {
    return command_view(argc, argv);
}

bool viewer_has_display(void) {
    return false;
}

bool viewer_check_display(Error *error) {
    return error_set(error, "a window " NO_VIEWER);
}

char *viewer_describe_fonts(Error *error) {
    error_set(error, "drawing " NO_VIEWER);
    return NULL;
}

bool viewer_open(const ViewOptions *view_options, const ReelFeed *feed, Error *error) {
    (void)feed;
    return error_set(error, "showing %s " NO_VIEWER, view_options->titles[0]);
}

bool viewer_export(const ViewOptions *view_options, const char *path, Error *error) {
    (void)view_options;
    return error_set(error, "drawing %s " NO_VIEWER " `-o NAME.reel` keeps the reel.", path);
}

bool viewer_pick(const GalleryEntry *entries, size_t count, size_t *choice, Error *error) {
    (void)entries;
    *choice = count;
    return error_set(error, "the gallery's window " NO_VIEWER);
}
