// The inputs of one case, and its right answer by a serial reference.
#include <warpreel_cases.h>

#include <limits.h>

static const int EXAMPLE_A[] = {1, 4, 4, 7, 9}, EXAMPLE_B[] = {2, 4, 8};

static int by_value(const void *one, const void *other) {
    int first = *(const int *)one, second = *(const int *)other;
    return (first > second) - (first < second);
}

// One cluster is at 0. More are evenly spaced from INT_MIN to INT_MAX, so that keys need all 32
// bits and still have near neighbours.
static long long any_centre(void) {
    long long gaps = lab_number("clusters") - 1;
    return gaps == 0 ? 0 : INT_MIN + lab_between(0, gaps) * UINT_MAX / gaps;
}

// Keys are within `spread` of a centre. Those beyond an int's range become INT_MIN or INT_MAX.
static void fill_sorted(int *keys, int count, long long shift) {
    for (int i = 0; i < count; i++) {
        long long key = any_centre() + shift;
        key += lab_between(-lab_number("spread"), lab_number("spread"));
        keys[i] = key < INT_MIN ? INT_MIN : key > INT_MAX ? INT_MAX : (int)key;
    }
    qsort(keys, (size_t)count, sizeof *keys, by_value);
}

void lab_case(void) {
    int m = (int)lab_number("m"), n = (int)lab_number("n");
    int *a = lab_input(int, "a_keys", m), *a_values = lab_input(int, "a_values", m);
    int *b = lab_input(int, "b_keys", n), *b_values = lab_input(int, "b_values", n);
    int *keys = lab_output(int, "keys", m + n), *values = lab_output(int, "values", m + n);
    fill_sorted(a, m, 0);
    fill_sorted(b, n, lab_number("shift"));
    // No two values are the same, so any change in the order of equal keys shows.
    lab_distinct(a_values, m, INT_MIN, -1);
    lab_distinct(b_values, n, 0, INT_MAX);
    if (m == 5 && n == 3) {
        memcpy(a, EXAMPLE_A, sizeof EXAMPLE_A);
        memcpy(b, EXAMPLE_B, sizeof EXAMPLE_B);
        for (int i = 0; i < m; i++)
            a_values[i] = 10 + i;
        for (int j = 0; j < n; j++)
            b_values[j] = 20 + j;
    }
    for (int i = 0, j = 0; i + j < m + n;) {
        int k = i + j, is_from_a = j == n || (i < m && a[i] <= b[j]);
        keys[k] = is_from_a ? a[i] : b[j];
        values[k] = is_from_a ? a_values[i++] : b_values[j++];
    }
}
