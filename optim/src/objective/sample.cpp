#include "objective/sample.hpp"

namespace switchback::detail {

void Sample::state(Archive archive) {
  archive.per_element("x", x);
  archive.per_element("gradient", gradient);
  archive.per_element("walled_gradient", walled_gradient);
  archive.require(x.size() == archive.point_size() && gradient.size() == x.size(), "x");
  archive("value", value);
  archive("largest_gradient", largest_gradient);
}

}  // namespace switchback::detail
