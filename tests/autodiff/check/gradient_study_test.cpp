// Objectives, crossed with hard conditions and planted bugs, at seeded random points.
#include <boost/test/unit_test.hpp>
#include <functional>
#include <numeric>

#include "objectives.hpp"
#include "study.hpp"

namespace {

namespace sb = switchback;
using namespace study;
using objectives::size;
using objectives::Vector;
using sb::Mistake;

struct Problem {
  std::function<double(const Vector&)> f;
  std::function<Vector(const Vector&)> g;
  Vector x;
};

template <class Change>
Vector each(Vector v, Change change) {
  for (std::size_t i = 0; i < v.size(); ++i) {
    v[i] = change(v[i], i);
  }
  return v;
}

Vector times(const Vector& v, double factor) {
  return each(v, [=](double element, std::size_t /*i*/) { return factor * element; });
}

double mean_size(const Vector& v) {
  return objectives::total([&](std::size_t i) { return std::abs(v[i]); }) / size;
}

Problem with_offset(const Problem& p, double level) {
  return {[=](const Vector& x) { return between(1e3, 1e10, level) + p.f(x); }, p.g, p.x};
}

Problem with_scaled_values(const Problem& p, double level) {
  const double scale = between(1e-30, 1e30, level);
  return {[=](const Vector& x) { return scale * p.f(x); },
          [=](const Vector& x) { return times(p.g(x), scale); }, p.x};
}

/// Each input has units of its own.
Problem with_scaled_inputs(const Problem& p, double level) {
  const auto unit = [=](std::size_t i) {
    return std::pow(1e6, jitter(level + static_cast<double>(i)));
  };
  const auto per_unit = [=](double element, std::size_t i) { return element / unit(i); };
  return {[=](const Vector& x) { return p.f(each(x, per_unit)); },
          [=](const Vector& x) { return each(p.g(each(x, per_unit)), per_unit); },
          each(p.x, [=](double element, std::size_t i) { return element * unit(i); })};
}

Problem with_noise(const Problem& p, double level) {
  const double noise = between(1e-14, 1e-6, level) * mean_size(p.g(p.x));
  return {[=](const Vector& x) {
            return p.f(x) + noise * jitter(std::accumulate(x.begin(), x.end(), 0.0));
          },
          p.g, p.x};
}

Problem with_float32_inside(const Problem& p, double /*level*/) {
  const auto round = [](double element, std::size_t /*i*/) { return in_float(element); };
  return {[=](const Vector& x) { return in_float(p.f(each(x, round))); }, p.g, p.x};
}

Problem with_kinks(const Problem& p, double level) {
  const double slope = mean_size(p.g(p.x));
  const auto past_kink = [=](const Vector& x, std::size_t i) {
    return x[i] - p.x[i] + between(1e-8, 1e-2, level);
  };
  const auto f = [=](const Vector& x) {
    return p.f(x) +
           slope * objectives::total([&](std::size_t i) { return std::abs(past_kink(x, i)); });
  };
  const auto g = [=](const Vector& x) {
    return each(p.g(x), [&](double own, std::size_t i) {
      return own + std::copysign(slope, past_kink(x, i));
    });
  };
  return {f, g, p.x};
}

Problem with_edges(const Problem& p, double level) {
  const double room = between(1e-16, 1e-2, level);
  const auto f = [=](const Vector& x) {
    return x[1] < p.x[1] - room || x[4] > p.x[4] + room ? std::nan("") : p.f(x);
  };
  return {f, p.g, p.x};
}

struct Condition {
  std::string_view name;
  Problem (*apply)(const Problem& p, double level);
};

const std::array<Condition, 8> conditions{{
    {"plain", [](const Problem& p, double /*level*/) { return p; }},
    {"offset", with_offset},
    {"scaled f", with_scaled_values},
    {"scaled x", with_scaled_inputs},
    {"noise", with_noise},
    {"float32 inside", with_float32_inside},
    {"kinks nearby", with_kinks},
    {"edges nearby", with_edges},
}};

/// A gradient at a point, with sizes that are typical of the problem.
struct Slopes {
  Vector g;
  const Vector& x;
  const Vector& first_g;
  const Vector& first_x;
};

template <std::size_t... Source>
Vector reordered(const Slopes& s) {
  return {s.g[Source]...};
}

template <class Change>
Vector in_range(const Slopes& s, std::size_t first, std::size_t last, Change change) {
  return each(s.g, [&](double slope, std::size_t i) {
    return first <= i && i <= last ? change(slope, i) : slope;
  });
}

struct Bug {
  Mistake kind;
  Vector (*plant)(const Slopes& s);
};

const std::array<Bug, 13> bugs{{
    {Mistake::sign, [](const Slopes& s) { return times(s.g, -1); }},
    {Mistake::sign,
     [](const Slopes& s) { return in_range(s, 2, 2, [](double g, auto) { return -g; }); }},
    {Mistake::factor, [](const Slopes& s) { return times(s.g, 2); }},
    {Mistake::factor,
     [](const Slopes& s) { return in_range(s, 4, 4, [](double g, auto) { return g / 2; }); }},
    {Mistake::factor, [](const Slopes& s) { return times(s.g, 1.0 / size); }},
    {Mistake::factor, [](const Slopes& s) { return times(s.g, 1.02); }},
    {Mistake::zero,
     [](const Slopes& s) { return in_range(s, 5, 5, [](double, auto) { return 0.0; }); }},
    {Mistake::shifted, reordered<1, 2, 3, 4, 5, 0>},
    {Mistake::swapped, reordered<0, 4, 2, 3, 1, 5>},
    {Mistake::transposed, reordered<0, 3, 1, 4, 2, 5>},
    {Mistake::block,
     [](const Slopes& s) {
       return in_range(s, 3, 5, [&](double g, std::size_t i) {
         return g * (1.1 + s.x[i - 3] / s.first_x[i - 3] * objectives::weight(i));
       });
     }},
    {Mistake::constant_term,
     [](const Slopes& s) {
       return in_range(s, 0, 5, [&](double g, auto) { return g - 0.3 * mean_size(s.first_g); });
     }},
    {Mistake::proportional_term,
     [](const Slopes& s) {
       const double weight = 0.3 * mean_size(s.first_g) / mean_size(s.first_x);
       return in_range(s, 0, 5, [&](double g, std::size_t i) { return g - weight * s.x[i]; });
     }},
}};

bool differ_by_a_percent(const Vector& claimed, const Vector& truth) {
  return !std::ranges::equal(
      claimed, truth, [](double a, double b) { return std::abs(a - b) < std::abs(b) / 100; });
}

struct Study {
  Tally right;
  Tally wrong;
  int named = 0;
  int misnamed = 0;

