// Models, inference, data files and formulas.
#pragma once

#include <switchback/data/idx.hpp>
#include <switchback/data/npy.hpp>
#include <switchback/data/one_hot.hpp>
#include <switchback/data/read_table.hpp>
#include <switchback/densities/categorical.hpp>
#include <switchback/densities/continuous.hpp>
#include <switchback/densities/discrete.hpp>
#include <switchback/densities/multi_normal.hpp>
#include <switchback/formula/formula.hpp>
#include <switchback/formula/gradient.hpp>
#include <switchback/formula/point.hpp>
#include <switchback/inference/infer.hpp>
#include <switchback/models/curve.hpp>
#include <switchback/models/kinds.hpp>
#include <switchback/models/losses.hpp>
#include <switchback/models/metrics.hpp>
#include <switchback/optim.hpp>
