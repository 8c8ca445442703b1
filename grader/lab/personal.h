// A lab in which each student has a starter of their own. The owner's name is in a line of the
// file, and chooses the numbers that the right answers depend on. Whoever knows who handed the file
// in checks that name. The practice starter has no owner, which is NULL here.
#ifndef WARPREEL_GRADER_LAB_PERSONAL_H
#define WARPREEL_GRADER_LAB_PERSONAL_H

#include "grader/lab/lab.h"

#define OWNER_LINE "// Starter of:"

bool lab_is_personal(const Lab *lab);
// Fails if a starter could not carry this name.
bool owner_check(const char *owner, Error *error);
// The name in the source's first OWNER_LINE, or NULL. The caller frees it.
char *owner_of_source(const char *source);
// Whether `known`, a name, login, id or email address that a course has, is the owner's.
bool owner_is(const char *owner, const char *known);
// One of `count` choices, the same on any machine, and for the name in capitals or not.
uint64_t owner_choice(const char *owner, const char *subject, uint64_t count);
// The lowest of the range for the practice starter, and any other for a student.
int64_t owner_number(const char *owner, const NumberRange *range);
// The owner's numbers that the source does not have, as "GAIN = 6389, WIDTH = 12"; or "".
Phrase owner_missing_numbers(const Lab *lab, const char *owner, const char *source);

#endif
