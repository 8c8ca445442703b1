// Compares people's names, which each platform and each instructor spell in their own way.
#ifndef WARPREEL_GRADER_LAB_NAMES_H
#define WARPREEL_GRADER_LAB_NAMES_H

#include "tracer/base/string_list.h"

// The runs of letters and digits, in lower case, with accents composed.
StringList name_words(const char *text);
// Those words joined, so that "O'Neil, Ann" is "oneilann". The caller frees it.
char *name_normalize(const char *text);
// Whether every word of `name` is somewhere in `text`. False if the name has no words.
bool name_is_within(const char *name, const char *text);
// Whether the two are one name, with the family name first or last: "Ann Lee" and "leeann".
bool names_agree(const char *one, const char *other);
// The same, with "Núñez" as "Nunez". Too loose to find a student with, but enough to confirm one.
bool names_agree_without_accents(const char *one, const char *other);
// Keeps only the characters in `kept`, which are ASCII. The caller frees the result.
char *name_filter(const char *text, const char *kept);

#endif
