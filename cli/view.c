// warpreel view: replays a reel, or two side by side, in a window.
#include "cli/commands.h"
#include "cli/screening.h"

static const char HELP[] =
    "usage: warpreel view REEL [OTHER] [OPTION...]\n\n"
    "Replays a reel in a window, or two side by side. In the window, ? lists the keys.\n"
    "Either may be a .cu file, which is traced again each time that it is saved.\n\n"
    "  --full-screen\n\n" SCREENING_HELP "\nexamples:\n"
    "  warpreel view scan.reel\n"
    "  warpreel view scan.cu --cell 'out[33]'\n"
    "  warpreel view before.reel after.reel --view memory\n";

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
    Feed feed = {screening.sides, footage_poll, footage_record};
    int status = options.stopped ? options.status : STATUS_OK;
    if (!options.stopped &&
        !(screening_open(&screening, &error) &&
          viewer_open(&screening.showing,
                      screening.sides[0].folder || screening.sides[1].folder ? &feed : NULL,
                      &error)))
        status = command_fail("%s", error.message);
    screening_free(&screening);
    return status;
}
