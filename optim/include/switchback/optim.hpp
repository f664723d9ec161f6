// Minimizing and maximizing: directions, step rules, stopping and mini-batches.
#pragma once

#include <switchback/autodiff.hpp>
#include <switchback/optim/classify.hpp>
#include <switchback/optim/history_csv.hpp>
#include <switchback/optim/least_squares.hpp>
#include <switchback/optim/methods.hpp>
#include <switchback/optim/minimize.hpp>
#include <switchback/optim/progress_bar.hpp>
