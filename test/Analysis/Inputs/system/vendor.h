// A third party's header, whose names look like those of others.
extern "C" int expect(int);
int max(int, int);
inline int move(int threads) { return threads * 32; }
inline void cudaRun(void (*kernel)(), int threads) { kernel<<<1, threads>>>(); }
template <typename F> struct Finally { F run; ~Finally() { run(); } };
__device__ void vendorTile();
