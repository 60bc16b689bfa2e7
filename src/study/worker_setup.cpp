#include "study/worker_setup.hpp"

namespace cmatune {

Bytes worker_setup(const Experiment& experiment, const std::filesystem::path& origin,
                   std::span<const PilotRun> pilot) {
  return encode(experiment.text, absolute(origin).string(), experiment.format, pilot);
}

Experiment read_worker_setup(Decoder& setup) {
  std::string text;
  std::string origin;
  int format = 0;
  std::vector<PilotRun> pilot;
  setup(text, origin, format, pilot);
  Experiment experiment = parse_experiment(std::move(text), origin, format);
  apply_pilot(experiment, pilot);
  return experiment;
}

}  // namespace cmatune
