#include "quiz/families/rounds.h"

#include <string.h>

Phrase rounds_statement(Combiner combiner, const char *other) {
    if (combiner == COMBINE_MAX)
        return phrase("a[t] = max(a[t], %s);", other);
    return phrase("a[t] %s= %s;", combiner == COMBINE_ADD ? "+" : "-", other);
}

int rounds_combine(Combiner combiner, int own, int other) {
    if (combiner == COMBINE_MAX)
        return own > other ? own : other;
    return combiner == COMBINE_ADD ? own + other : own - other;
}

static void draw_rounds(Picture *picture, const Rounds *rounds, int asked) {
    picture->description = "The array at the start, and an empty row for each round";
    if (picture->height == 0)
        picture_indices(picture, rounds->count);
    picture_row(picture, "a", rounds->values, rounds->count, NO_CELL);
    for (int round = 1; round <= rounds->rounds; round++) {
        if (rounds->hides_arrows)
            picture_gap(picture);
        else
            picture_arrows(picture, rounds->sources[round - 1], rounds->count);
        picture_row(picture, phrase("round %d", round).text, NULL, rounds->count,
                    round == rounds->rounds ? asked : NO_CELL);
    }
}

bool ask_after_rounds(Question *q, const Rounds *rounds) {
    int cell = draw_number(q, 0, rounds->count - 1), now[MOST_CELLS], before[MOST_CELLS] = {0};
    memcpy(now, rounds->values, sizeof now);
    for (int round = 0; round < rounds->rounds; round++) {
        const int *sources = rounds->sources[round];
        memcpy(before, now, sizeof now);
        for (int i = 0; i < rounds->count; i++)
            if (sources[i] != NO_CELL)
                now[i] = rounds_combine(rounds->combiner, before[i], before[sources[i]]);
        explain(q, "After round %d, `a` is %s.\n", round + 1,
                format_values(now, rounds->count, ", ").text);
    }
    ask(q,
        "A round is one pass of the loop, and the first is round 1. What does `a[%d]` hold "
        "after round %d?",
        cell, rounds->rounds);
    explain(q, "So `a[%d]` holds %d.", cell, now[cell]);
    draw_rounds(&q->picture, rounds, cell);
    q->probe = (Probe){"a", cell, .step = rounds->rounds * rounds->barriers - 1};
    q->moment = phrase("round %d", rounds->rounds);
    q->answer = now[cell];
    return now[cell] != rounds->values[cell] && (rounds->hides_arrows || now[cell] != before[cell]);
}
