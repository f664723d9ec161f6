// einsum, and the products that have names of their own.
#include <fmt/ranges.h>

#include <map>

#include "support/derivatives.hpp"

using namespace support;

namespace {

using Extents = std::map<char, std::size_t>;

Shape shape_of(const std::string& letters, const Extents& extents) {
  Shape shape;
  for (const char letter : letters) {
    shape.push_back(extents.at(letter));
  }
  return shape;
}

/// The definition: one loop for each letter.
Array by_loops(const std::vector<std::string>& terms, const std::string& output,
               const std::vector<Array>& operands, const Extents& extents) {
  Array result = Array::from_shape(shape_of(output, extents));
  result.fill(0);
  std::size_t count = 1;
  for (const auto& [letter, extent] : extents) {
    count *= extent;
  }
  for (std::size_t point = 0; point < count; ++point) {
    Extents index;
    std::size_t rest = point;
    for (const auto& [letter, extent] : extents) {
      index[letter] = rest % extent;
      rest /= extent;
    }
    const auto position = [&](const std::string& letters) {
      std::size_t flat = 0;
      for (const char letter : letters) {
        flat = flat * extents.at(letter) + index[letter];
      }
      return flat;
    };
    double product = 1;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      product *= operands[k].flat(position(terms[k]));
    }
    result.flat(position(output)) += product;
  }
  return result;
}

Tensor normal(const Shape& shape, std::uint64_t seed = 1) {
  return sb::Random(seed).normal(shape);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(einstein_sums)

BOOST_AUTO_TEST_CASE(random_sums_match_their_definition) {
  sb::Random random(11);
  const auto below = [&](double bound) {
    return static_cast<std::size_t>(random.uniform({1}).item() * bound);
  };
  for (int trial = 0; trial < 300; ++trial) {
    Extents extents;
    std::vector<std::string> terms(1 + below(4));
    std::vector<Tensor> operands;
    std::vector<Array> arrays;
    for (std::string& term : terms) {
      for (std::size_t rank = below(5); rank > 0; --rank) {
        term += "abcdZ"[below(5)];
        extents.emplace(term.back(), below(20) == 0 ? 0 : 1 + below(4));
      }
      operands.push_back(random.normal(shape_of(term, extents)));
      arrays.push_back(operands.back().array());
    }
    std::string output;
    for (const auto& [letter, extent] : extents) {
      if (below(2) == 0) {
        output.insert(below(static_cast<double>(output.size() + 1)), 1, letter);
      }
    }
    const std::string text = fmt::format("{}->{}", fmt::join(terms, ","), output);
    BOOST_TEST_INFO(text);
    BOOST_TEST(near(einsum(text, operands), by_loops(terms, output, arrays, extents), 1e-12, 1));
  }
}

BOOST_AUTO_TEST_CASE(the_implicit_result_and_the_ellipsis_follow_numpy) {
  const Tensor A = normal({3, 4});
  const Tensor B = normal({4, 3}, 2);
  const Tensor left = normal({2, 1, 3, 4});
  const Tensor right = normal({5, 4, 2});
  BOOST_TEST(near(einsum("ij, jk", A, B), matmul(A, B)));
  BOOST_TEST(same(einsum("aB", A), transpose(A)));
  BOOST_TEST(same(sb::einsum("ii", Indices{{1, 2}, {3, 4}}), 5));
  BOOST_TEST(near(einsum("...ij,...jk", left, right), matmul(left, right), 1e-14, 1));
  BOOST_TEST(near(einsum("i...j->j...", left), transpose(sum(left, 0), {2, 0, 1})));
  BOOST_TEST(near(einsum("ij,ij->i", A, normal({3, 1})), sum(A * normal({3, 1}), 1), 1e-14, 1));
  BOOST_TEST(same(einsum(",ij", 2, A), 2 * A));
}

BOOST_AUTO_TEST_CASE(a_chain_is_contracted_in_a_cheap_order) {
  // From the left, this would need a matrix of 10^12 elements.
  const Tensor tall = sb::ones({1'000'000, 2});
  BOOST_TEST(near(sum(einsum("ik,jk,jl->il", tall, tall, tall)), 4e12));
}

BOOST_AUTO_TEST_CASE(slopes_are_right) {
  const auto function = [](const Tensor& x) { return einsum("bii,bij,kjl->lb", x, x, x); };
  BOOST_TEST(has_right_slopes(function, normal({2, 3, 3}) / 3));
}

BOOST_AUTO_TEST_CASE(mistakes_are_named) {
  const Tensor A = normal({2, 3});
  BOOST_TEST(refuses([&] { return einsum("ij,jk", A); }, {"ij,jk", "operands is 1", "for 2"}));
  BOOST_TEST(refuses([&] { return einsum("ij,jk", A, A); }, {"'j' is 2 long", "3 long"}));
  BOOST_TEST(refuses([&] { return einsum("ijk", A); }, {"(2, 3)", "one letter for each axis"}));
  BOOST_TEST(refuses([&] { return einsum("ii", A); }, {"share 'i'"}));
  BOOST_TEST(refuses([&] { return einsum("ij->k", A); }, {"'k'", "no operand"}));
  BOOST_TEST(refuses([&] { return einsum("ij->ii", A); }, {"twice"}));
  BOOST_TEST(refuses([&] { return einsum("i...->i", A); }, {"result needs"}));
  BOOST_TEST(refuses([&] { return einsum("...,...", A, transpose(A)); }, {"an axis of"}));
  for (const char* text : {"i1", "ij-", "i..j", "...i...", "ij->i->j", "ij->i,j", "iμ"}) {
    BOOST_TEST(refuses([&] { return einsum(text, A); }, {"cannot read"}));
  }
  BOOST_TEST(refuses([&] { return einsum("", std::vector<Tensor>(65)); }, {"limits"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(named_products)

BOOST_AUTO_TEST_CASE(dot_outer_and_trace_have_their_usual_values) {
  const Tensor u = Array{1, 2};
  const Tensor A = Array{{1, 2}, {3, 4}};
  BOOST_TEST(same(dot(u, u), 5));
  BOOST_TEST(same(dot(A, A), Array{{7, 10}, {15, 22}}));
  BOOST_TEST(same(dot(3, u), Array{3, 6}));
  BOOST_TEST(same(outer(u, Array{3, 4, 5}), Array{{3, 4, 5}, {6, 8, 10}}));
  BOOST_TEST(same(trace(outer(A, u)), Array{5, 11}));
  BOOST_TEST(has_right_slopes([](const Tensor& x) { return dot(x, trace(outer(x, x))); }, A / 4));
}

BOOST_AUTO_TEST_CASE(shapes_that_do_not_fit_are_named) {
  BOOST_TEST(refuses([] { return dot(normal({2, 3}), normal({2, 3})); }, {"dot", "(2, 3)"}));
  BOOST_TEST(refuses([] { return dot(normal({2, 2}), normal({2, 2, 2})); }, {"dot", "matmul"}));
  BOOST_TEST(refuses([] { return outer(normal({2, 3}), normal({4, 3})); }, {"outer", "(4, 3)"}));
  BOOST_TEST(refuses([] { return trace(normal({3})); }, {"trace", "two axes"}));
}

BOOST_AUTO_TEST_SUITE_END()
