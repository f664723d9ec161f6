// A user's shared library, built with hidden visibility. It must record on its caller's tape.
#pragma once

#include <switchback/autodiff.hpp>

/// The sum of the squared running products of 2 x.
[[gnu::visibility("default")]] switchback::Scalar running_products(const switchback::Tensor& x);
