// The name that a student chooses for a leaderboard, in a comment: `// nickname: Warp Speed`.
#ifndef WARPREEL_GRADER_SUBMISSION_NICKNAME_H
#define WARPREEL_GRADER_SUBMISSION_NICKNAME_H

#include "tracer/base/phrase.h"

// From the first such line that gives a name; empty if there is none. The name is cut to its limit,
// and has single spaces and no control or invisible characters. It still needs escaping.
Phrase nickname_find(const char *source);

#endif
