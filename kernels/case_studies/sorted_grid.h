// The grid of the fifth method: map each particle to its cell, and group by that.
#ifndef WARPREEL_KERNELS_SORTED_GRID_H
#define WARPREEL_KERNELS_SORTED_GRID_H

#include "../primitives/primitives.h"
#include "particles.h"

// On the device, cell c's particles are lists[starts[c]] up to lists[ends[c]].
struct SortedGrid {
    Array<int> lists, starts, ends;

    explicit SortedGrid(Cloud &cloud) : lists(cloud.count), starts(CELLS), ends(CELLS) {
        Array<int> cells(cloud.count);
        fill_counting(lists);
        primitives::map(cloud.particles.upload(), cells.device(), cloud.count, CellOf());
        primitives::group_by(cells.device(), lists.upload(), cloud.count, starts.device(),
                             ends.device(), CELLS);
    }
};

#endif
