// Lab 22: Merge. README.md has the task, and `warpreel grade` your score.

// Your kernels go here.

// Merges the m pairs of a and the n pairs of b, both sorted by key, into keys and values. Among
// equal keys, those of a come first. All are device pointers; m and n may be 0.
void merge_sorted(const int *a_keys, const int *a_values, int m, const int *b_keys,
                  const int *b_values, int n, int *keys, int *values) {
    // TODO: find where each tile of the output starts in a and in b, and merge it in shared memory.
}
