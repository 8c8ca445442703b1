// The scan that races CUB: 16-byte loads, large tiles, and a whole warp looking back
//
//     3 1 7 0 4  ->  0 3 4 11 11
//
// This is scan_look_back.cu grown up. Each thread has many values on their way at once, and keeps
// them in registers. The kernel is in library/scan.cu, and the look-back in library/look_back.h.
//
// lesson: 9.1
// view: lanes
// block: last
// step: 1
#include "library/scan.cu"
#include "words.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 60000);
    Array<int> in(count), out(count), expected(count);
    Array<char> scratch(tuned_scratch_bytes(count));
    fill_digits(in);
    for (int i = 1; i < count; i++)
        expected[i] = expected[i - 1] + in[i - 1];
    CHECK(
        tuned_exclusive_scan(words(in.upload()), words(out.device()), count, scratch.device(), 0));
    show("in", in);
    return check(out, expected);
}
