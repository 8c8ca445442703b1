// The filter that races CUB: flag, scan and scatter in one pass
//
//     3 1 7 0 4 1 6, below 4  ->  3 1 0 1
//
// Counting the bits of a vote is a scan of 32 flags in one step. The kernel is in
// library/filter.cu.
//
// lesson: 9.4
// view: lanes
#include "library/filter.cu"
#include "words.h"

const int LIMIT = 4;

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 20000), passing = 0;
    Array<int> in(count), out(count), kept(1);
    Array<char> scratch(tuned_scratch_bytes(count));
    fill_digits(in);
    for (int i = 0; i < count; i++)
        passing += in[i] < LIMIT;
    Array<int> expected(passing);
    for (int i = 0, next = 0; i < count; i++)
        if (in[i] < LIMIT)
            expected[next++] = in[i];
    CHECK(tuned_filter(words(in.upload()), words(out.device()), words(kept.device()), count, LIMIT,
                       scratch.device(), 0));
    kept.download();
    show("in", in);
    show("kept", kept);
    return check(out, expected) || kept[0] != passing;
}
