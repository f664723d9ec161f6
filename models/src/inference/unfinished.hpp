#pragma once

#include <switchback/inference/infer.hpp>

namespace switchback::inference {

/// For a run that did not converge: puts every estimate in doubt, and names any that ran away.
Inference unfinished(Inference inference, const ArrayFunction& objective, const Params& start);

}  // namespace switchback::inference
