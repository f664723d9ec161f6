// All of Switchback. Link to Switchback::switchback.
#pragma once

#include <switchback/autodiff.hpp>
#include <switchback/models.hpp>
#include <switchback/optim.hpp>
