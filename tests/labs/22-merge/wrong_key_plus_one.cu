// Counts ties as the keys below key + 1, which wraps round at INT_MAX.
//
// loses: all
// cause: wrong-output

__device__ int rank_in(const int *keys, int count, int key) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void place_pairs(const int *a, const int *a_values, int m, const int *b,
                            const int *b_values, int n, int *keys, int *values) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= m + n)
        return;
    int key = t < m ? a[t] : b[t - m];
    int place = t < m ? t + rank_in(b, n, key) : t - m + rank_in(a, m, (int)(key + 1u));
    keys[place] = key;
    values[place] = t < m ? a_values[t] : b_values[t - m];
}

void merge_sorted(const int *a, const int *a_values, int m, const int *b, const int *b_values,
                  int n, int *keys, int *values) {
    if (m + n > 0)
        place_pairs<<<(m + n + 255) / 256, 256>>>(a, a_values, m, b, b_values, n, keys, values);
}
