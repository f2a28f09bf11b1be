__global__ void increment(int* counter) { ++*counter; }

extern "C" void start_increment(int* counter) { increment<<<1, 1>>>(counter); }
