// Tensors, their operations, gradients and the gradient check.
#pragma once

#include <switchback/check/check_gradient.hpp>
#include <switchback/engine/settings.hpp>
#include <switchback/error.hpp>
#include <switchback/explain/non_finite.hpp>
#include <switchback/format.hpp>
#include <switchback/ops/arithmetic.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/comparison.hpp>
#include <switchback/ops/exponential.hpp>
#include <switchback/ops/matmul.hpp>
#include <switchback/ops/power.hpp>
#include <switchback/ops/random.hpp>
#include <switchback/ops/reduction.hpp>
#include <switchback/ops/scalar_math.hpp>
#include <switchback/ops/selection.hpp>
#include <switchback/ops/shape.hpp>
#include <switchback/ops/trigonometric.hpp>
#include <switchback/ops/view.hpp>
#include <switchback/tape/checkpoint.hpp>
#include <switchback/tape/custom_op.hpp>
#include <switchback/tape/derivatives.hpp>
#include <switchback/tape/grad.hpp>
