#define BOOST_TEST_MODULE simcu
#include <boost/test/unit_test.hpp>
#include <cstdlib>

namespace {

// Boost.Test takes every signal for a crash, and the simulator uses SIGSEGV to watch the host.
struct LeaveFaultsToSimcu {
  LeaveFaultsToSimcu() { setenv("BOOST_TEST_CATCH_SYSTEM_ERRORS", "no", 1); }
} const leave_faults_to_simcu;

}  // namespace
