// The kernel of the two methods that lock. It needs Volta or later, where a lane that spins lets
// the lane with the lock go on.
#ifndef WARPREEL_KERNELS_LOCKS_H
#define WARPREEL_KERNELS_LOCKS_H

#include "particles.h"

// Cell c is guarded by locks[c % lock_count]. The locks and the lengths start as zeros.
__global__ void append_under_lock(const Particle *particles, volatile int *lists,
                                  volatile int *lengths, int *locks, int lock_count, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int cell = CellOf()(particles[i]);
    int *lock = &locks[cell % lock_count];
    while (atomicCAS(lock, 0, 1) != 0)
        continue;
    // The fences keep the list's reads and writes between the taking and the giving back.
    __threadfence();
    int length = lengths[cell];
    lists[cell * count + length] = i;
    lengths[cell] = length + 1;
    __threadfence();
    atomicExch(lock, 0);
}

inline int run_with_locks(int lock_count, int argc, char **argv) {
    Cloud cloud(argc, argv, 1 << 16);
    GrowingLists grid(cloud.count);
    Array<int> locks(lock_count);
    append_under_lock<<<blocks_for(cloud.count), threads_for(cloud.count)>>>(
        cloud.particles.upload(), grid.lists.device(), grid.lengths.upload(), locks.upload(),
        lock_count, cloud.count);
    return grid.check_for(cloud);
}

#endif
