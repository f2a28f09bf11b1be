// Random accesses to one word. A race must be found exactly when some pair of them is one by definition.
#include <algorithm>
#include <random>
#include <sstream>

#include "expect.hpp"

namespace {

enum Action : int { Read, StoreOne, StoreTwo, Add, WarpSync, Barrier };

/// All threads take part in a sync, and only the one named in an access.
struct Step {
  Action action;
  unsigned block, thread;
};

template <bool InShared>
__global__ void follow(const Step* steps, int count, int* global_word, int* out) {
  __shared__ int shared_word;
  if (threadIdx.x == 0) shared_word = 0;
  __syncthreads();
  int* word = InShared ? &shared_word : global_word;
  int sum = 0;
  for (int i = 0; i < count; ++i) {
    const Step step = steps[i];
    if (step.action == WarpSync) __syncwarp();
    if (step.action == Barrier) __syncthreads();
    if (step.block != blockIdx.x || step.thread != threadIdx.x) continue;
    if (step.action == Read) sum += *word;
    if (step.action == StoreOne || step.action == StoreTwo) *word = step.action;
    if (step.action == Add) atomicAdd(word, 10);
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

bool has_race(const std::vector<Step>& steps) {
  for (auto a = steps.begin(); a != steps.end(); ++a) {
    if (a->action >= WarpSync) continue;
    bool warp_synced = false;
    bool block_synced = false;
    for (auto b = a + 1; b != steps.end(); ++b) {
      warp_synced |= b->action == WarpSync;
      block_synced |= b->action == Barrier;
      if (b->action >= WarpSync || b->action == a->action) continue;
      const bool in_warp = a->thread / 32 == b->thread / 32;
      if (a->block != b->block || !(a->thread == b->thread || block_synced || (warp_synced && in_warp))) return true;
    }
  }
  return false;
}

/// Then a race may go unseen, as docs/findings.md says.
bool repeats_a_store(const std::vector<Step>& steps) {
  auto count = [&](Action action) {
    return std::count_if(steps.begin(), steps.end(), [&](const Step& step) { return step.action == action; });
  };
  return count(StoreOne) > 1 || count(StoreTwo) > 1;
}

/// Most random programs race many times over, so steps are kept only while none does, and the last is left to chance.
std::vector<Step> random_steps(std::mt19937& random, unsigned blocks) {
  constexpr unsigned kThreads[] = {0, 1, 31, 32, 33, 95};
  auto any_step = [&] {
    const auto block = static_cast<unsigned>(random() % 4 == 0 ? random() % blocks : blocks / 2);
    return Step{static_cast<Action>(random() % 6), block, kThreads[random() % std::size(kThreads)]};
  };
  std::vector<Step> steps;
  for (auto tries = random() % 24; tries > 0; --tries) {
    steps.push_back(any_step());
    if (has_race(steps)) steps.pop_back();
  }
  steps.insert(steps.begin() + static_cast<long>(random() % (steps.size() + 1)), any_step());
  return steps;
}

std::string describe(const std::vector<Step>& steps) {
  constexpr const char* kNames[] = {"read", "store 1", "store 2", "add", "warp sync", "barrier"};
  std::ostringstream text;
  for (const Step& step : steps) {
    text << kNames[step.action];
    if (step.action < WarpSync) text << " by " << step.block << '.' << step.thread;
    text << "; ";
  }
  return text.str();
}

}  // namespace

BOOST_AUTO_TEST_CASE(random_accesses_race_exactly_when_they_should) {
  std::mt19937 random(1);
  const auto word = zeros<int>(1);
  const auto out = zeros<int>(3 * 96);
  int races = 0;
  constexpr int kRounds = 3000;
  for (int round = 0; round < kRounds; ++round) {
    const bool in_shared = round % 3 == 0;
    const unsigned blocks = round % 3 == 2 ? 3 : 1;
    const std::vector<Step> steps = random_steps(random, blocks);
    const std::string found = kinds_found(in_shared ? follow<true> : follow<false>, {blocks, 96},
                                          simcu::to_device(steps), static_cast<int>(steps.size()), word, out);
    if (found.empty() && repeats_a_store(steps)) continue;
    races += has_race(steps);
    BOOST_TEST(found == (!has_race(steps) ? ""
                         : in_shared      ? "shared-race"
                                          : "global-race"),
               describe(steps) << "gave '" << found << "' in " << (in_shared ? "shared" : "global") << " memory");
  }
  BOOST_TEST(races > kRounds / 10);
}
