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

// 120 draws seldom have 96 different programs unless there are over 200 to draw from.
static void check_variants(const Family *family) {
    const char *all = getenv("TEST_ALL");
    uint64_t draws = all && *all ? 1500 : 120, least_different = all && *all ? 300 : 96;
    Map sources = {0}, answers = {0};
    uint64_t commonest = 0;
    for (uint64_t seed = 0; seed < draws; seed++) {
        Question question = question_draw(family, hash_word(seed, 0));
        map_insert(&sources, hash_bytes(0, question.source.bytes, question.source.length));
        uint64_t count = ++*map_insert(&answers, (uint64_t)question.answer);
        commonest = count > commonest ? count : commonest;
        question_free(&question);
    }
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
    const char *const unknown[] = {"", "s", "0", "11", "coal", "3-"};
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
