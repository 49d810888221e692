// This works until a matrix has more than a million rows.
__global__ void transposeTile(const float *in, float *out, int rows, int cols) {
  size_t x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < cols && y < rows)
    out[x * rows + y] = in[y * cols + x];
}

static int ceilDiv(int a, int b) { return (a + b - 1) / b; }

void transpose(const float *in, float *out, int rows, int cols) {
  dim3 grid(ceilDiv(cols, 16), ceilDiv(rows, 16));
  transposeTile<<<grid, dim3(16, 16)>>>(in, out, rows, cols);
}
