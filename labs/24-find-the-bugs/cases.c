// The inputs of one case, and its right answers by a serial reference.
#include <warpreel_cases.h>

enum { ALL, CALIBRATE, SMOOTH, PEAK, COUNT, ENERGY };
enum { BINS = 64, EXAMPLE_SIZE = 4, LOW = 200000, HIGH = 1000000 };

static const int EXAMPLE[EXAMPLE_SIZE] = {10, 20, 60, 30};

static int *signed_input(const char *name, int n, int low, int high) {
    int *curve = lab_input(int, name, n);
    for (int i = 0; i < n; i++)
        curve[i] = (int)lab_between(low, high) * (lab_between(0, 1) ? 1 : -1);
    return curve;
}

static int *calibrate(const int *raw, int n) {
    int *levels = lab_output(int, "levels", n);
    for (int i = 0; i < n; i++)
        levels[i] = (int)(raw[i] * lab_number("GAIN") / 1024);
    return levels;
}

static int *smooth(const int *levels, int n) {
    int *curve = lab_output(int, "curve", n);
    long long weight = lab_number("WEIGHT");
    for (int i = 0; i < n; i++) {
        int left = levels[i > 0 ? i - 1 : i], right = levels[i < n - 1 ? i + 1 : i];
        curve[i] = (int)((left + weight * levels[i] + right) / (weight + 2));
    }
    return curve;
}

static void find_peak(const int *curve, int n) {
    int best = curve[0];
    for (int i = 1; i < n; i++)
        best = curve[i] > best ? curve[i] : best;
    *lab_output(int, "peak", 1) = best + (int)lab_number("OFFSET");
}

static void count_sizes(const int *curve, int n) {
    unsigned *bins = lab_output(unsigned, "bins", BINS);
    for (int i = 0; i < n; i++)
        bins[abs(curve[i]) / lab_number("WIDTH") % BINS]++;
}

static void sum_energy(const int *curve, int n) {
    unsigned long long *energy = lab_output(unsigned long long, "energy", 1);
    for (int i = 0; i < n; i++) {
        long long error = curve[i] - lab_number("TARGET");
        *energy += (unsigned long long)(error * error);
    }
}

static void run_all(int n) {
    int *raw = signed_input("raw", n, 0, HIGH);
    lab_on_host("raw");
    if (n == EXAMPLE_SIZE) {
        memcpy(raw, EXAMPLE, sizeof EXAMPLE);
        lab_input(unsigned, "bins", BINS);
        lab_input(unsigned long long, "energy", 1);
    }
    const int *curve = smooth(calibrate(raw, n), n);
    find_peak(curve, n);
    count_sizes(curve, n);
    sum_energy(curve, n);
}

void lab_case(void) {
    int n = (int)lab_number("n"), stage = (int)lab_number("stage");
    if (stage == ALL) {
        run_all(n);
    } else if (stage == CALIBRATE) {
        calibrate(signed_input("raw", n, 2 * HIGH, 4 * HIGH), n);
        lab_on_host("raw");
    } else if (stage == SMOOTH) {
        int *levels = lab_input(int, "levels", n);
        lab_distinct(levels, n, -HIGH / 100, HIGH / 100);
        for (int i = 0; i < n; i++)
            levels[i] *= 200;
        smooth(levels, n);
    } else if (stage == PEAK) {
        int *curve = lab_input(int, "curve", n);
        lab_distinct(curve, n, -HIGH, -2 * LOW);
        curve[2 * lab_between(0, n / 2 - 1) + 1] = -(int)lab_between(LOW, 2 * LOW - 1);
        find_peak(curve, n);
    } else if (stage == COUNT) {
        count_sizes(signed_input("curve", n, LOW, HIGH), n);
    } else {
        int *curve = signed_input("curve", n, LOW, HIGH);
        // The energy is always odd, so that its last bit matters.
        for (int i = 0; i < n; i++)
            curve[i] += (curve[i] - lab_number("TARGET") + (i == 0)) % 2 != 0;
        sum_energy(curve, n);
    }
}
