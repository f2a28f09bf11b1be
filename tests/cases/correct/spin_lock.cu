// atomicCAS spin locks with __threadfence, contended by lanes of one warp and by several blocks.
// A lock-step or run-to-completion scheduler hangs; a checker that does not treat fence + atomic
// as acquire/release reports a false race on the plain accesses inside the critical section.
#include <cstdio>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

constexpr int kBlocks = 6, kThreads = 64, kAccounts = 3, kVisits = 2;
struct Account {
  int lock, deposits, balance;
};

__device__ void acquire(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
}

__device__ void release(int* lock) {
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void deposit(Account* accounts) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int visit = 0; visit < kVisits; ++visit) {
    Account* account = &accounts[(id + visit) % kAccounts];
    acquire(&account->lock);
    account->deposits += 1;
    account->balance += id * (visit + 1);
    release(&account->lock);
  }
}

int main() {
  Account *accounts, got[kAccounts], want[kAccounts] = {};
  CHECK(cudaMalloc(&accounts, sizeof got));
  CHECK(cudaMemset(accounts, 0, sizeof got));
  deposit<<<kBlocks, kThreads>>>(accounts);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, accounts, sizeof got, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(accounts));
  for (int id = 0; id < kBlocks * kThreads; ++id)
    for (int visit = 0; visit < kVisits; ++visit) {
      want[(id + visit) % kAccounts].deposits += 1;
      want[(id + visit) % kAccounts].balance += id * (visit + 1);
    }
  for (int a = 0; a < kAccounts; ++a)
    if (got[a].lock != 0 || got[a].deposits != want[a].deposits || got[a].balance != want[a].balance) {
      printf("FAIL account %d: lock %d, deposits %d, balance %d\n", a, got[a].lock, got[a].deposits, got[a].balance);
      return 1;
    }
  puts("PASS");
  return 0;
}
