// The families of questions, without compiling any.
#include "quiz/families/topics.h"
#include "tests/unit/harness.h"
#include "tracer/base/folder.h"
#include "tracer/base/map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static FamilyList choose(const char *word) {
    FamilyList families = {0};
    topics_choose(word, &families);
    return families;
}

static const Family *family_named(const char *name) {
    FamilyList chosen = choose(name);
    const Family *family = chosen.items[0];
    free((void *)chosen.items);
    return family;
}

enum { MOST_PLACES = 200 };

// Counts a hit at place n if the text's nth number is the answer.
static void count_copies(const char *text, int64_t answer, uint64_t hits[MOST_PLACES]) {
    for (int place = 0; place < MOST_PLACES && (text = strpbrk(text, "0123456789")); place++) {
        char *end = NULL;
        hits[place] += strtoll(text, &end, 10) == answer;
        text = end;
    }
}

static void expect_few_copies(const Family *family, const uint64_t hits[MOST_PLACES],
                              uint64_t draws, uint64_t percent, const char *text) {
    for (int place = 0; family->reader->kind == ANSWER_NUMBER && place < MOST_PLACES; place++)
        EXPECT_THAT(100 * hits[place] <= percent * draws,
                    "%s: number %d of the %s is the answer %d times in %d", family->name, place + 1,
                    text, (int)hits[place], (int)draws);
}

// 120 draws seldom have 96 different programs unless there are over 200 to draw from.
static void check_variants(const Family *family) {
    const char *all = getenv("TEST_ALL");
    uint64_t draws = all && *all ? 1500 : 120, least_different = all && *all ? 300 : 96;
    Map sources = {0}, answers = {0};
    uint64_t commonest = 0, in_prompt[MOST_PLACES] = {0}, in_source[MOST_PLACES] = {0};
    for (uint64_t seed = 0; seed < draws; seed++) {
        Question question = question_draw(family, hash_word(seed, 1), hash_word(seed, 0));
        map_insert(&sources, hash_bytes(0, question.source.bytes, question.source.length));
        uint64_t count = ++*map_insert(&answers, (uint64_t)question.answer);
        commonest = count > commonest ? count : commonest;
        count_copies(question.prompt.bytes, question.answer, in_prompt);
        count_copies(question.source.bytes, question.answer, in_source);
        question_free(&question);
    }
    expect_few_copies(family, in_prompt, draws, 15, "prompt");
    expect_few_copies(family, in_source, draws, 20, "source"); // some ask for one of six keys
    uint64_t most_percent = family->reader->kind == ANSWER_KERNEL ? 60 : 25;
    EXPECT_THAT(sources.count >= least_different, "%s has %zu different programs in %d",
                family->name, sources.count, (int)draws);
    EXPECT_THAT(100 * commonest <= most_percent * draws, "%s has one answer %d times in %d",
                family->name, (int)commonest, (int)draws);
    map_free(&sources);
    map_free(&answers);
}

TEST(every_family_has_hundreds_of_variants_and_no_answer_worth_guessing) {
    FamilyList families = choose("all");
    EXPECT(families.count >= 24);
    for (size_t i = 0; i < families.count; i++)
        check_variants(families.items[i]);
    free((void *)families.items);
}

// A variant has the text if and only if all others of its form do, and some forms have it.
static void expect_shared(const char *name, const char *text) {
    enum { FORMS = 16, VERSIONS = 4 };
    int forms_with_it = 0;
    for (uint64_t form = 0; form < FORMS; form++) {
        int with_it = 0;
        for (uint64_t version = 0; version < VERSIONS; version++) {
            Question question =
                question_draw(family_named(name), hash_word(form, 1), hash_word(form, version + 2));
            with_it += strstr(question.source.bytes, text) || strstr(question.prompt.bytes, text);
            question_free(&question);
        }
        EXPECT_THAT(with_it % VERSIONS == 0, "only some versions of %s have %s", name, text);
        forms_with_it += with_it > 0;
    }
    EXPECT_THAT(forms_with_it > 0 && forms_with_it < FORMS, "%s has one form", name);
}

TEST(versions_share_what_decides_the_effort) {
    expect_shared("fold-warps", "t % (2 * gap)");
    expect_shared("fold-lanes", "t < gap");
    expect_shared("fold-cell", "after round 3");
    expect_shared("tree-scan", "first pass");
    expect_shared("warp-scan", "if (lane >= gap)");
    expect_shared("active-lanes", "stores to `a`");
    expect_shared("gather-load", "<<<1, 8>>>");
    expect_shared("search-frontier", "is 3?");
}

