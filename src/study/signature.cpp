#include "study/signature.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include "simd/scalar.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

/// Takes the tuner through a small budget with made-up scores, and returns what it asked for.
std::vector<Candidate> sign_tuner(Encoder& wire, const Experiment& experiment,
                                  const RepetitionId& id) {
  TunerSpec spec = tuner_spec(experiment, id);
  spec.evaluations = 40;
  const std::unique_ptr<Tuner> tuner = find_tuner(id.tuner)->make(spec);
  Random random(phase_stream(experiment, id, Phase::tuning));
  std::vector<Candidate> asked;
  for (auto generation = tuner->ask(); !generation.empty(); generation = tuner->ask()) {
    std::vector<Score> scores(generation.size());
    for (Score& score : scores) score = {random.uniform(), 0.01};
    tuner->tell(generation, scores);
    asked.insert(asked.end(), generation.begin(), generation.end());
  }
  wire(asked, tuner->answer());
  return asked;
}

}  // namespace

std::string numerics_signature(const Experiment& experiment) {
  Bytes bytes;
  // So that a member which a later format adds does not count as a change.
  Encoder wire(bytes, true);
  RepetitionId id{experiment.problems.front().name};
  std::vector<Candidate> asked;
  for (const std::string& tuner : experiment.tuners) {
    id.tuner = tuner;
    asked = sign_tuner(wire, experiment, id);
  }
  const Stream stream = phase_stream(experiment, id, Phase::validation);
  std::vector<Request> drawn;
  drawn.reserve(asked.size());
  for (const Candidate& candidate : asked) drawn.push_back(request_for(stream, candidate));
  experiment.target->sign(wire, experiment.problems, stream, drawn);
  return fmt::format("{:08x}", libdeflate_crc32(0, bytes.data(), bytes.size()));
}

}  // namespace cmatune
