#define BOOST_TEST_MODULE Switchback
#include <boost/test/unit_test.hpp>
