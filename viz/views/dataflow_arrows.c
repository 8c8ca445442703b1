// Draws a flow's edges as arrows, and the values that travel along them.
//
// Where a strip has more arrows than can be told apart, those of every Nth cell are drawn.
#include "viz/views/dataflow.h"

#define ARROW_SPACING 9.0 // the least room along a row for each cell that gets arrows
#define CROWDED_SWEEP 8.5 // so many arrows abreast, on average, merge unless they are thin
enum { ROW_ARROWS = 520, GRID_ARROWS = 12, LIT_ARROWS = 260, NODES_COUNTED = 4096 };

static bool is_lit(const Picture *picture, uint32_t node) {
    const Deck *deck = picture->stage->deck;
    return deck->lit && deck->lit[node] &&
           (deck->thread == REEL_NONE || picture->flow->nodes.items[node].thread == deck->thread);
}

// Gives how many strips the arrow goes down by, which is negative for one that goes up.
static int route(const Picture *picture, const Edge *edge, Point points[4]) {
    const Flow *flow = picture->flow;
    const Node *source = &flow->nodes.items[edge->from], *target = &flow->nodes.items[edge->to];
    uint32_t strip = source->strip == target->strip
                         ? source->strip
                         : flow_source_strip(flow, edge->from, target->strip);
    int fall = (int)target->strip - (int)strip;
    Box from = picture_cell(picture, strip, source->slot);
    Box to = picture_cell(picture, target->strip, target->slot);
    Point tail = {box_center(from).x, box_bottom(from)}, head = {box_center(to).x, to.y};
    // Arrows stop short of a row's indexes.
    if (!strip_is_grid(&flow->strips.items[strip]))
        tail.y = fall > 0 ? box_bottom(from)
                          : from.y - (fall && picture->placements[strip].has_ruler) * RULER_HEIGHT;
    if (!strip_is_grid(&flow->strips.items[target->strip]))
        head.y = fall < 0
                     ? box_bottom(to)
                     : to.y - (fall && picture->placements[target->strip].has_ruler) * RULER_HEIGHT;
    double bend = (head.y - tail.y) * 0.55, bow = 0;
    // An arrow that passes a row goes between its cells; one within a row arches over it.
    if (fall > 1 && fabs(head.x - tail.x) < to.width)
        bow = (edge->chose_address ? 0.66 : -0.66) * fmin(from.width + 4, to.width + 4);
    double arch = fall == 0 ? -clamp(fabs(head.x - tail.x) * 0.4, 8, 20) : 0;
    points[0] = tail;
    points[1] = (Point){tail.x + bow, tail.y + bend + arch};
    points[2] = (Point){head.x + bow, head.y - bend + arch};
    points[3] = head;
    return fall;
}

static void draw_head(const Picture *picture, const Node *target, Point tip, double size,
                      Color color) {
    Scene *scene = picture->stage->scene;
    double half = fabs(size);
    if (strip_is_grid(&picture->flow->strips.items[target->strip]))
        scene_dot(scene, tip, half * 0.8, color);
    else
        scene_triangle(scene, (Point){tip.x - half, tip.y - size * 1.4},
                       (Point){tip.x + half, tip.y - size * 1.4}, (Point){tip.x, tip.y + size / 3},
                       color);
}

static void draw_token(const Picture *picture, const Edge *edge, Point at, Color color) {
    const Stage *stage = picture->stage;
    const Placement *target = &picture->placements[picture->flow->nodes.items[edge->to].strip];
    if (target->cell_width < 14 || stage->controls->hidden) {
        scene_dot(stage->scene, at, 2.5, color);
        return;
    }
    Phrase value = flow_node_value(picture->flow, edge->from, 3);
    Style style = {FONT_BOLD, clamp(target->cell_width * 0.4, 8, 13), stage->theme->paper,
                   ALIGN_CENTER, 0};
    double height = style.size * 1.45;
    double width = fmax(height, scene_measure(stage->scene, style, value.text) + 7);
    scene_fill(stage->scene, (Box){at.x - width / 2, at.y - height / 2, width, height}, height / 2,
               color);
    scene_text(stage->scene, at, style, "%s", value.text);
}

static void send_token(const Picture *picture, const Edge *edge, const Point path[4], Color color) {
    Scene *scene = picture->stage->scene;
    size_t first = scene->shapes.count;
    Point at = curve_point(path, picture->stage->progress);
    draw_token(picture, edge, at, color);
    scene_ride(scene, first, path, at);
}

