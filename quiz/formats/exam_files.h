// An exam's files: for exam.html, exam-A.html, exam-A-key.html and so on. A paper may have been
// printed, so the files of another exam are never replaced, and never mixed with this one's.
#ifndef WARPREEL_QUIZ_FORMATS_EXAM_FILES_H
#define WARPREEL_QUIZ_FORMATS_EXAM_FILES_H

#include "quiz/quiz.h"

// For an exam with a new seed, before the work of making it: fails if any version has a file.
bool exam_files_check_unused(const char *output, Error *error);
// Writes nothing unless every file that is there already has the bytes that it would get.
bool exam_files_write(const Quiz *quiz, const char *output, Error *error);

#endif
