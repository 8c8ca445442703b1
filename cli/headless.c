// What `make HEADLESS=1` builds in place of view.c and export.c.
#include "cli/commands.h"
#include "cli/options.h"

static int refuse(const char *command) {
    return command_fail("`%s` needs the viewer, which `make HEADLESS=1` left out. Build with plain "
                        "`make`, or copy the reel to a machine that has the viewer.",
                        command);
}

int command_view(int count, char **words) {
    (void)count;
    return refuse(words[0]);
}

int command_export(int count, char **words) {
    (void)count;
    return refuse(words[0]);
}
