#include "quiz/quiz.h"

#include "tracer/base/map.h"
#include "tracer/base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A family is given up after so many repeats in a row, or so many variants that fail their runs.
enum { MOST_REPEATS = 2000, MOST_DISCARDS = 6 };

static uint64_t hash_string(uint64_t hash, const char *string) {
    return hash_bytes(hash, string, strlen(string));
}

typedef struct {
    const Family *family;
    size_t topic;
    uint64_t lot;  // orders the families of one topic
    uint64_t turn; // every topic has its first family taken before any has its second
    size_t uses;
} FamilyShare;

static int by_turn(const void *first, const void *second) {
    return compare_counts(((const FamilyShare *)first)->turn, ((const FamilyShare *)second)->turn);
}

static int by_lecture(const void *first, const void *second) {
    const FamilyShare *one = first, *other = second;
    return one->topic != other->topic ? compare_counts(one->topic, other->topic)
                                      : compare_counts(one->lot, other->lot);
}

// Sets the family of each question of the first version: evenly spread, in the lectures' order.
static void assign_families(Quiz *quiz, uint64_t seed) {
    size_t count = quiz->families.count;
    FamilyShare *shares = alloc_zeroed(count, sizeof *shares);
    for (size_t i = 0; i < count; i++) {
        const Family *family = quiz->families.items[i];
        shares[i] =
            (FamilyShare){family, topic_index(family), .lot = hash_string(seed, family->name)};
    }
    qsort(shares, count, sizeof *shares, by_lecture);
    for (uint64_t i = 0, rank = 0; i < count; i++) {
        rank = i > 0 && shares[i].topic == shares[i - 1].topic ? rank + 1 : 0;
        shares[i].turn = rank << 56 | hash_word(seed, shares[i].topic) >> 8;
    }
    qsort(shares, count, sizeof *shares, by_turn);
    for (size_t i = 0; i < count; i++)
        shares[i].uses = (quiz->question_count + count - 1 - i) / count;
    qsort(shares, count, sizeof *shares, by_lecture);
    for (size_t i = 0, number = 0; i < count; i++)
        for (size_t use = 0; use < shares[i].uses; use++)
            quiz->questions[number++].family = shares[i].family;
    free(shares);
}

typedef struct {
    Quiz *quiz;
    uint64_t seed;
    uint64_t *random; // for each question, so that a discard changes no other
    Map sources;      // the hashes of all that were drawn
    LIST(Question *) pending;
} Drawing;

// The next version has been drawn only if this one replaces a discard.
static bool shares_answer_with_neighbour(const Quiz *quiz, size_t index) {
    const Question *own = &quiz->questions[index];
    size_t apart = quiz->question_count;
    return (index >= apart && (own - apart)->answer == own->answer) ||
           (index + apart < quiz_size(quiz) && own[apart].source.length > 0 &&
            own[apart].answer == own->answer);
}

static bool draw_new_variant(Drawing *drawing, Question *question, Error *error) {
    const Quiz *quiz = drawing->quiz;
    const Family *family = question->family;
    size_t index = (size_t)(question - quiz->questions);
    uint64_t form = hash_word(hash_string(drawing->seed, "form"), index % quiz->question_count);
    uint64_t *random = &drawing->random[index];
    for (int i = 0; i < MOST_REPEATS; i++) {
        question_free(question);
        *random = hash_word(*random, 2);
        *question = question_draw(family, form, *random);
        if (!shares_answer_with_neighbour(quiz, index) &&
            (*map_insert(&drawing->sources, hash_string(0, question->source.bytes)))++ == 0)
            return true;
    }
    return error_set(error,
                     "%s has too few different variants for this quiz. Ask for fewer questions or "
                     "versions, or add topics.",
                     family->name);
}

// Leaves pending those for which some compiler's run gives another answer, or none.
static bool run_pending(Drawing *drawing, Error *error) {
    Quiz *quiz = drawing->quiz;
    size_t count = drawing->pending.count;
    int64_t *answers = alloc_zeroed(count * quiz->compiler_count, sizeof *answers);
    bool is_run = true;
    for (size_t i = 0; is_run && i < quiz->compiler_count; i++)
        is_run = quiz_run(&(QuizRuns){drawing->pending.items, count, quiz->compilers[i],
                                      quiz->keeps_reels && i == 0, quiz->shows_progress},
                          answers + i * count, error);
    drawing->pending.count = 0;
    for (size_t i = 0; is_run && i < count; i++) {
        Question *question = drawing->pending.items[i];
        size_t agreeing = 0;
        while (agreeing < quiz->compiler_count && answers[agreeing * count + i] == question->answer)
            agreeing++;
        if (agreeing == quiz->compiler_count)
            continue;
        drawing->pending.items[drawing->pending.count++] = question;
        if (quiz->shows_progress)
            fprintf(stderr, "warpreel: %s does not confirm a variant of %s, so another is drawn\n",
                    quiz->compilers[agreeing].name, question->family->name);
    }
    quiz->discarded += (uint32_t)drawing->pending.count;
    free(answers);
    return is_run;
}

bool quiz_make(Quiz *quiz, Error *error) {
    size_t count = quiz_size(quiz);
    uint64_t seed = hash_string(0, quiz->seed);
    quiz->questions = alloc_zeroed(count, sizeof(Question));
    assign_families(quiz, seed);
    Drawing drawing = {quiz, seed, .random = alloc_zeroed(count, sizeof(uint64_t))};
    for (size_t i = 0; i < count; i++) {
        quiz->questions[i].family = quiz->questions[i % quiz->question_count].family;
        drawing.random[i] = hash_word(seed, i);
        *LIST_ADD(drawing.pending) = &quiz->questions[i];
    }
    bool is_made = true;
    for (int pass = 0; is_made && drawing.pending.count > 0; pass++) {
        if (pass == MOST_DISCARDS)
            is_made = error_set(error,
                                "%d variants of %s in a row gave different answers by reasoning "
                                "and by running, so none can be asked. Choose other topics: "
                                "`warpreel quiz --list` has them.",
                                pass, drawing.pending.items[0]->family->name);
        for (size_t i = 0; is_made && i < drawing.pending.count; i++)
            is_made = draw_new_variant(&drawing, drawing.pending.items[i], error);
        is_made = is_made && run_pending(&drawing, error);
    }
    free(drawing.random);
    free((void *)drawing.pending.items);
    map_free(&drawing.sources);
    return is_made;
}

void quiz_free(Quiz *quiz) {
    for (size_t i = 0; quiz->questions && i < quiz_size(quiz); i++)
        question_free(&quiz->questions[i]);
    free(quiz->questions);
    free((void *)quiz->families.items);
}
