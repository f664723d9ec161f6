#include <gtest/gtest.h>

#include "flipped.hpp"

TEST(Check, FailsWithTheReport) {
  EXPECT_TRUE(check_flipped_slope());
}
