// Which launches beyond the limits get a twin from nvcc's PTX. Each mark gives a grid and a block.
// RUN: rm -rf %t && mkdir %t && cd %t && nvcc -w -arch=sm_90 -fatbin %s -o image
// RUN: sed -nE 's/^SOUND.(\w+), ([0-9 ]+).*/\1 \2/p' %s | %write-twins . 90 image > sound
// RUN: sed -nE 's/^WRAPS.(\w+), ([0-9 ]+).*/\1 \2/p' %s | %write-twins . 90 image > wraps
// RUN: test -s sound && not grep -v ': sound' sound
// RUN: test -s wraps && not grep -v ': a 32-bit index may wrap in this shape' wraps
#define SOUND(name, sizes) extern "C" __global__ void name(float *p, float *q, int w, int h, unsigned u, size_t s)
#define WRAPS SOUND
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define ROLLED _Pragma("unroll 1")

SOUND(stencil, 2 70000 1 16 16 1) {
  int x = X, y = Y;
  if (x > 0 && y > 0 && x < w - 1 && y < h - 1) q[y * w + x] = p[y * w + x - 1] + p[y * w + x + 1] + p[(y - 1) * w + x] + p[(y + 1) * w + x];
}
SOUND(ustencil, 2 70000 1 16 16 1) {
  unsigned y = blockIdx.y;
  if (y > 0) q[y] = p[y - 1] + p[y + 1] + p[y + 2];
}
SOUND(stride, 2 70000 1 16 16 1) {
  for (int i = Y; i < h; i += gridDim.y * blockDim.y)
    if (i > 0) q[i] = p[i - 1] + p[i + 1];
}
SOUND(ustride, 2 70000 1 16 16 1) {
  for (unsigned i = Y; i < u; i += gridDim.y * blockDim.y) q[i] = p[i] + p[i + 1];
}
SOUND(sstride, 2 70000 1 16 16 1) {
  for (size_t i = Y; i < s; i += gridDim.y * blockDim.y) q[i] = p[i] + p[i + 1];
}
SOUND(rowsum, 2 70000 1 16 16 1) {
  float t = 0;
  for (int j = 0; j < w; ++j) t += p[blockIdx.y * w + j];
  q[blockIdx.y] = t;
}
SOUND(rowconst, 2 70000 1 16 16 1) {
  float t = 0;
  for (int j = 0; j < 100; ++j) t += p[blockIdx.y * 100 + j];
  q[blockIdx.y] = t;
}
SOUND(rowmixed, 2 70000 1 16 16 1) {
  float t = 0;
  for (int j = 0; j < w; ++j) t += p[blockIdx.y * 128 + j];
  q[blockIdx.y] = t;
}
SOUND(rowthreads, 2 70000 1 16 16 1) {
  for (int j = threadIdx.x; j < w; j += blockDim.x) q[blockIdx.y * 1024 + j] = p[blockIdx.y * 1024 + j + 1];
}
SOUND(rowthreadsc, 2 70000 1 16 16 1) {
  for (int j = threadIdx.x; j < 768; j += blockDim.x) q[blockIdx.y * 768 + j] = p[blockIdx.y * 768 + j + 1];
}
SOUND(vec, 2 70000 1 16 16 1) { ((float4 *)q)[blockIdx.y * 64 + threadIdx.x].y = ((float4 *)p)[blockIdx.y * 64 + threadIdx.x].z; }
SOUND(decomp, 2 70000 1 16 16 1) {
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  int x = i % w, y = i / w;
  q[i] = p[x + 1] + p[y + 1] + p[i % 7 + 1] + p[i / 3 + 2];
}
SOUND(rev, 2 70000 1 16 16 1) { q[gridDim.y - 1 - blockIdx.y] = p[69999 - blockIdx.y]; }
SOUND(hash, 2 70000 1 16 16 1) {
  unsigned k = blockIdx.y * 2654435761u;
  k ^= k >> 15;
  q[k % u] = p[(k & 1023) + 1];
}
SOUND(gather, 2 70000 1 16 16 1) {
  int i = ((int *)p)[blockIdx.y];
  q[i * 3 + 1] = p[i * 3 + 2];
}
SOUND(tiled, 2 70000 1 16 16 1) {
  __shared__ float a[16][16];
  float t = 0;
  int r = blockIdx.y * 16 + threadIdx.y;
  for (int k = 0; k < w; k += 16) {
    a[threadIdx.y][threadIdx.x] = p[r * w + k + threadIdx.x];
    __syncthreads();
    for (int e = 0; e < 16; ++e) t += a[threadIdx.y][e];
    __syncthreads();
  }
  q[r * h + X] = t;
}
SOUND(clamp, 2 70000 1 16 16 1) {
  int y = Y;
  q[y] = p[max(y - 1, 0)] + p[min(y + 1, h - 1) * 3 + 1];
}
SOUND(reduce, 2 70000 1 16 16 1) {
  float *r = p + blockIdx.y * 256;
  for (unsigned k = 128; k; k >>= 1) {
    if (threadIdx.x < k) r[threadIdx.x] += r[threadIdx.x + k];
    __syncthreads();
  }
  q[blockIdx.y * 2 + 1] = r[1];
}
SOUND(csr, 2 70000 1 16 16 1) {
  int *row = (int *)p;
  float t = 0;
  for (int j = row[blockIdx.y]; j < row[blockIdx.y + 1]; ++j) t += p[j];
  q[blockIdx.y] = t;
}
SOUND(big, 2 70000 1 16 16 1) { q[(size_t)blockIdx.y * 40000 + threadIdx.x + 1] = 1; }
SOUND(big32, 2 70000 1 16 16 1) { q[blockIdx.y * 40000 + threadIdx.x + 1] = 1; }
SOUND(nested, 2 70000 1 16 16 1) {
  for (int a = 0; a < w; ++a)
    for (int b = 0; b < 3; ++b) q[(blockIdx.y * 8 + a) * 3 + b] = a;
}
SOUND(tri, 2 70000 1 16 16 1) {
  for (int a = 0; a < 8; ++a) { _Pragma("unroll 1") for (int b = a; b < w; ++b) q[blockIdx.y * 64 + a * 8 + b] = p[blockIdx.y * 64 + b + 1]; }
}
SOUND(pairs, 2 70000 1 16 16 1) {
  unsigned i = 2 * Y;
  q[i] = p[i + 1];
  q[i + 1] = p[i ^ 1];
}
SOUND(chunk, 1 65536 1 1 1 1) { for (int j = blockIdx.y * 64, end = min(j + 64, w); j < end; ++j) *q += p[j]; }
SOUND(partner, 1 70000 1 1 1 1) { ((float3 *)q)[blockIdx.y] = ((float3 *)p)[blockIdx.y ^ 1]; }
SOUND(wideStencil, 2 70000 1 16 16 1) { size_t i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x; if (i) q[i] = p[i - 1] + p[i + 1]; }
SOUND(skipping, 1 1 1 2048 1 1) { unsigned j = 0; ROLLED for (size_t left = threadIdx.x; left; left >>= 2, j += 800) q[j] = p[j + 1] + ((float2 *)p)[j].y; }
SOUND(depth, 9 1 1 1 1 128) { q[u * 256 + threadIdx.z + 1] = p[u * 256 + threadIdx.z]; }

