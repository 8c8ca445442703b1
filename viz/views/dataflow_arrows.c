// Draws a flow's edges as arrows, and the values that travel along them.
//
// Where a strip has too many arrows to tell apart, only those of every Nth cell are drawn.
#include "viz/views/dataflow.h"

#define ARROW_SPACING 9.0 // the least width for each cell that gets arrows
#define CROWDED_SWEEP 8.5 // where more arrows than this run side by side, draw them thin
enum {
    ROW_ARROWS = 520,
    GRID_ARROWS = 12,
    HIGHLIGHTED_ARROWS = 260,
    EXAMPLE_ARROWS = 64,
    NODES_COUNTED = 4096
};

static bool is_highlighted(const DataflowLayout *layout, uint32_t node) {
    const ViewCursor *cursor = layout->context->cursor;
    return layout->highlighted && layout->highlighted[node] &&
           (cursor->thread == REEL_NONE ||
            layout->flow->nodes.items[node].thread == cursor->thread);
}

// Returns how many strips the arrow goes down, which is negative if it goes up.
static int route(const DataflowLayout *layout, const DataflowEdge *edge, Point points[4]) {
    const DataflowGraph *flow = layout->flow;
    const DataflowNode *source = &flow->nodes.items[edge->from],
                       *target = &flow->nodes.items[edge->to];
    uint32_t strip = source->strip == target->strip
                         ? source->strip
                         : flow_source_strip(flow, edge->from, target->strip);
    int strips_down = (int)target->strip - (int)strip;
    Box from = dataflow_cell(layout, strip, source->slot);
    Box to = dataflow_cell(layout, target->strip, target->slot);
    Point tail = {box_center(from).x, box_bottom(from)}, head = {box_center(to).x, to.y};
    // Arrows stop short of a row's indexes.
    if (!strip_is_grid(&flow->strips.items[strip]))
        tail.y = strips_down > 0
                     ? box_bottom(from)
                     : from.y - (strips_down && layout->placements[strip].has_ruler) * RULER_HEIGHT;
    if (!strip_is_grid(&flow->strips.items[target->strip]))
        head.y = strips_down < 0
                     ? box_bottom(to)
                     : to.y - (strips_down && layout->placements[target->strip].has_ruler) *
                                  RULER_HEIGHT;
    double bend = (head.y - tail.y) * 0.55, bow = 0;
    // An arrow that passes a row goes between its cells; one within a row arches over it.
    if (strips_down > 1 && fabs(head.x - tail.x) < to.width)
        bow = (edge->is_address ? 0.66 : -0.66) * fmin(from.width + 4, to.width + 4);
    double arch = strips_down == 0 ? -clamp(fabs(head.x - tail.x) * 0.4, 8, 20) : 0;
    points[0] = tail;
    points[1] = (Point){tail.x + bow, tail.y + bend + arch};
    points[2] = (Point){head.x + bow, head.y - bend + arch};
    points[3] = head;
    return strips_down;
}

static void draw_head(const DataflowLayout *layout, const DataflowNode *target, Point tip,
                      double size, Color color) {
    Scene *scene = layout->context->scene;
    double half = fabs(size);
    if (strip_is_grid(&layout->flow->strips.items[target->strip]))
        scene_dot(scene, tip, half * 0.8, color);
    else
        scene_triangle(scene, (Point){tip.x - half, tip.y - size * 1.4},
                       (Point){tip.x + half, tip.y - size * 1.4}, (Point){tip.x, tip.y + size / 3},
                       color);
}

static void draw_token(const DataflowLayout *layout, const DataflowEdge *edge, Point at,
                       Color color) {
    const DrawContext *context = layout->context;
    const StripPlacement *target = &layout->placements[layout->flow->nodes.items[edge->to].strip];
    if (target->cell_width < 14 || context->controls->hidden) {
        scene_dot(context->scene, at, 2.5, color);
        return;
    }
    Phrase value = flow_node_value(layout->flow, edge->from, 3);
    TextStyle style = {FONT_BOLD, clamp(target->cell_width * 0.4, 9, 13), context->theme->paper,
                       ALIGN_CENTER, 0};
    double height = style.size * 1.45;
    double width = fmax(height, scene_measure(context->scene, style, value.text) + 7);
    scene_fill(context->scene, (Box){at.x - width / 2, at.y - height / 2, width, height},
               height / 2, color);
    scene_text(context->scene, at, style, "%s", value.text);
}

