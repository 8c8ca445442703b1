// The banner of a finding: what happened, its lettered places, and the cure.
#include "viz/views/stage.h"

#define PADDING 10.0
enum { LISTED_PLACES = 3 };

// Gives the height; draws only when asked, so that the ground can go under the words.
static double lay_out(const Stage *stage, Box box, double size, uint32_t most_lines, bool draws) {
    const Deck *deck = stage->deck;
    const ReelFinding *finding = deck_finding(deck);
    Style style = {FONT_TEXT, size, stage->theme->ink, ALIGN_LEFT, box.width - 2 * PADDING - 4};
    double spacing = size * LINE_SPACING;
    Point at = {box.x + PADDING + 4, box.y + PADDING / 2 + spacing / 2};
    if (draws)
        scene_text(
            stage->scene, at,
            (Style){FONT_BOLD, size + 1, stage->theme->ink, ALIGN_LEFT, style.room}, "%s: %s%s",
            finding->severity == SEVERITY_ERROR ? "Error" : "Warning",
            finding_kind_name(finding->kind),
            deck->reel->findings.count > 1
                ? phrase(" (finding %u of %zu)", deck->finding, deck->reel->findings.count).text
                : "");
    at.y += spacing + 2;
    const char *paragraphs[] = {finding->message, finding->advice};
    for (size_t i = 0; i < COUNT_OF(paragraphs); i++) {
        if (draws)
            scene_paragraph(stage->scene, at, style, most_lines, paragraphs[i]);
        at.y += spacing * fmin(most_lines, scene_count_lines(stage->scene, style, paragraphs[i]));
        for (uint32_t place = 0; i == 0 && place < finding->places.count && place < LISTED_PLACES;
             place++, at.y += spacing) {
            if (!draws)
                continue;
            draw_badge(stage, (Point){at.x + 7, at.y}, spacing / 2 - 1, place);
            scene_text(stage->scene, (Point){at.x + 21, at.y},
                       (Style){FONT_BOLD, size, style.color, ALIGN_LEFT, style.room - 21}, "%s: %s",
                       words_location(deck->reel, finding->places.items[place].location).text,
                       finding->places.items[place].label);
        }
    }
    return at.y - spacing / 2 + PADDING / 2 + 2 - box.y;
}

double draw_finding(const Stage *stage, Box box) {
    double size = 13;
    uint32_t most_lines = 6;
    while (most_lines > 1 && lay_out(stage, box, size, most_lines, false) > box.height * 0.42) {
        if (size > TYPE_TINY)
            size -= 0.5;
        else
            most_lines--;
    }
    box.height = lay_out(stage, box, size, most_lines, false);
    scene_fill(stage->scene, box, 6, color_mix(stage->theme->paper, stage->theme->bad, 0.13));
    scene_fill(stage->scene, (Box){box.x, box.y, 4, box.height}, 2, stage->theme->bad);
    return lay_out(stage, box, size, most_lines, true);
}
