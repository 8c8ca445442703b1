// The inputs of one case, and its right answer by a serial reference.
#include <warpreel_cases.h>

#include <string.h>

static const float EXAMPLE_IN[] = {8, 4, 0, 2, 6, 2, 4, 8, 0, 8, 6, 4};
static const float EXAMPLE_WEIGHTS[] = {0, 0.25f, 0, 0, 0.5f, 0.125f, 0, 0, 0.125f};

static int clamp(int i, int n) {
    return i < 0 ? 0 : i >= n ? n - 1 : i;
}

// The picture, stretched to the case's size, with seeded noise. A value is an amount of ink, as the
// viewer draws greater floats darker.
static void fill_image(float *in, int height, int width) {
    int columns, rows, channels;
    const unsigned char *pixels = lab_image("image", &columns, &rows, &channels);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int source = (y * rows / height * columns + x * columns / width) * channels;
            in[y * width + x] = (float)(255 - pixels[source]) + lab_uniform(0, 16);
        }
    }
}

// A blur whose weights add up to 1. They are random, so neither symmetric nor separable.
static void fill_weights(float *weights, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++) {
        weights[i] = lab_uniform(0.1, 1);
        sum += weights[i];
    }
    // A single weight stays as it is, or a plain copy would be right.
    for (int i = 0; count > 1 && i < count; i++)
        weights[i] /= sum;
}

void lab_case(void) {
    int height = (int)lab_number("height"), width = (int)lab_number("width");
    int radius = (int)lab_number("radius"), side = 2 * radius + 1;
    int pixels = height * width, taps = side * side;
    float *in = lab_input(float, "in", pixels), *weights = lab_input(float, "weights", taps);
    float *out = lab_output(float, "out", pixels);
    lab_on_host("weights");
    if (height == 3 && width == 4 && radius == 1) {
        memcpy(in, EXAMPLE_IN, sizeof EXAMPLE_IN);
        memcpy(weights, EXAMPLE_WEIGHTS, sizeof EXAMPLE_WEIGHTS);
    } else {
        fill_image(in, height, width);
        fill_weights(weights, taps);
    }
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            double sum = 0;
            for (int i = 0; i < side; i++)
                for (int j = 0; j < side; j++)
                    sum += (double)weights[i * side + j] *
                           in[clamp(y - radius + i, height) * width + clamp(x - radius + j, width)];
            out[y * width + x] = (float)sum;
        }
    }
    lab_columns("weights", side);
    if (width > 0) {
        lab_columns("in", width);
        lab_columns("out", width);
    }
}