static void draw_edge(const DataflowLayout *layout, uint32_t index, bool crowded, bool tokens) {
    const DrawContext *context = layout->context;
    const DataflowEdge *edge = &layout->flow->edges.items[index];
    const DataflowNode *target = &layout->flow->nodes.items[edge->to];
    const DataflowStrip *strip = &layout->flow->strips.items[target->strip];
    NodeTime time = dataflow_time(layout, target);
    bool now = time == TIME_NOW || time == TIME_ARRIVING,
         highlighted = is_highlighted(layout, edge->to);
    bool dimmed = layout->highlighted ? !highlighted : target->unused;
    Color color = edge->is_address || strip->is_input ? context->theme->muted
                  : strip_is_grid(strip)              ? context->theme->ink
                                                      : dataflow_band_color(layout, strip->band);
    const DataflowNode *source = &layout->flow->nodes.items[edge->from];
    if (source->strip == target->strip && source->slot == target->slot)
        return;
    Point points[4];
    int strips_down = route(layout, edge, points);
    if (tokens) {
        if (time == TIME_ARRIVING && !edge->is_address && !dimmed)
            draw_token(layout, edge, curve_point(points, layout->context->progress), color);
        return;
    }
    // An arrow that crosses several rows is fainter than those rows' own arrows.
    bool stressed = highlighted && (!layout->example || target == layout->example);
    bool faint = strip_is_grid(strip) || (!stressed && (crowded || strips_down > 2));
    color = color_fade(color, dimmed                   ? 0.14
                              : time == TIME_FUTURE    ? 0.3
                              : !faint                 ? 1
                              : target->edge_count > 9 ? 0.3
                                                       : 0.55);
    double width =
        (now || stressed ? 1.9 : 1.3) * (crowded || faint ? 0.6 : 1) * (edge->is_address ? 0.7 : 1);
    scene_curve(context->scene, points, color, width)->dashed = edge->is_address;
    scene_tag(context->scene, TARGET_ARROW, index, 0);
    if (index == target->first_edge || edge[-1].is_address != edge->is_address)
        draw_head(layout, target, points[3], (crowded ? 2 : 3.2) * (strips_down < 0 ? -1 : 1),
                  color);
}

// Whether this pass may draw a node's arrows. One pass draws highlighted nodes, and the other the
// rest that are visible.
static bool is_candidate(const DataflowLayout *layout, uint32_t index, bool highlighted) {
    const DataflowNode *node = &layout->flow->nodes.items[index];
    if (node->edge_count == 0 || (node->unchanged && !highlighted) ||
        is_highlighted(layout, index) != highlighted ||
        (layout->context->controls->quiz && dataflow_time(layout, node) == TIME_FUTURE))
        return false;
    Box cell = dataflow_cell(layout, node->strip, node->slot);
    return highlighted ||
           (box_right(cell) >= layout->viewport.x && cell.x <= box_right(layout->viewport));
}

// The total horizontal extent of a node's arrows, in viewport widths, estimated from two of them.
static double sweep_of(const DataflowLayout *layout, const DataflowNode *node) {
    double x = dataflow_cell(layout, node->strip, node->slot).x, sweep = 0;
    for (uint32_t end = 0; end < 2; end++) {
        const DataflowEdge *edge =
            &layout->flow->edges.items[node->first_edge + end * (node->edge_count - 1U)];
        const DataflowNode *source = &layout->flow->nodes.items[edge->from];
        sweep += fmin(1, fabs(dataflow_cell(layout, source->strip, source->slot).x - x) /
                             layout->viewport.width);
    }
    return sweep * node->edge_count / 2;
}

static void draw_strip(DataflowLayout *layout, uint32_t index, bool highlighted, bool tokens) {
    const DataflowGraph *flow = layout->flow;
    const DataflowStrip *strip = &flow->strips.items[index];
    const uint32_t *members = flow->members + strip->first_member;
    uint32_t skip = highlighted ? 1 : (strip->member_count / NODES_COUNTED) | 1;
    double nodes = 0, edges = 0, sweep = 0;
    for (uint32_t i = 0; i < strip->member_count; i += skip) {
        if (!is_candidate(layout, members[i], highlighted))
            continue;
        nodes++;
        edges += flow->nodes.items[members[i]].edge_count;
        sweep += sweep_of(layout, &flow->nodes.items[members[i]]);
    }
    bool grid = strip_is_grid(strip);
    // Arrows into tiles cover the cells, so without a pick only the cursor's round has them.
    if (edges == 0 || (grid && !highlighted && layout->highlighted) ||
        (grid && (!highlighted || layout->example) && strip->band != layout->band))
        return;
    double budget = layout->example && !grid          ? EXAMPLE_ARROWS
                    : highlighted && !layout->example ? HIGHLIGHTED_ARROWS
                    : grid && edges > 4 * GRID_ARROWS ? GRID_ARROWS
                                                      : ROW_ARROWS;
    bool tiny = layout->placements[index].cell_width < ARROW_SPACING;
    budget = tiny && !grid ? fmin(budget, layout->viewport.width / ARROW_SPACING) : budget;
    uint32_t stride = (uint32_t)fmin(nodes, ceil(edges / budget));
    // An odd stride spreads the samples over a tile's columns.
    stride |= grid && stride > 1;
    layout->sampled |= stride > 1 || skip > 1;
    bool crowded = edges / stride > 100 || sweep / stride > CROWDED_SWEEP || (tiny && edges > 24);
    for (uint32_t i = 0, seen = 0; i < strip->member_count; i += skip) {
        if (!is_candidate(layout, members[i], highlighted) || seen++ % stride != (stride - 1) / 2)
            continue;
        const DataflowNode *node = &flow->nodes.items[members[i]];
        for (uint32_t edge = node->first_edge; edge < node->first_edge + node->edge_count; edge++)
            draw_edge(layout, edge, crowded, tokens);
    }
}

void dataflow_draw_arrows(DataflowLayout *layout, bool tokens) {
    uint32_t end = layout->end + (layout->end < layout->flow->strips.count);
    for (int highlighted = layout->example != NULL; highlighted <= (layout->highlighted != NULL);
         highlighted++)
        for (uint32_t strip = layout->first; strip < end; strip++)
            if (!tokens || layout->flow->strips.items[strip].band == layout->band)
                draw_strip(layout, strip, highlighted, tokens);
}
