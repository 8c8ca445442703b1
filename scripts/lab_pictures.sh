#!/bin/sh
# Draws the picture in each lab's handout. Run it from the top of the checkout.
#
#   lab_pictures.sh WARPREEL
set -eu
warpreel=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# draw LAB SIZE COMMAND WORD...: type is the same size in a picture of any width.
draw() {
    lab=$1 size=$2 command=$3
    shift 3
    "$warpreel" "$command" --bare --theme light --text $((128000 / ${size%x*})) --size "$size" \
        -o "labs/$lab/picture.png" "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
}

# of_demo LAB SIZE DEMO [OPTION...]
of_demo() {
    lab=$1 size=$2
    shift 2
    draw "$lab" "$size" demo --alone --compiler clang "$@"
}

# of_case LAB SIZE FILE CASE [OPTION...]: the file's answer may be wrong.
of_case() {
    lab=$1 size=$2
    "$warpreel" grade "labs/$lab" "$3" --case "$4" -o "$work/case.reel" >/dev/null || [ $? = 1 ]
    shift 4
    draw "$lab" "$size" export "$work/case.reel" "$@"
}

# A tile of eight, so that the window's cells can be read.
sed 's/TILE = [0-9]*/TILE = 8/; s/MOST_RADIUS = [0-9]*/MOST_RADIUS = 1/' solutions/05-stencil.cu >"$work/stencil.cu"
# No room for a wider halo than the case has.
sed 's/MAX_RADIUS = [0-9]*/MAX_RADIUS = 2/' solutions/20-convolution.cu >"$work/convolution.cu"
# A thread for each vertex of the frontier.
sed 's/TEAM = [0-9]*/TEAM = 1/; s/THREADS = [0-9]*/THREADS = 2/' solutions/23-bfs.cu >"$work/bfs.cu"
# The moves of the example's merge, without the searches and comparisons that choose them.
cat >"$work/merge.cu" <<'CUDA'
__global__ void move(const int *a, const int *b, int *keys) {
    const unsigned from_a = 0b10101101;
    for (int k = 3 * threadIdx.x; k < min(3 * threadIdx.x + 3, 8); k++) {
        int i = __popc(from_a & ((1 << k) - 1));
        keys[k] = from_a >> k & 1 ? a[i] : b[k - i];
    }
}
void merge_sorted(const int *a, const int *, int, const int *b, const int *, int, int *keys, int *) {
    move<<<1, 3>>>(a, b, keys);
}
CUDA
# Softmax of one row, with each result in a cell of its own.
cat >"$work/softmax.cu" <<'CUDA'
__global__ void steps(const float *in, float *out) {
    __shared__ volatile float maximum[1], terms[4], sum[1];
    int t = threadIdx.x;
    if (t == 0)
        maximum[0] = fmaxf(fmaxf(in[0], in[1]), fmaxf(in[2], in[3]));
    __syncthreads();
    terms[t] = expf(in[t] - maximum[0]);
    __syncthreads();
    if (t == 0)
        sum[0] = terms[0] + terms[1] + terms[2] + terms[3];
    __syncthreads();
    out[t] = terms[t] / sum[0];
}

int main() {
    float scores[] = {1, 3, 0, 2}, *in, *out;
    cudaMalloc(&in, sizeof scores);
    cudaMalloc(&out, sizeof scores);
    cudaMemcpy(in, scores, sizeof scores, cudaMemcpyHostToDevice);
    steps<<<1, 4>>>(in, out);
    cudaFree(in);
    cudaFree(out);
}
CUDA

of_case 01-map 800x320 solutions/01-map.cu example
of_case 02-divergence 1200x680 labs/02-divergence/starter.cu block --view lanes
of_case 03-coalescing 1200x380 labs/03-coalescing/starter.cu tile --worst
of_demo 04-transpose 1200x480 transpose-tiled
of_case 05-stencil 900x460 "$work/stencil.cu" example --step 1
of_demo 06-fold 800x440 reduce-sequential -- 8
of_demo 07-warp-scan 1200x500 scan-warp
of_demo 08-tree-scan 800x620 blelloch -- 8
of_demo 09-block-scan 1200x620 scan-small-warps
of_case 10-device-scan 1200x240 solutions/10-device-scan.cu million --view timeline
of_demo 11-filter 1200x960 filter
of_demo 12-segmented-scan 800x720 segmented-flat -- 8
of_demo 13-spmv 1200x460 spmv-thread
of_demo 14-gather-scatter 1200x400 scatter-random
of_demo 15-radix-sort 1200x800 radix-sort
of_demo 16-histogram 1200x380 histogram-global --view memory --worst
of_demo 17-streams 1200x400 streams
of_demo 18-particle-grid 1200x380 particles-sorted
of_demo 19-matmul 1200x620 matmul-tiled
of_case 20-convolution 960x640 "$work/convolution.cu" boat --view arrays --block 6
draw 21-softmax 800x500 export "$work/softmax.cu" --compiler clang
of_case 22-merge 800x400 "$work/merge.cu" example --view dataflow
of_case 23-bfs 1000x550 "$work/bfs.cu" example --launch 2 --view arrays
of_case 24-find-the-bugs 1200x460 labs/24-find-the-bugs/starter.cu smooth --view arrays
of_case 25-make-it-fast 1200x220 labs/25-make-it-fast/starter.cu large --view timeline