  void run(const Problem& p, const std::string& name) {
    const auto result = sb::check_gradient(p.f, p.g, p.x);
    BOOST_TEST(result.verdict != sb::Verdict::fail, name << ": " << result);
    right.add(result.verdict);
    const Vector first_g = p.g(p.x);
    for (const Bug& bug : bugs) {
      const auto g = [&](const Vector& x) { return bug.plant({p.g(x), x, first_g, p.x}); };
      if (!differ_by_a_percent(g(p.x), first_g)) {
        continue;  // a swap of two slopes that happen to be equal
      }
      const auto bugged = sb::check_gradient(p.f, g, p.x);
      BOOST_TEST(bugged.verdict != sb::Verdict::pass, name << ": " << bug.kind);
      wrong.add(bugged.verdict);
      count_diagnosis(bugged.mistake, bug.kind);
    }
  }

  void count_diagnosis(Mistake found, Mistake planted) {
    const bool names_a_pattern =
        found != Mistake::none && found != Mistake::unknown && found != Mistake::block;
    named += static_cast<int>(found == planted);
    misnamed += static_cast<int>(found != planted && names_a_pattern);
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(no_right_gradient_fails_no_bug_passes_and_most_are_named) {
  constexpr int points = 20;
  sb::Random random(1);
  for (const Condition& condition : conditions) {
    Study found;
    for (const objectives::Objective& objective : objectives::all()) {
      for (int point = 0; point < points; ++point) {
        const Problem plain{objective.value, [&](const Vector& x) { return objective.gradient(x); },
                            objectives::draw_point(random)};
        const double level = random.uniform();
        found.run(condition.apply(plain, level),
                  fmt::format("{}, point {}, {} at level {}", objective.name, point, condition.name,
                              level));
      }
    }
    const double passed = found.right.percent(found.right.passed);
    const double caught = found.wrong.percent(found.wrong.failed);
    const double named = 100.0 * found.named / found.wrong.failed;
    const double misnamed = 100.0 * found.misnamed / found.wrong.failed;
    BOOST_TEST_MESSAGE(fmt::format(
        "{:<15} {:5.1f}% of {} right pass, {:5.1f}% of {} bugs fail, {:5.1f}% named, {:.1f}% "
        "misnamed",
        condition.name, passed, found.right.cases, caught, found.wrong.cases, named, misnamed));
    BOOST_TEST_CONTEXT(condition.name) {
      BOOST_TEST(passed >= 80);
      BOOST_TEST(caught >= 95);
      BOOST_TEST(named >= 90);
    }
  }
}
