#include "tuning/full_runs_tuner.hpp"
#include "tuning/tuners.hpp"

namespace cmatune {
namespace {

class RandomSearch final : public FullRunsTuner {
 public:
  using FullRunsTuner::FullRunsTuner;

 private:
  /// Enough to fill a few hundred ranks, with traces of only a few megabytes.
  static constexpr int kGenerationSize = 250;

  std::vector<Configuration> propose() override {
    Random random(generation_stream());
    std::vector<Configuration> generation(kGenerationSize);
    for (Configuration& configuration : generation)
      configuration = coordinates().random_configuration(random);
    return generation;
  }

  void learn(std::span<const Candidate>, std::span<const Score>) override {}
};

}  // namespace

std::unique_ptr<Tuner> make_random_search(const TunerSpec& spec) {
  return std::make_unique<RandomSearch>(spec);
}

}  // namespace cmatune
