#include "quiz/families/topics.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const Topic *const TOPICS[TOPIC_COUNT] = {
    &MODEL_TOPIC,    &WARPS_TOPIC,  &MEMORY_TOPIC,  &FOLD_TOPIC,   &SCAN_TOPIC,
    &SEGMENTS_TOPIC, &MOVING_TOPIC, &STREAMS_TOPIC, &TILING_TOPIC, &PATTERNS_TOPIC,
};

static Phrase normalize(const char *word) {
    size_t digits = strspn(word, "0123456789");
    Phrase plain = phrase("%s", digits && word[digits] == '-' ? word + digits + 1 : word);
    for (char *letter = plain.text; *letter; letter++)
        *letter = strchr(" _", *letter) ? '-' : (char)tolower((unsigned char)*letter);
    return plain;
}

// Singular and plural are the same word.
static bool has_word(const char *name, const char *keywords, const char *word) {
    Phrase words = phrase(" %s %s ", name, keywords);
    int stem = (int)strlen(word) - text_ends_with(word, "s");
    return stem > 0 && (strstr(words.text, phrase(" %.*s ", stem, word).text) ||
                        strstr(words.text, phrase(" %.*ss ", stem, word).text));
}

static void include(FamilyList *families, const Family *family) {
    for (size_t i = 0; i < families->count; i++)
        if (families->items[i] == family)
            return;
    *LIST_ADD(*families) = family;
}

// Whether the word is that lecture's number, or a range of lectures such as 1-5 that includes it.
static bool names_lecture(const char *word, size_t lecture) {
    char *end = NULL;
    unsigned long first = strtoul(word, &end, 10), last = first;
    if (*end == '-')
        last = strtoul(end + 1, &end, 10);
    return !*end && first >= 1 && first <= lecture && lecture <= last && last <= TOPIC_COUNT;
}

bool topics_choose(const char *word, FamilyList *families) {
    Phrase plain = normalize(word);
    bool is_known = false;
    for (size_t i = 0; i < TOPIC_COUNT; i++) {
        const Topic *topic = TOPICS[i];
        bool is_whole = strcmp(plain.text, "all") == 0 || names_lecture(word, i + 1) ||
                        has_word(topic->name, topic->keywords, plain.text);
        for (size_t j = 0; j < topic->family_count; j++) {
            const Family *family = &topic->families[j];
            if (is_whole || has_word(family->name, family->keywords, plain.text)) {
                include(families, family);
                is_known = true;
            }
        }
    }
    return is_known;
}

size_t topic_index(const Family *family) {
    for (size_t i = 0; i < TOPIC_COUNT; i++)
        for (size_t j = 0; j < TOPICS[i]->family_count; j++)
            if (&TOPICS[i]->families[j] == family)
                return i;
    assert(false); // every family is in a topic
    return 0;
}
