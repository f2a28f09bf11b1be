// One thread that does nothing, for the cost of a launch.
#ifdef WORKLOAD
WORKLOAD(nothing, SmallLine, 1, 1)
#else
__global__ void nothing(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out) {}
#endif
