// An undirected graph in compressed sparse rows, and its serial search from vertex 0. The size is
// the count of vertices. The first nine are these:
//
//     0 - 1 - 3
//     |   |   |      vertex  0 1 2 3 4 5 6 7 8
//     2 - 4 - 6      level   0 1 1 2 2 2 3 3 4
//     |       |
//     5 - 7 - 8
#ifndef WARPREEL_KERNELS_GRAPH_H
#define WARPREEL_KERNELS_GRAPH_H

#include "../gallery.h"

const int UNSEEN = -1;

// For u < v. A later vertex is joined to those 3 and 8 before it. One in 64 is a hub, and is
// joined to all the REACH before it.
const int REACH = 40;
inline bool joined(int u, int v) {
    const int earlier[9][2] = {{0, 0}, {0, 0}, {0, 0}, {1, 1}, {1, 2},
                               {2, 2}, {3, 4}, {5, 5}, {6, 7}};
    if (v < 9)
        return u == earlier[v][0] || u == earlier[v][1];
    return v % 64 == 0 || v - u == 3 || v - u == 8;
}

// Lists each vertex's neighbours, unless `neighbours` is null. Returns how many there are in all.
inline int list_edges(int count, int *starts, int *neighbours) {
    int edges = 0;
    for (int v = 0; v < count; v++) {
        for (int u = v > REACH ? v - REACH : 0; u <= v + REACH && u < count; u++) {
            if (u == v || !(u < v ? joined(u, v) : joined(v, u)))
                continue;
            if (neighbours)
                neighbours[edges] = u;
            edges++;
        }
        starts[v + 1] = edges;
    }
    return edges;
}

struct Graph {
    const int count;
    Array<int> starts, neighbours, levels;

    Graph(int argc, char **argv)
        : count(size_argument(argc, argv, 9, 1 << 20)), starts(count + 1),
          neighbours(list_edges(count, starts.host, nullptr)), levels(count) {
        list_edges(count, starts.host, neighbours.host);
        for (int v = 1; v < count; v++)
            levels[v] = UNSEEN;
        show("starts", starts);
        show("neighbours", neighbours);
        starts.upload();
        neighbours.upload();
        levels.upload();
    }

    // Gives the program's exit status.
    int check_levels() {
        Array<int> expected(count), queue(count);
        for (int v = 1; v < count; v++)
            expected[v] = UNSEEN;
        for (int head = 0, tail = count > 0; head < tail; head++) {
            int v = queue[head];
            for (int edge = starts[v]; edge < starts[v + 1]; edge++) {
                if (expected[neighbours[edge]] == UNSEEN) {
                    expected[neighbours[edge]] = expected[v] + 1;
                    queue[tail++] = neighbours[edge];
                }
            }
        }
        return check(levels, expected, "levels");
    }
};

#endif
