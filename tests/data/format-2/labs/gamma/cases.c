#include <math.h>
#include <warpreel_cases.h>

void lab_case(void) {
    int width, height, channels;
    const unsigned char *pixels = lab_image("image", &width, &height, &channels);
    int n = width * height * channels;
    float *in = lab_input(float, "in", n), *out = lab_output(float, "out", n);
    double sum = 0;
    for (int i = 0; i < n; i++) {
        in[i] = pixels[i] / 255.0f + lab_uniform(0, 0.01);
        sum += out[i] = pow(in[i], lab_real("gamma"));
    }
    lab_set("n", n);
    lab_expect_real("sum", sum);
}
