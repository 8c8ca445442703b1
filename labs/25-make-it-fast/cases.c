// The inputs of one case, and its right answer by a serial reference.
#include <warpreel_cases.h>

enum { STRENGTHS = 64, CHANNELS = 4, LINE_LENGTH = 20, PIXELS_PER_DOT = 1000 };

static int width, height;
static unsigned char *photo;

static int clamp(int value, int high) {
    return value < 0 ? 0 : value > high ? high : value;
}

static void paint(int x, int y, int low, int high) {
    for (int c = 0; x < width && y < height && c < CHANNELS; c++)
        photo[(y * width + x) * CHANNELS + c] = (unsigned char)lab_between(low, high);
}

// A black pixel, one that lacks one colour, or one just dark enough to give a strength of 1.
static void paint_dot(int x, int y) {
    int kind = (int)lab_between(0, 5), shade = kind == 3 ? 0 : (int)lab_between(245, 247);
    if (kind < 3)
        photo[(y * width + x) * CHANNELS + kind] = 0;
    else
        paint(x, y, shade, shade);
}

// From row `top` down, pure white with two thin lines and lone dots. An answer that skips blank
// paper without looking at all of it misses some.
static void make_margin(int top) {
    memset(&photo[top * width * CHANNELS], 255, (size_t)(height - top) * (size_t)width * CHANNELS);
    int row = (int)lab_between(top, height - 1), column = (int)lab_between(0, width - 1);
    for (int x = 0; x < width; x++)
        paint(x, row, 0, 0);
    for (int y = top; y < top + LINE_LENGTH; y++)
        paint(column, y, 0, 0);
    for (int i = 0; i <= (height - top) * width / PIXELS_PER_DOT; i++) {
        int x = (int)lab_between(0, width - 1);
        paint_dot(x, (int)lab_between(top, height - 1));
    }
}

// Pale paper, with `marks` dark rectangles for each thousand pixels, and a `margin` of rows below.
static void make_page(void) {
    int grain = (int)lab_number("grain");
    for (int i = 0; i < width * height; i++)
        paint(i % width, i / width, 255 - grain, 255);
    for (long long i = lab_number("marks") * width * height / 1000; i > 0; i--) {
        int left = (int)lab_between(0, width - 1), top = (int)lab_between(0, height - 1);
        int across = (int)lab_between(1, 6), down = (int)lab_between(1, 6);
        int ink = lab_between(0, 1) ? 0 : (int)lab_between(0, 200);
        for (int k = 0; k < across * down; k++)
            paint(left + k % across, top + k / across, ink, ink + 12);
    }
    if (lab_number("margin") > 0)
        make_margin(height - (int)lab_number("margin"));
}

// White, with one black pixel.
static void make_example(void) {
    memset(photo, 255, (size_t)width * (size_t)height * CHANNELS);
    paint(1, 1, 0, 0);
}

static int grey_at(int x, int y) {
    const unsigned char *colour =
        &photo[(clamp(y, height - 1) * width + clamp(x, width - 1)) * CHANNELS];
    return (77 * colour[0] + 150 * colour[1] + 29 * colour[2]) / 256;
}

static int strength_at(int x, int y) {
    int across = 0, down = 0, root = 0;
    for (int d = -1; d <= 1; d++) {
        across += (d ? 1 : 2) * (grey_at(x + 1, y + d) - grey_at(x - 1, y + d));
        down += (d ? 1 : 2) * (grey_at(x + d, y + 1) - grey_at(x + d, y - 1));
    }
    while ((root + 1) * (root + 1) <= (across * across + down * down) / 256)
        root++;
    return clamp(root, STRENGTHS - 1);
}

void lab_case(void) {
    width = (int)lab_number("width");
    height = (int)lab_number("height");
    photo = lab_input(unsigned char, "photo", width *height *CHANNELS);
    unsigned char *edges = lab_output(unsigned char, "edges", width *height);
    int *counts = lab_output(int, "counts", STRENGTHS);
    int *row_sums = lab_output(int, "row_sums", height);
    lab_columns("edges", height);
    if (width == 4 && height == 3)
        make_example();
    else
        make_page();
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int strength = strength_at(x, y);
            edges[x * height + y] = (unsigned char)strength;
            counts[strength]++;
            row_sums[y] += strength;
        }
    }
}
