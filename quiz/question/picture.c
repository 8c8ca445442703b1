#include "quiz/question/picture.h"

#include "tracer/base/phrase.h"

#include <math.h>

enum { LABEL_WIDTH = 68, CELL_WIDTH = 28, CELL_HEIGHT = 24, ARROW_HEIGHT = 22, MARGIN = 2 };
enum { GRAPH_RADIUS = 115, VERTEX_RADIUS = 12 };

#define INK "#1c2430"
#define FAINT "#5d6878"

static int cell_middle(int index) {
    return LABEL_WIDTH + index * CELL_WIDTH + CELL_WIDTH / 2;
}

// `y` is the middle of the text.
static void add_text(Picture *picture, int x, int y, const char *color, const char *text) {
    text_print(&picture->shapes, "<text x=\"%d\" y=\"%d\" fill=\"%s\">%s</text>", x, y + 5, color,
               text);
}

static void add_line(Picture *picture, int x1, int y1, int x2, int y2) {
    text_print(&picture->shapes, "<path d=\"M%d %dL%d %d\" stroke=\"#0072b2\"/>", x1, y1, x2, y2);
}

static void grow(Picture *picture, int width, int height) {
    picture->width = width > picture->width ? width : picture->width;
    picture->height += height;
}

void picture_indices(Picture *picture, int count) {
    for (int i = 0; i < count; i++)
        add_text(picture, cell_middle(i), picture->height + 8, FAINT, phrase("%d", i).text);
    grow(picture, LABEL_WIDTH + count * CELL_WIDTH, 19);
}

void picture_row(Picture *picture, const char *label, const int *values, int count, int asked) {
    int middle = picture->height + CELL_HEIGHT / 2;
    add_text(picture, LABEL_WIDTH / 2 - MARGIN, middle, FAINT, label);
    for (int i = 0; i < count; i++) {
        bool is_given = values && values[i] != NO_CELL;
        text_print(&picture->shapes,
                   "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\" "
                   "stroke=\"#8793a3\"/>",
                   LABEL_WIDTH + i * CELL_WIDTH, picture->height, CELL_WIDTH, CELL_HEIGHT,
                   i == asked ? "#f7d070" : (is_given ? "#e3f0f9" : "#fff"));
        if (i == asked || is_given)
            add_text(picture, cell_middle(i), middle, INK,
                     i == asked ? "?" : phrase("%d", values[i]).text);
    }
    grow(picture, LABEL_WIDTH + count * CELL_WIDTH, CELL_HEIGHT);
}

void picture_arrows(Picture *picture, const int *sources, int count) {
    int top = picture->height, bottom = top + ARROW_HEIGHT;
    for (int i = 0; i < count; i++) {
        if (sources[i] == NO_CELL)
            continue;
        add_line(picture, cell_middle(sources[i]), top, cell_middle(i), bottom);
        add_line(picture, cell_middle(i), top, cell_middle(i), bottom);
    }
    grow(picture, 0, ARROW_HEIGHT);
}

void picture_gap(Picture *picture) {
    grow(picture, 0, CELL_HEIGHT / 3);
}

typedef struct {
    int x, y;
} Vertex;

static Vertex place_vertex(int index, int count) {
    double angle = 2 * M_PI * index / count;
    int middle = GRAPH_RADIUS + VERTEX_RADIUS;
    return (Vertex){middle + (int)lround(GRAPH_RADIUS * sin(angle)),
                    middle - (int)lround(GRAPH_RADIUS * cos(angle))};
}

void picture_graph(Picture *picture, const int *neighbours, int count) {
    for (int i = 0; i < count; i++) {
        Vertex own = place_vertex(i, count);
        for (int j = i + 1; j < count; j++)
            if (neighbours[i] >> j & 1)
                add_line(picture, own.x, own.y, place_vertex(j, count).x, place_vertex(j, count).y);
        text_print(&picture->shapes,
                   "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"#e3f0f9\" stroke=\"#8793a3\"/>",
                   own.x, own.y, VERTEX_RADIUS);
        add_text(picture, own.x, own.y, INK, phrase("%d", i).text);
    }
    grow(picture, 2 * (GRAPH_RADIUS + VERTEX_RADIUS), 2 * (GRAPH_RADIUS + VERTEX_RADIUS));
}

void picture_write(const Picture *picture, Text *out) {
    int width = picture->width + 2 * MARGIN, height = picture->height + 2 * MARGIN;
    text_print(out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" "
               "viewBox=\"%d %d %d %d\" font-family=\"sans-serif\" font-size=\"14\" "
               "text-anchor=\"middle\"><title>%s</title>%s</svg>",
               width, height, -MARGIN, -MARGIN, width, height, picture->description,
               picture->shapes.bytes);
}
