#pragma once

#include <stdexcept>

namespace switchback {

/// Every failure that the library reports. The message names the operation, the values and the
/// remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The objective is not defined at this point. An optimizer rejects the trial and goes on.
class DomainError : public Error {
 public:
  using Error::Error;
};

}  // namespace switchback
