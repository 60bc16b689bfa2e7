#include "study/study_worker.hpp"

#include "study/burst.hpp"
#include "study/pilot_worker.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

class StudyWorker final : public Worker {
 public:
  explicit StudyWorker(Experiment experiment)
      : experiment_(std::move(experiment)),
        scoring_(scored_problems(experiment_)),
        pilot_(experiment_) {}

  Bytes work(std::string_view task, const Heartbeat& heartbeat) override {
    scoring_.take_failures();  // Those of an abandoned task.
    FailureTally failures;
    const Bytes reply = reply_to(task, heartbeat, failures);
    failures.add(scoring_.take_failures());
    return failures.attached_to(reply);
  }

 private:
  Bytes reply_to(std::string_view task, const Heartbeat& heartbeat, FailureTally& failures) {
    Decoder wire(task);
    const auto kind = wire.read<TaskKind>();
    if (kind == TaskKind::pilot) return pilot_.work(wire, heartbeat, failures);
    if (kind == TaskKind::burst) return encode(run_burst(experiment_, scoring_, wire, heartbeat));
    return scoring_.work(task, heartbeat);
  }

  Experiment experiment_;
  ScoringWorker scoring_;
  PilotWorker pilot_;
};

}  // namespace

std::unique_ptr<Worker> make_study_worker(Experiment experiment) {
  return std::make_unique<StudyWorker>(std::move(experiment));
}

}  // namespace cmatune
