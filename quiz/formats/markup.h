// The pieces of HTML that the formats share.
#ifndef WARPREEL_QUIZ_FORMATS_MARKUP_H
#define WARPREEL_QUIZ_FORMATS_MARKUP_H

#include "quiz/quiz.h"

// A prompt or an explanation, with its code marked and its lines kept.
void markup_prose(Text *out, const char *prose);
// The paragraph that says what every question assumes.
void markup_rules(Text *out);

// For our own pages, which have quiz.css. `kind` is the body's class.
void markup_page_start(Text *out, const char *title, const char *kind);
// The heading, the prompt, the source and the picture. `number` counts from 0.
void markup_page_question(Text *out, const Question *question, uint32_t number);

// For a course platform, whose sanitizer drops scripts, style sheets and inline SVG. The picture,
// if the question has one, is the file at `picture_address`. Each question states the rules, since
// it may be drawn from a bank alone.
void markup_platform_question(Text *out, const Question *question, const char *picture_address);
void markup_platform_feedback(Text *out, const Question *question);
// Unique to the question's text, and gives nothing away.
Phrase markup_identifier(const Question *question);
// Each way in which a student may type the lanes.
StringList markup_lane_spellings(const Question *question);

#endif
