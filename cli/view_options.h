// The options that say where a picture starts and how it looks: for `view`, `export` and `demo`.
#ifndef WARPREEL_CLI_VIEW_OPTIONS_H
#define WARPREEL_CLI_VIEW_OPTIONS_H

#include "cli/options.h"
#include "tracer/base/phrase.h"
#include "viz/player/options.h"

// Returns a command's help: `before`, the help for these options, then `after`. The caller frees
// it.
char *view_options_help(const char *before, const char *after);
// Takes the next word if it is one of these options.
bool view_options_take(ViewOptions *view_options, Options *options);
// The same for --stops, which applies only to files.
bool view_options_take_stops(ViewOptions *view_options, Options *options);
// The names of the views, as options_choice takes them: "dataflow|lanes|...".
Phrase view_choices(void);

#endif
