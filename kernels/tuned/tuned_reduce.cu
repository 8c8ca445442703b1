// The sum that races CUB: nearly all loads, and one atomic a block
//
//     3 1 7 0 4  ->  15
//
// A thread adds many values serially before any tree begins. The kernel is in library/reduce.cu.
//
// lesson: 9.2
// view: memory
#include "library/reduce.cu"
#include "words.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 20000);
    Array<int> in(count), total(1), expected(1);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[0] += in[i];
    CHECK(tuned_reduce(words(in.upload()), words(total.device()), count, 0));
    show("in", in);
    return check(total, expected, "total");
}