#define RING                                      \
  unsigned at = blockIdx.y * 40000 + threadIdx.x; \
  for (unsigned j = 0; j < 40000; j += 1000) ((char *)p)[at + j] = 1;
SOUND(ringBelowItsEnd, 1 107000 1 1000 1 1) { RING }
WRAPS(ring, 1 107375 1 1000 1 1) { RING }
WRAPS(itself, 1 200000 1 1 1 1) { q[blockIdx.y * 40000] = 1; }
WRAPS(widened, 1 65544 1 1 1 1) { ROLLED for (unsigned j = 0; j < 176450939; j += 5881697) q[int(blockIdx.y * 30076 + j)] = 1; }
WRAPS(stored, 1 107375 1 1 1 1) { ROLLED for (unsigned j = 0; j < 40000; j += 1000) ((long long *)q)[j] = int(blockIdx.y * 20000 + j); }
WRAPS(falling, 1 1 1 1 2226 1) { unsigned at = (1024 - threadIdx.y) * 965595 + blockIdx.x + 441251134; *q = p[int(at)] + p[int(at + 2588734782U)]; }
WRAPS(halo, 1 131072 1 1 1 1) {
  float *r = p - 40000;
  *q = r[blockIdx.y * 32767 + 140000] + r[blockIdx.y * 32767 + 140001];
}
WRAPS(reversed, 1 70000 1 1 1 1) { *q = p[(65535 - blockIdx.y) * 3] + p[(65535 - blockIdx.y) * 3 + 7]; }
WRAPS(counted, 1 100000 1 1 1 1) { ROLLED for (unsigned j = 0; j < 900000000; j += 1000) q[blockIdx.y * 40001 + j + 1] = q[blockIdx.y * 40001 + j]; }
WRAPS(mirrored, 1 130046 1 1 1 1) {
  unsigned at = (gridDim.y - 1 - blockIdx.y) * 33026 + 74849587;
  *q = p[at] + p[at + 74849587];
}
