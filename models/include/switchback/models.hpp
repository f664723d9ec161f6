// Formulas, data files, and what models are built from.
#pragma once

#include <switchback/autodiff.hpp>
#include <switchback/data/idx.hpp>
#include <switchback/data/one_hot.hpp>
#include <switchback/densities/categorical.hpp>
#include <switchback/densities/continuous.hpp>
#include <switchback/densities/discrete.hpp>
#include <switchback/densities/multi_normal.hpp>
#include <switchback/formula/formula.hpp>
#include <switchback/formula/gradient.hpp>
#include <switchback/formula/point.hpp>