// Neighbouring versions need different answers, and all need different programs.
TEST(every_form_has_enough_variants_for_many_versions) {
    const char *all = getenv("TEST_ALL");
    uint64_t forms = all && *all ? 10 : 1, draws = 15;
    FamilyList families = choose("all");
    for (size_t i = 0; i < families.count * forms; i++) {
        const Family *family = families.items[i / forms];
        Map sources = {0}, answers = {0};
        for (uint64_t seed = 0; seed < draws; seed++) {
            Question question = question_draw(family, hash_word(i, 1), hash_word(seed, 0));
            map_insert(&sources, hash_bytes(0, question.source.bytes, question.source.length));
            map_insert(&answers, (uint64_t)question.answer);
            question_free(&question);
        }
        EXPECT_THAT(3 * sources.count >= draws && answers.count >= 2,
                    "a form of %s has %zu programs and %zu answers", family->name, sources.count,
                    answers.count);
        map_free(&sources);
        map_free(&answers);
    }
    free((void *)families.items);
}

TEST(the_widths_alone_do_not_tell_which_tile_is_faster) {
    enum { DRAWS = 100 };
    int round_losers = 0, round_winners = 0, odd_losers = 0;
    for (uint64_t seed = 0; seed < DRAWS; seed++) {
        Question question = question_draw(family_named("faster-banks"), 0, hash_word(seed, 0));
        const char *call = question.source.bytes;
        for (int side = 0; side < 2; side++) {
            call = strstr(call, "sum_rows<") + strlen("sum_rows<");
            long width = strtol(call, NULL, 10);
            *(side == question.answer ? &round_winners : &round_losers) += width % 16 == 0;
            odd_losers += side != question.answer && width % 2 == 1;
        }
        question_free(&question);
    }
    EXPECT(round_winners > DRAWS / 10 && round_losers < DRAWS / 3);
    EXPECT(odd_losers > DRAWS / 3 && odd_losers < 2 * DRAWS / 3);
}

TEST(a_range_of_lectures_chooses_each_of_them) {
    FamilyList range = choose("2-4"), each = choose("2");
    topics_choose("3", &each);
    topics_choose("4", &each);
    EXPECT(range.count == each.count);
    for (size_t i = 0; i < range.count && i < each.count; i++)
        EXPECT(range.items[i] == each.items[i]);
    free((void *)range.items);
    free((void *)each.items);
}

TEST(the_name_of_a_family_chooses_it_alone) {
    FamilyList families = choose("all");
    for (size_t i = 0; i < families.count; i++) {
        FamilyList chosen = choose(families.items[i]->name);
        EXPECT_THAT(chosen.count == 1 && chosen.items[0] == families.items[i], "%s chooses %zu",
                    families.items[i]->name, chosen.count);
        free((void *)chosen.items);
    }
    free((void *)families.items);
}

static void expect_first(const char *word, const char *family) {
    FamilyList chosen = choose(word);
    EXPECT_STRING(chosen.count ? chosen.items[0]->name : "", family);
    free((void *)chosen.items);
}

TEST(everyday_words_choose_families) {
    expect_first("Coalescing", "strided-load");
    expect_first("bank conflict", "column-load");
    expect_first("race", "missing-barrier");
    expect_first("reductions", "fold-cell");
    expect_first("occupancy", "resident-warps");
    expect_first("atomics", "atomic-collisions");
    expect_first("5", "flat-scan");
    const char *const unknown[] = {"", "s", "0", "11", "coal", "3-", "5-1", "0-3", "9-11", "1-2-3"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        expect_first(unknown[i], "");
}

TEST(every_lab_and_lecture_is_a_topic) {
    const char *const folders[] = {"labs", "slides"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        StringList names = folder_list(folders[i]);
        EXPECT(names.count > 0);
        for (size_t j = 0; j < names.count; j++) {
            char *name = names.items[j];
            name[strcspn(name, ".")] = '\0';
            FamilyList chosen = choose(name);
            EXPECT_THAT(chosen.count > 0 || !isdigit(*name), "%s chooses nothing", name);
            free((void *)chosen.items);
        }
        strings_free(&names);
    }
}
