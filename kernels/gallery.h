// What every program of the gallery shares: its size, its sample data and its final check.
#ifndef WARPREEL_KERNELS_GALLERY_H
#define WARPREEL_KERNELS_GALLERY_H

#include "primitives/array.h"

#include <math.h>

// The program's one argument, or else the size that draws best.
inline int size_argument(int argc, char **argv, int usual, int most = 1 << 28) {
    if (argc < 2)
        return usual;
    char *end;
    long size = strtol(argv[1], &end, 10);
    if (argc > 2 || end == argv[1] || *end || size < 0 || size > most) {
        fprintf(stderr, "The only argument is a size from 0 to %d; it is %d if left out.\n", most,
                usual);
        exit(2);
    }
    return (int)size;
}

// From 0 to limit - 1, and the same in every run on every system.
inline int random_below(int limit) {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % limit);
}

// Single digits, so that sums can be followed by eye: 3 1 7 0 4 1 6 3 ...
inline void fill_digits(Array<int> &values) {
    const int first[16] = {3, 1, 7, 0, 4, 1, 6, 3, 2, 5, 0, 2, 8, 1, 4, 2};
    for (int i = 0; i < values.count; i++)
        values[i] = i < 16 ? first[i] : random_below(10);
}

inline void fill_random(Array<int> &values, int limit) {
    for (int i = 0; i < values.count; i++)
        values[i] = random_below(limit);
}

// In thousandths, from `least` up to `most`. Few of those are exact in binary.
inline void fill_fractions(Array<float> &values, int least, int most) {
    for (int i = 0; i < values.count; i++)
        values[i] = least + random_below(1000 * (most - least)) / 1000.0f;
}

// first, first + 1, first + 2 ...
inline void fill_counting(Array<int> &values, int first = 0) {
    for (int i = 0; i < values.count; i++)
        values[i] = first + i;
}

inline void shuffle(Array<int> &values) {
    for (int i = values.count - 1; i > 0; i--) {
        int other = random_below(i + 1);
        int value = values[other];
        values[other] = values[i];
        values[i] = value;
    }
}

inline void show(const char *name, const int *values, int count) {
    printf("%-9s", name);
    for (int i = 0; i < count && i < 16; i++)
        printf(" %3d", values[i]);
    printf(count > 16 ? " ... (%d values)\n" : "\n", count);
}

inline void show(const char *name, const Array<int> &values) {
    show(name, values.host, values.count);
}

// Shows a result and compares it with the serial one. Gives the program's exit status.
inline int check(const int *result, const Array<int> &expected, const char *name = "out") {
    show(name, result, expected.count);
    for (int i = 0; i < expected.count; i++) {
        if (result[i] != expected[i]) {
            printf("WRONG: %s[%d] is %d, not %d\n", name, i, result[i], expected[i]);
            return 1;
        }
    }
    printf("ok: the same as the serial result\n");
    return 0;
}

// The same for a result that is still on the device.
inline int check(Array<int> &result, const Array<int> &expected, const char *name = "out") {
    result.download();
    return check(result.host, expected, name);
}

// Floats round, so each may be off by the share `tolerance` of the serial result in doubles.
// That suits sums of terms of one sign, in which nothing cancels.
inline int check(Array<float> &result, const Array<double> &expected, double tolerance) {
    double worst = 0;
    result.download();
    for (int i = 0; i < expected.count; i++) {
        double error = fabs(result[i] - expected[i]);
        if (!(error <= tolerance * fabs(expected[i]))) {
            printf("WRONG: out[%d] is %.9g, not %.9g\n", i, result[i], expected[i]);
            return 1;
        }
        if (error > 0)
            worst = fmax(worst, error / fabs(expected[i]));
    }
    printf("ok: the worst relative error is %.1e, and %.1e is allowed\n", worst, tolerance);
    return 0;
}

#endif
