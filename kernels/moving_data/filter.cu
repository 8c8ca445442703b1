// Filter: a scan of flags tells each value that is kept where to go
//
//     in       3 1 7 0 4 1
//     kept     1 0 1 0 1 0      is it over 2?
//     so far   1 1 2 2 3 3
//     out      3 7 4
//
// A thread cannot know its place until it knows how many before it were kept, and that is a scan.
// So a filter is a map, a scan and a scatter: see primitives/sort.h.
//
// lesson: 7.10
// view: dataflow
// launch: 3
#include "../gallery.h"
#include "../primitives/primitives.h"

struct IsLarge {
    __host__ __device__ bool operator()(int value) const {
        return value > 2;
    }
};

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    int expected_kept = 0;
    for (int i = 0; i < count; i++)
        if (IsLarge()(in[i]))
            expected[expected_kept++] = in[i];
    // Past the values that are kept, both `out` and `expected` stay zeros.
    int kept = primitives::filter(in.upload(), out.upload(), count, IsLarge());
    show("in", in);
    printf("Kept %d; the serial filter kept %d.\n", kept, expected_kept);
    return check(out, expected) | (kept != expected_kept);
}
