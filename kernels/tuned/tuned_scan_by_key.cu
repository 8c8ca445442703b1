// The scan by key that races CUB: votes find the heads, and a head cuts the look-back short
//
//     keys   5 5 2 2 5
//     in     3 1 7 0 4
//     out    3 4 7 7 4
//
// The kernel is in library/scan_by_key.cu.
//
// lesson: 9.3
// view: lanes
#include "library/scan_by_key.cu"
#include "words.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 20000);
    Array<int> keys(count), in(count), out(count), expected(count);
    Array<char> scratch(tuned_scratch_bytes(count));
    fill_digits(in);
    for (int i = 0; i < count; i++) {
        keys[i] = i / 5;
        expected[i] = in[i] + (i > 0 && keys[i] == keys[i - 1] ? expected[i - 1] : 0);
    }
    CHECK(tuned_scan_by_key(words(keys.upload()), words(in.upload()), words(out.device()), count,
                            scratch.device(), 0));
    show("keys", keys);
    show("in", in);
    return check(out, expected);
}
