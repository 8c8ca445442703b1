// For two reels side by side: their totals, and their times on P processors.
#include "viz/views/stage.h"

enum { FIGURES = 7 };

typedef struct {
    const char *name;
    uint64_t value;
} Figure;

static void find_figures(const Reel *reel, Figure figures[FIGURES], double *utilization) {
    Counters sum = {0};
    uint64_t span = 0;
    for (size_t i = 0; i < reel->launches.count; i++) {
        const ReelProfile *profile = &reel->profiles.items[reel->launches.items[i].profile];
        counters_add(&sum, &profile->counters);
        span += profile->span;
    }
    *utilization = counters_lane_utilization(&sum);
    figures[0] = (Figure){"launches", reel->launches.count};
    figures[1] = (Figure){"combines", sum.combines};
    figures[2] = (Figure){"work", sum.work};
    figures[3] = (Figure){"span", span};
    figures[4] = (Figure){"sectors", sum.global_load.sectors + sum.global_store.sectors};
    figures[5] =
        (Figure){"conflicts", sum.shared_load.bank_conflicts + sum.shared_store.bank_conflicts};
    figures[6] = (Figure){"divergent", sum.divergent_branches};
}

// The better of two is in bold.
static void draw_figure(const Stage *stage, Box box, const char *name, Phrase value, bool better) {
    draw_fitted(stage, box_cut_top(&box, 22),
                (Style){better ? FONT_BOLD : FONT_TEXT, 17,
                        better ? stage->theme->good : stage->theme->ink, ALIGN_CENTER, 0},
                value.text);
    draw_fitted(stage, box_cut_top(&box, 14), muted_style(stage, 11, ALIGN_CENTER, 0), name);
}

void draw_totals(const Stage *stage, const Deck *other, Box box) {
    Figure own[FIGURES], theirs[FIGURES];
    double own_utilization, their_utilization;
    find_figures(stage->deck->reel, own, &own_utilization);
    find_figures(other->reel, theirs, &their_utilization);
    scene_fill(stage->scene, box, 7, stage->theme->panel);
    box = box_inset(box, 2);
    uint32_t first = own[0].value == 1 && theirs[0].value == 1;
    double width = box.width / (FIGURES - first + 1.4);
    for (size_t i = first; i < FIGURES; i++)
        draw_figure(stage, box_cut_left(&box, width), own[i].name,
                    own[i].value < 100000 ? count_words(own[i].value)
                                          : words_short_number(own[i].value),
                    own[i].value < theirs[i].value);
    draw_figure(stage, box, "lane utilization", words_percent(own_utilization),
                own_utilization > their_utilization + 0.005);
}

uint32_t processors_next(uint32_t processors, int direction) {
    return direction < 0 ? (processors + 1) / 2
                         : (uint32_t)fmin(2 * processors, LIMIT_BLOCK_THREADS);
}

static void draw_stepper(const Stage *stage, Box *box, const char *sign, uint32_t processors) {
    if (!stage->controls->interactive)
        return;
    Box button = box_inset(box_cut_left(box, box->height), 3);
    scene_fill(stage->scene, button, button.height / 2, stage->theme->trough);
    scene_tag(stage->scene, TARGET_PROCESSORS, processors, 0);
    draw_fitted(stage, button, (Style){FONT_BOLD, 16, stage->theme->ink, ALIGN_CENTER, 0}, sign);
}

void draw_processors(const Stage *stages, Box box) {
    const Take *left = stages[0].deck->take, *right = stages[1].deck->take;
    uint32_t processors = stages->controls->processors;
    // The time knows nothing of sectors, banks or branches, which the other views are about.
    if (!left || !right || stages->deck->view != VIEW_DATAFLOW) {
        scene_text(stages->scene, box_start(box),
                   (Style){FONT_BOLD, 16, stages->theme->muted, ALIGN_LEFT, box.width - 8},
                   "%s beside %s", stages[0].deck->title, stages[1].deck->title);
        return;
    }
    draw_stepper(stages, &box, "−", processors_next(processors, -1));
    draw_stepper(stages, &box, "+", processors_next(processors, 1));
    box_cut_left(&box, stages->controls->interactive ? 8 : 0);
    uint64_t times[] = {take_time(left, processors), take_time(right, processors)};
    Phrase verdict = phrase("With %s, a block takes %s on the left and %s on the right: %s.",
                            plural_words(processors, "processor").text,
                            plural_words(times[0], "tick").text, count_words(times[1]).text,
                            times[0] == times[1]  ? "a tie"
                            : times[0] < times[1] ? "the left wins"
                                                  : "the right wins");
    Style style = {FONT_BOLD, 16, stages->theme->ink, ALIGN_LEFT, box.width - 8};
    while (style.size > 11 && scene_count_lines(stages->scene, style, verdict.text) > 1)
        style.size--;
    bool wraps = scene_count_lines(stages->scene, style, verdict.text) > 1;
    scene_paragraph(stages->scene, (Point){box.x, box_center(box).y - (wraps ? 7 : 0)}, style, 2,
                    verdict.text);
    scene_spot(stages->scene, box, TARGET_PROCESSORS, processors, 0);
}
