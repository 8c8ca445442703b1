// The radix sort that races CUB: eight bits a pass, and a look-back for every digit
//
//     3 1 7 0 4  ->  0 1 3 4 7
//
// Where radix_sort.cu takes several launches for a bit, this takes one for a byte. The kernel is in
// library/sort.cu.
//
// lesson: 9.6
// view: lanes
// launch: 1
#include "library/sort.cu"
#include "words.h"

#include <algorithm>

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 20000);
    Array<int> in(count), out(count), expected(count);
    Array<char> scratch(tuned_sort_scratch_bytes(count));
    fill_random(in, 1 << 30);
    std::copy(in.host, in.host + count, expected.host);
    std::sort(expected.host, expected.host + count);
    CHECK(tuned_sort(words(in.upload()), words(out.device()), count, scratch.device(), 0));
    return check(out, expected);
}
