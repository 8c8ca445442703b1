// Group-by: sort by key, and each key's values become one stretch
//
//     keys     2 0 2 3 0   ->   0 0 2 2 3
//     values   0 1 2 3 4   ->   1 4 0 2 3
//     starts   0 0 2 4          key 1 has none
//     ends     2 0 4 5
//
// After the sort, a thread whose key differs from its left neighbour's is at the start of a group,
// and likewise on the right for an end. No list ever grows, so nothing needs a lock.
//
// lesson: 7.11
// view: dataflow
// launch: 6
#include "../gallery.h"
#include "../primitives/primitives.h"

const int GROUPS = 4;

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Array<int> keys(count), values(count), starts(GROUPS), ends(GROUPS);
    Array<int> expected(count), expected_starts(GROUPS), expected_ends(GROUPS);
    fill_random(keys, GROUPS);
    fill_counting(values);
    for (int group = 0, place = 0; group < GROUPS; group++) {
        int start = place;
        for (int i = 0; i < count; i++)
            if (keys[i] == group)
                expected[place++] = values[i];
        expected_starts[group] = place > start ? start : 0;
        expected_ends[group] = place > start ? place : 0;
    }
    primitives::group_by(keys.upload(), values.upload(), count, starts.device(), ends.device(),
                         GROUPS);
    show("keys", keys);
    return check(values, expected, "values") | check(starts, expected_starts, "starts") |
           check(ends, expected_ends, "ends");
}
