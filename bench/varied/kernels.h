// More workloads for harness.cu, valid as CUDA and as OpenCL C.
#ifdef WORKLOAD
// name, shape, block x, block y
WORKLOAD(warp_sum, Line, 256, 1)
WORKLOAD(mandelbrot, SmallPlane, 16, 16)
WORKLOAD(collatz, SmallLine, 256, 1)
WORKLOAD(scan, Line, 256, 1)
WORKLOAD(math, Line, 256, 1)
WORKLOAD(gather, Line, 256, 1)
WORKLOAD(nbody, SmallLine, 128, 1)
WORKLOAD(bitonic, SmallLine, 256, 1)
#else

#ifdef __OPENCL_VERSION__
#define expf exp
#define logf log
#define sinf sin
#endif

__global__ void warp_sum(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  float sum = a[i] * b[i];
#ifdef __OPENCL_VERSION__
  // PoCL 3.1 has no shuffles.
  __shared__ float lanes[256];
  lanes[t] = sum;
  for (int gap = 16; gap > 0; gap /= 2) {
    __syncthreads();
    if (t % 32 < gap) lanes[t] += lanes[t + gap];
  }
  sum = lanes[t];
#else
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(0xffffffff, sum, gap);
#endif
  if (t % 32 == 0) out[i / 32] = sum;
}

__global__ void mandelbrot(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float cr = 3.0f * x / n - 2.0f, ci = 2.0f * y / n - 1.0f, re = 0, im = 0;
  int steps = 0;
  for (; steps < 32 && re * re + im * im < 4.0f; ++steps) {
    float next = re * re - im * im + cr;
    im = 2 * re * im + ci;
    re = next;
  }
  out[y * n + x] = steps;
}

__global__ void collatz(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int steps = 0;
  for (unsigned value = (unsigned)(a[i] * 256.0f) + 1; value != 1; ++steps) {
    value = value % 2 == 0 ? value / 2 : 3 * value + 1;
  }
  out[i] = steps;
}

__global__ void scan(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  __shared__ float sums[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  sums[t] = a[i];
  __syncthreads();
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    float earlier = t >= gap ? sums[t - gap] : 0.0f;
    __syncthreads();
    sums[t] += earlier;
    __syncthreads();
  }
  out[i] = sums[t];
}

__global__ void math(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = expf(-a[i]) * sinf(6.0f * b[i]) + logf(1.0f + a[i]) + sqrtf(b[i]);
}

__global__ void gather(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = b[(i + (int)(a[i] * 4096.0f)) % n];
}

__global__ void nbody(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = a[i], y = b[i], energy = 0;
  for (int other = 0; other < 64; ++other) {
    float dx = a[other] - x, dy = b[other] - y;
    energy += 1.0f / sqrtf(dx * dx + dy * dy + 0.01f);
  }
  out[i] = energy;
}

__global__ void bitonic(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {
  __shared__ float keys[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  keys[t] = a[i];
  __syncthreads();
  for (int run = 2; run <= blockDim.x; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      int other = t ^ gap;
      if (other > t) {
        float mine = keys[t], theirs = keys[other];
        if ((mine > theirs) == ((t & run) == 0)) {
          keys[t] = theirs;
          keys[other] = mine;
        }
      }
      __syncthreads();
    }
  }
  out[i] = keys[t];
}

#endif
