// Two sorted arrays, and their serial merge. The size is the count of both together.
#ifndef WARPREEL_KERNELS_MERGE_H
#define WARPREEL_KERNELS_MERGE_H

#include "../gallery.h"

// Six chosen values, and then steps of 0 to 3.
inline void fill_sorted(Array<int> &values, const int (&first)[6]) {
    for (int i = 0; i < values.count; i++)
        values[i] = i < 6 ? first[i] : values[i - 1] + random_below(4);
}

struct Merge {
    const int count;
    Array<int> a, b, out;

    Merge(int argc, char **argv)
        : count(size_argument(argc, argv, 12)), a(count / 2), b(count - a.count), out(count) {
        fill_sorted(a, {1, 3, 4, 7, 8, 13});
        fill_sorted(b, {2, 7, 9, 10, 11, 15});
        show("a", a);
        show("b", b);
    }

    // Gives the program's exit status. Of two equal values, the one from a goes first.
    int check_out() {
        Array<int> expected(count);
        for (int k = 0, i = 0, j = 0; k < count; k++)
            expected[k] = j == b.count || (i < a.count && a[i] <= b[j]) ? a[i++] : b[j++];
        return check(out, expected);
    }
};

#endif
