#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "simd/stream.hpp"
#include "space/search_distribution.hpp"
#include "space/space.hpp"
#include "target/score.hpp"

namespace cmatune {

/// A configuration to score on some runs. Candidates are numbered from 0 in the order they are
/// asked for, and each is one row of the results.
struct Candidate {
  Configuration configuration;
  /// At most `runs_per_candidate` of them.
  RunRange runs;
  /// Its runs draw from this child of the repetition's stream. Most tuners use the candidate's
  /// number, which gives every candidate fresh random numbers.
  std::uint64_t stream = 0;

  bool operator==(const Candidate&) const = default;
};

struct TunerSpec {
  Space space;
  int cases = 0;
  int runs_per_candidate = 0;
  /// The budget is this many times `runs_per_candidate` inner runs.
  std::int64_t evaluations = 0;
  Stream stream;  ///< For the tuner's own random numbers.
};

struct Answer {
  Configuration configuration;
  double observed = 0;
};

/// Proposes settings, one generation at a time. What it asks for depends only on its spec and on
/// what it was told, so telling a new tuner the same scores restores it.
class Tuner {
 public:
  virtual ~Tuner() = default;

  /// The next generation. Empty once the budget is spent; the budget may cut the last one short.
  virtual std::vector<Candidate> ask() = 0;

  /// The whole generation that was asked for, in order, with its scores.
  virtual void tell(std::span<const Candidate> generation, std::span<const Score> scores) = 0;

  /// The tuned settings so far. Empty before the first `tell`.
  [[nodiscard]] virtual std::optional<Answer> answer() const = 0;

  /// What the generation last asked for was drawn from, if the tuner is a CMA-ES.
  [[nodiscard]] virtual std::optional<SearchDistribution> distribution() const { return {}; }
};

struct TunerKind {
  std::string_view name;
  std::unique_ptr<Tuner> (*make)(const TunerSpec&);
  /// With a larger `evaluations` it asks for the same candidates first.
  bool extendable = true;
  /// Its `ask` fits a model, which is worth doing on a worker. Its `tell` is cheap and needs no
  /// `ask` before it, so any process can restore it from past generations alone.
  bool model_based = false;
};

std::span<const TunerKind> tuner_kinds();

/// Null if there is none of that name.
const TunerKind* find_tuner(std::string_view name);

}  // namespace cmatune
