// The options that say where a picture starts and how it looks: for `view`, `export` and `demo`.
#ifndef WARPREEL_CLI_VIEW_OPTIONS_H
#define WARPREEL_CLI_VIEW_OPTIONS_H

#include "cli/options.h"
#include "viz/viewer.h"

#define VIEW_OPTIONS_HELP                                                                          \
    "Where to start (all count from 0):\n"                                                         \
    "  --view NAME       dataflow, lanes, memory, grid or timeline\n"                              \
    "  --launch N, --block N, --step N, --round N, --warp N\n"                                     \
    "  --finding N       at a mistake, with both of its accesses marked\n"                         \
    "  --line N          at the costliest access of this source line, or else its first event\n"   \
    "  --worst           at the access that is furthest over its ideal\n"                          \
    "  --cell NAME       with all that flowed into a cell lit up, as --cell 'out[33]'\n"           \
    "  --thread N        following one thread\n\n"                                                 \
    "How it looks:\n"                                                                              \
    "  --size WxH        in pixels\n"                                                              \
    "  --theme NAME      light or dark\n"                                                          \
    "  --text PERCENT    size of text, from 70 to 160\n"                                           \
    "  --speed PERCENT   of play, from 25 to 800\n"                                                \
    "  --quiz            hide each step's result until the next is asked for\n"                    \
    "  --no-source       give the whole width to the picture\n"                                    \
    "  --bare            draw only the picture and its caption, as for a slide\n"                  \
    "  --ptx             show the PTX of the current line\n"                                       \
    "  --metric NAME     colour the grid by utilization, divergence or waste\n"                    \
    "  --processors N    time a comparison on so many; 4 by default\n"

// Takes the next word if it is one of these.
bool view_options_take(ViewOptions *view_options, Options *options);
// The same for --stops, which only a file has use for.
bool view_options_take_stops(ViewOptions *view_options, Options *options);

#endif
