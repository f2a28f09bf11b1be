#define BOOST_TEST_MODULE simcu
#ifdef SIMCU_BOOST_FROM_HEADERS
#include <boost/test/included/unit_test.hpp>
#else
#include <boost/test/unit_test.hpp>
#endif
