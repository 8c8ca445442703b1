// Radix sort: a stable split for each bit, from the lowest up
//
//     in      3 1 2 0
//     bit 0   2 0 3 1      even keys first, each side in its old order
//     bit 1   0 1 2 3
//
// A split is a filter that keeps both sides: a scan counts the zeros so far, which gives every key
// its place. No two keys are ever compared, and the work is N for each bit. The loop is
// sort_by_key, in primitives/sort.h; fast sorts take 8 bits in a pass.
//
// lesson: 7.12
// view: dataflow
// launch: 2
#include "../gallery.h"
#include "../primitives/primitives.h"

const int BITS = 4;

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Array<int> keys(count), expected(count);
    for (int i = 0; i < count; i++)
        keys[i] = expected[i] = random_below(1 << BITS);
    qsort(expected.host, count, sizeof(int), compare);
    show("in", keys);
    primitives::sort_by_key<int>(keys.upload(), nullptr, count, BITS);
    return check(keys, expected);
}
