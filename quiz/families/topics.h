// The topics, one for each lecture, and the words that choose their families.
#ifndef WARPREEL_QUIZ_FAMILIES_TOPICS_H
#define WARPREEL_QUIZ_FAMILIES_TOPICS_H

#include "quiz/question/readers.h"

typedef struct {
    const char *name, *title;
    const char *keywords; // other words that choose all of it, with spaces between
    const Family *families;
    size_t family_count;
} Topic;

// Each is in the file of its name.
extern const Topic MODEL_TOPIC, WARPS_TOPIC, MEMORY_TOPIC, FOLD_TOPIC, SCAN_TOPIC, SEGMENTS_TOPIC,
    MOVING_TOPIC, STREAMS_TOPIC, TILING_TOPIC, PATTERNS_TOPIC;

enum { TOPIC_COUNT = 10 };
// In the order of the lectures.
extern const Topic *const TOPICS[TOPIC_COUNT];

typedef LIST(const Family *) FamilyList;

// Adds the families that a word chooses, unless the list has them. False if it chooses none. The
// word may be "all", a name or a keyword in any case, a lecture's number, or a range such as 1-5.
// A number in front of a name, as labs and lectures have, is ignored.
bool topics_choose(const char *word, FamilyList *families);
// The place in TOPICS.
size_t topic_index(const Family *family);

#endif
