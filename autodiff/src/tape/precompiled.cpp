// What the public headers leave to the library, since most programs would have to compile it.
#include <switchback/tape/argument.hpp>

namespace switchback {

using detail::Doubles;

template Tensor::Tensor(Doubles&&);
template Tensor::Tensor(Doubles&);
template Tensor::Tensor(const Doubles&);

void detail::copy_elements(const Tensor& tensor, double* destination) {
  copy_elements<double>(tensor, destination);
}

void detail::copy_elements(const Tensor& tensor, float* destination) {
  copy_elements<float>(tensor, destination);
}

template struct detail::OneBlock<Doubles>;
template Doubles detail::array_like(const Doubles&, const Tensor&);
template Params detail::named_blocks(const Doubles&);
template Params detail::named_blocks(const Params&);

}  // namespace switchback
