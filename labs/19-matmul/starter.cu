// Lab 19: A matrix product. README.md has the task, and `warpreel grade` your score.

// Your kernel goes here.

// a is rows by inner, b is inner by columns, and c is rows by columns. Sets c to a times b.
// All three are device pointers, and any size may be 0.
void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
    // TODO: start with a thread for each element of c. Then add tiles, one stage at a time.
}
