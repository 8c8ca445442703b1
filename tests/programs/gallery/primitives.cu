// The primitives against the C++ standard library, with operators that do not commute and keys of
// both signs. The argument is the size.
#include "../../../kernels/gallery.h"
#include "../../../kernels/primitives/primitives.h"

#include <algorithm>
#include <numeric>

using namespace primitives;

// x -> scale * x + offset. Composing them is associative and does not commute.
struct Affine {
    unsigned scale, offset;
    bool operator==(const Affine &other) const {
        return scale == other.scale && offset == other.offset;
    }
};

struct Then {
    __host__ __device__ Affine operator()(Affine first, Affine second) const {
        return {second.scale * first.scale, second.scale * first.offset + second.offset};
    }
};

struct IsNegative {
    __host__ __device__ bool operator()(int value) const {
        return value < 0;
    }
};

static const Affine IDENTITY = {1, 0};
static int failures;

static void expect(bool holds, const char *name) {
    if (!holds)
        printf("WRONG: %s\n", name);
    failures += !holds;
}

template <class T> void expect_same(Array<T> &result, const Array<T> &expected, const char *name) {
    result.download();
    expect(std::equal(result.host, result.host + result.count, expected.host), name);
}

static void try_scans(int count) {
    Array<Affine> in(count), out(count), expected(count);
    Array<int> heads(count);
    for (int i = 0; i < count; i++) {
        in[i] = {2U * random_below(1000) + 1, (unsigned)random_below(1000)};
        heads[i] = random_below(i < 600 ? 9 : 400) == 0;
    }
    expect(fold(in.upload(), count, IDENTITY, Then()) ==
               std::accumulate(in.host, in.host + count, IDENTITY, Then()),
           "fold");

    std::partial_sum(in.host, in.host + count, expected.host, Then());
    inclusive_scan(in.device(), out.device(), count, Then());
    expect_same(out, expected, "inclusive_scan");

    for (int i = 0; i < count; i++)
        expected[i] = i > 0 ? Then()(expected[i - 1], in[i - 1]) : IDENTITY;
    exclusive_scan(in.device(), out.device(), count, IDENTITY, Then());
    expect_same(out, expected, "exclusive_scan");

    for (int i = 0; i < count; i++)
        expected[i] = i == 0 || heads[i] ? in[i] : Then()(expected[i - 1], in[i]);
    segmented_scan(in.device(), heads.upload(), in.device(), count, Then());
    expect_same(in, expected, "segmented_scan, in place");
}

static void try_rearranging(int count) {
    Array<int> keys(count), places(count), out(count), expected(count);
    for (int i = 0; i < count; i++)
        keys[i] = (random_below(200) - 100) * 21474836;

    int *end = std::copy_if(keys.host, keys.host + count, expected.host, IsNegative());
    expect(filter(keys.upload(), out.upload(), count, IsNegative()) == end - expected.host, "kept");
    expect_same(out, expected, "filter");

    fill_counting(places);
    fill_counting(expected);
    std::stable_sort(expected.host, expected.host + count,
                     [&](int a, int b) { return keys[a] < keys[b]; });
    sort_by_key(keys.device(), places.upload(), count);
    expect_same(places, expected, "sort_by_key");

    scatter(keys.device(), places.device(), out.device(), count);
    expect_same(out, keys, "scatter undoes the sort");
    std::sort(keys.host, keys.host + count);
    gather(out.device(), places.device(), expected.device(), count);
    expect_same(expected, keys, "gather redoes it");
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1000);
    try_scans(count);
    try_rearranging(count);
    if (failures == 0)
        puts("ok");
    return failures != 0;
}
