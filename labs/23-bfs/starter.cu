// Lab 23: Breadth-first search. README.md has the task, and `warpreel grade` your score.

// Your kernels go here.

// Sets levels[v] to the fewest edges on a path from source to v, or to -1 if there is none. The
// edges of v lead to targets[starts[v]] up to targets[starts[v + 1] - 1]. All are device pointers.
void find_levels(const int *starts, const int *targets, int *levels, int vertices, int edges,
                 int source) {
    // TODO: start with the source, and find each level from the one before, until one is empty.
}
