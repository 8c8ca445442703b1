// What all lessons share: the line to blame, and the moment to open in the viewer.
#include "grader/feedback/feedback.h"

#include "tracer/base/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void lesson_note_blame(Lesson *lesson, const Reel *reel, ReelLocation location) {
    if (lesson->blamed.file || !has_source_line(reel, location))
        return;
    const char *text = reel_line(reel, location);
    lesson->blamed = (BlamedLine){alloc_string(reel->sources.items[location.source].path),
                                  alloc_substring(text, strcspn(text, "\n")), location.line};
}

void lesson_blame(Lesson *lesson, const Reel *reel, ReelLocation location) {
    if (!has_source_line(reel, location))
        return;
    Printer printer = {lesson->printer.out, reel, false};
    print(&printer, INK_PLAIN, "  %5" PRIu32 " | ", location.line);
    print_source_line(&printer, location);
    lesson_note_blame(lesson, reel, location);
}

void lesson_show(Lesson *lesson, size_t index, const char *format, ...) {
    if (lesson->moment.in_case != NO_CASE)
        return;
    lesson->moment.in_case = index;
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&lesson->moment.options, format, arguments);
    va_end(arguments);
}

void add_shell_word(Text *command, const char *word) {
    if (*word && word[strspn(word, NAME_LETTERS "./+-=,:@")] == '\0') {
        text_print(command, " %s", word);
        return;
    }
    text_print(command, " '");
    for (const char *at = word; *at; at++)
        text_print(command, *at == '\'' ? "'\\'%c" : "%c", *at);
    text_print(command, "'");
}

char *lesson_keep_reel(const Exam *exam, const Moment *moment, Error *error) {
    Reel *reel = attempt_reel(&exam->bench, &exam->problems[moment->in_case]);
    bool is_kept = reel ? reel_write(reel, exam->request->reel_path, error)
                        : error_set(error, "the case left no recording");
    reel_free(reel);
    if (!is_kept)
        return NULL;
    Text command = {0};
    text_print(&command, "warpreel view");
    add_shell_word(&command, exam->request->reel_name);
    text_print(&command, "%s", text_string(&moment->options));
    return text_take(&command);
}

void blamed_line_free(BlamedLine *blamed) {
    free(blamed->file);
    free(blamed->text);
}
