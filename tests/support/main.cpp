#define BOOST_TEST_MODULE simcu
#include <boost/test/unit_test.hpp>
