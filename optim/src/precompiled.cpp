// What the public headers leave to the library, since most programs would have to compile it.
#include <switchback/optim/optimizer.hpp>

namespace switchback {

EarlyStopping::EarlyStopping() noexcept = default;
EarlyStopping::EarlyStopping(const EarlyStopping& other) = default;
EarlyStopping::EarlyStopping(EarlyStopping&& other) noexcept = default;
EarlyStopping& EarlyStopping::operator=(const EarlyStopping& other) = default;
EarlyStopping& EarlyStopping::operator=(EarlyStopping&& other) noexcept = default;
EarlyStopping::~EarlyStopping() = default;

PerElement::PerElement() noexcept = default;
PerElement::PerElement(const PerElement& other) = default;
PerElement::PerElement(PerElement&& other) noexcept = default;
PerElement& PerElement::operator=(const PerElement& other) = default;
PerElement& PerElement::operator=(PerElement&& other) noexcept = default;
PerElement::~PerElement() = default;

Stopping::Stopping() noexcept = default;
Stopping::Stopping(const Stopping& other) = default;
Stopping::Stopping(Stopping&& other) noexcept = default;
Stopping& Stopping::operator=(const Stopping& other) = default;
Stopping& Stopping::operator=(Stopping&& other) noexcept = default;
Stopping::~Stopping() = default;

template Step::Step(Backtracking);
template Step::Step(GoldsteinArmijo);
template Step::Step(Wolfe);
template Step::Step(ApproximateWolfe);
template Step::Step(Bracketing);

template class Optimizer<detail::Doubles>;
template class Optimizer<Params>;

namespace detail {

template Task<Doubles> recorded_task(Goal, ObjectiveAt<Doubles>, std::size_t, const Doubles&);
template Task<Params> recorded_task(Goal, ObjectiveAt<Params>, std::size_t, const Params&);

}  // namespace detail

}  // namespace switchback
