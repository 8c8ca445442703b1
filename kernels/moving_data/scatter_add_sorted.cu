// Scatter-add with no atomics: sort, mark the heads, and scan the segments
//
//     indices   1 0 1 2 1   ->   0 | 1  1  1 | 2
//     in        3 1 7 0 4   ->   1 | 3  7  4 | 0      sorted by index
//     scanned                    1 | 3 10 14 | 0      out is the last of each
//
// Sorting brings together the values that are bound for one place. It is more work than atomics,
// but no thread waits for another however the indices fall, and sums of floats come out the same
// in every run.
//
// lesson: 7.9
// view: dataflow
// launch: 9
#include "../primitives/primitives.h"
#include "scatter_add.h"

using namespace primitives;

int main(int argc, char **argv) {
    ScatterAdd job(argc, argv);
    Array<int> starts(PLACES), ends(PLACES), heads(job.count);
    int *values = job.in.upload();

    group_by(job.indices.upload(), values, job.count, starts.device(), ends.device(), PLACES);
    mark_heads(starts.device(), ends.device(), PLACES, heads.device(), job.count);
    segmented_scan(values, heads.device(), values, job.count, Plus());
    last_of_each(values, starts.device(), ends.device(), job.out.device(), PLACES, 0);
    return job.check_sums();
}
