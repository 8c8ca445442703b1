#ifdef __CUDACC__
extern __constant__ int weight;
extern __device__ int calls;
__device__ int weighted(int value);
#endif
void launch_mark(int *out);
int *allocate_cells(int count);
extern "C" int from_c(int value);
