// The inputs of one case, and its right answer by a serial reference.
#include <warpreel_cases.h>

void lab_case(void) {
    int n = (int)lab_number("n");
    int *in = lab_input(int, "in", n), *out = lab_output(int, "out", n);
    int *total = lab_output(int, "total", 1);
    lab_distinct(in, n, 1, 1000);
    for (int i = 0; i < n; i++) {
        out[i] = (int)lab_number("FACTOR") * in[i];
        *total += in[i];
    }
}
