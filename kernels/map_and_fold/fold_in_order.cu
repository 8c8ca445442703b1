// A fold whose operator does not commute: a tree needs only associativity
//
//     3 1 7 0      digits
//     31  70       written one after the other
//     3170
//
// Joining digits is associative, (3 1) 7 = 3 (1 7), but 31 is not 13. A tree that only ever joins
// neighbours gives the serial answer; folding the array in half would give 3710. Long numbers are
// kept modulo 10,000. The tree is fold_tiles, in primitives/scan.h.
//
// lesson: 4.7
// view: dataflow
#include "../gallery.h"
#include "../primitives/primitives.h"

const int MODULUS = 10000;

struct Number {
    int value;
    int scale; // 10 to the power of its length
};

struct Join {
    __host__ __device__ Number operator()(Number left, Number right) const {
        return {(left.value * right.scale + right.value) % MODULUS,
                left.scale * right.scale % MODULUS};
    }
};

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 8);
    Array<int> digits(count), expected(1);
    Array<Number> numbers(count);
    fill_digits(digits);
    for (int i = 0; i < count; i++) {
        numbers[i] = {digits[i], 10};
        expected[0] = (10 * expected[0] + digits[i]) % MODULUS;
    }
    Number joined = primitives::fold(numbers.upload(), count, Number{0, 1}, Join());
    show("digits", digits);
    return check(&joined.value, expected, "joined");
}
