#pragma once

#include <filesystem>
#include <string_view>

#include "storage/results.hpp"
#include "study/verdict.hpp"

namespace cmatune {

/// Of one of the results' repetitions that has an answer, and is the best of `among`.
Evidence evidence_in(Results& results, const Summary& summary, std::size_t among);

/// For the problem of that name, or for the file's only problem. A note names the file, and says
/// which settings are given in place of tuned ones that lost. Throws InputError.
Advice advice_in(Results& opened, const std::filesystem::path& results, std::string_view problem,
                 std::optional<int> dimension = {});

/// The position of the problem that `advice_in` takes.
int advised_problem(const Experiment& experiment, const std::filesystem::path& results,
                    std::string_view problem);

}  // namespace cmatune