static void draw_edge(const Picture *picture, uint32_t index, bool crowded, bool tokens) {
    const Stage *stage = picture->stage;
    const Edge *edge = &picture->flow->edges.items[index];
    const Node *target = &picture->flow->nodes.items[edge->to];
    const Strip *strip = &picture->flow->strips.items[target->strip];
    Time time = picture_time(picture, target);
    bool now = time == TIME_NOW || time == TIME_ARRIVING, lit = is_lit(picture, edge->to);
    bool aside = stage->deck->lit ? !lit : target->unused;
    Color color = edge->chose_address || strip->found ? stage->theme->muted
                  : strip_is_grid(strip)              ? stage->theme->ink
                                                      : picture_band_color(picture, strip->band);
    const Node *source = &picture->flow->nodes.items[edge->from];
    if (source->strip == target->strip && source->slot == target->slot)
        return;
    Point points[4];
    int fall = route(picture, edge, points);
    if (tokens) {
        if (time == TIME_ARRIVING && !edge->chose_address && !aside)
            send_token(picture, edge, points, color);
        return;
    }
    // One that crosses several rows keeps behind their own arrows.
    bool faint = strip_is_grid(strip) || (!lit && (crowded || fall > 2));
    color = color_fade(color, aside                    ? 0.14
                              : time == TIME_FUTURE    ? 0.3
                              : !faint                 ? 1
                              : target->edge_count > 9 ? 0.3
                                                       : 0.55);
    double width =
        (now || lit ? 1.9 : 1.3) * (crowded || faint ? 0.6 : 1) * (edge->chose_address ? 0.7 : 1);
    scene_curve(stage->scene, points, color, width)->dashed = edge->chose_address;
    scene_tag(stage->scene, TARGET_ARROW, index, 0);
    if (index == target->first_edge || edge[-1].chose_address != edge->chose_address)
        draw_head(picture, target, points[3], (crowded ? 2 : 3.2) * (fall < 0 ? -1 : 1), color);
}

// Whether a node's arrows are candidates: it is lit or, for the other pass, unlit and in sight.
static bool is_candidate(const Picture *picture, uint32_t index, bool lit) {
    const Node *node = &picture->flow->nodes.items[index];
    if (node->edge_count == 0 || (node->kept && !lit) || is_lit(picture, index) != lit ||
        (picture->stage->controls->quiz && picture_time(picture, node) == TIME_FUTURE))
        return false;
    Box cell = picture_cell(picture, node->strip, node->slot);
    return lit || (box_right(cell) >= picture->view.x && cell.x <= box_right(picture->view));
}

// How much of the view's width a node's arrows cross, judged by the first and the last.
static double sweep_of(const Picture *picture, const Node *node) {
    double x = picture_cell(picture, node->strip, node->slot).x, sweep = 0;
    for (uint32_t end = 0; end < 2; end++) {
        const Edge *edge =
            &picture->flow->edges.items[node->first_edge + end * (node->edge_count - 1U)];
        const Node *source = &picture->flow->nodes.items[edge->from];
        sweep += fmin(1, fabs(picture_cell(picture, source->strip, source->slot).x - x) /
                             picture->view.width);
    }
    return sweep * node->edge_count / 2;
}

static void draw_strip(Picture *picture, uint32_t index, bool lit, bool tokens) {
    const Flow *flow = picture->flow;
    const Strip *strip = &flow->strips.items[index];
    const uint32_t *members = flow->members + strip->first_member;
    uint32_t skip = lit ? 1 : (strip->member_count / NODES_COUNTED) | 1;
    double nodes = 0, edges = 0, sweep = 0;
    for (uint32_t i = 0; i < strip->member_count; i += skip) {
        if (!is_candidate(picture, members[i], lit))
            continue;
        nodes++;
        edges += flow->nodes.items[members[i]].edge_count;
        sweep += sweep_of(picture, &flow->nodes.items[members[i]]);
    }
    bool grid = strip_is_grid(strip);
    if (edges == 0 || (grid && !lit && (picture->stage->deck->lit || strip->band != picture->band)))
        return;
    double budget = lit ? LIT_ARROWS : grid && edges > 4 * GRID_ARROWS ? GRID_ARROWS : ROW_ARROWS;
    bool tiny = picture->placements[index].cell_width < ARROW_SPACING;
    budget = tiny && !grid ? fmin(budget, picture->view.width / ARROW_SPACING) : budget;
    uint32_t stride = (uint32_t)fmin(nodes, ceil(edges / budget));
    // An odd stride wanders across a tile's columns.
    stride |= grid && stride > 1;
    picture->sampled |= stride > 1 || skip > 1;
    bool crowded = edges / stride > 100 || sweep / stride > CROWDED_SWEEP || (tiny && edges > 24);
    for (uint32_t i = 0, seen = 0; i < strip->member_count; i += skip) {
        if (!is_candidate(picture, members[i], lit) || seen++ % stride != (stride - 1) / 2)
            continue;
        const Node *node = &flow->nodes.items[members[i]];
        for (uint32_t edge = node->first_edge; edge < node->first_edge + node->edge_count; edge++)
            draw_edge(picture, edge, crowded, tokens);
    }
}

void picture_draw_arrows(Picture *picture, bool tokens) {
    uint32_t end = picture->end + (picture->end < picture->flow->strips.count);
    for (int lit = 0; lit <= (picture->stage->deck->lit != NULL); lit++)
        for (uint32_t strip = picture->first; strip < end; strip++)
            if (!tokens || picture->flow->strips.items[strip].band == picture->band)
                draw_strip(picture, strip, lit, tokens);
}
