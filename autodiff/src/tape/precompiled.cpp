// What the public headers leave to the library, since most programs would have to compile it.
#include <switchback/tape/argument.hpp>

namespace switchback {

template Tensor::Tensor(detail::Doubles&&);
template Tensor::Tensor(detail::Doubles&);
template Tensor::Tensor(const detail::Doubles&);

namespace detail {

void copy_elements(const Tensor& tensor, double* destination) {
  copy_elements<double>(tensor, destination);
}

void copy_elements(const Tensor& tensor, float* destination) {
  copy_elements<float>(tensor, destination);
}

template struct OneBlock<Doubles>;
template Doubles array_like(const Doubles&, const Tensor&);
template Params named_blocks(const Doubles&);
template Params named_blocks(const Params&);

}  // namespace detail

}  // namespace switchback
