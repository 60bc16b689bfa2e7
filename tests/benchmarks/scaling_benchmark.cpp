// A study on many ranks, with scoring replaced by a wait, so that a small machine can hold them.
// All else is real: the tuner, the messages, the journal and the HDF5 file.
//
//   mpirun --oversubscribe -np 64 scaling_benchmark MILLISECONDS REPETITIONS runs|candidates FILE
//
// MILLISECONDS is the wait per candidate. With 0, on two ranks, it measures rank 0's ceiling.
#include <fmt/format.h>

#include <thread>

#include "base/clock.hpp"
#include "master/study.hpp"
#include "parallel/mpi.hpp"
#include "parallel/pool.hpp"
#include "parallel/serve.hpp"
#include "storage/stored_log.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

/// What a real f4 candidate's runs gave, scored once before the clock starts.
struct Canned {
  explicit Canned(const CaseSet& cases)
      : results(cases.make_scorer()->run({{}, Stream(1), {0, cases.runs_per_candidate()}}, [] {})),
        trace(outcome_of(cases, results, true).trace) {}

  RunResults results;
  Trace trace;
};

class WaitingWorker final : public Worker {
 public:
  WaitingWorker(const Canned& canned, double seconds_per_run)
      : canned_(canned), seconds_per_run_(seconds_per_run) {}

  Bytes work(std::string_view task, const Heartbeat& heartbeat) override {
    const double start = clock_seconds();
    Decoder wire(task);
    const auto kind = wire.read<TaskKind>();
    wire.read<int>();
    const bool with_trace = wire.read<bool>();
    Bytes reply;
    int runs = 0;
    if (kind == TaskKind::chunk) {
      runs = wire.read<Request>().runs.count;
      RunResults part = canned_.results;
      part.hitting_times.resize(with_trace ? runs * part.hitting_times.size() / part.earned.size()
                                           : 0);
      part.earned.resize(runs);
      part.evaluations.resize(runs);
      reply = encode(part);
    } else {
      std::vector<Outcome> outcomes;
      for (const Request& request : wire.read<std::vector<Request>>()) {
        runs += request.runs.count;
        outcomes.push_back(
            {{request.stream.first * 0x1p-64}, 0, with_trace ? canned_.trace : Trace{}});
      }
      reply = encode(outcomes);
    }
    const double end = start + runs * seconds_per_run_;
    for (double left = 0; (left = end - clock_seconds()) > 0; heartbeat()) {
      std::this_thread::sleep_for(Seconds(std::min(left, 5e-3)));
    }
    // Even without a wait, tasks should have the size that real candidates would give them.
    return encode(FailureCount{}) + reply +
           encode(runs * (seconds_per_run_ > 0 ? seconds_per_run_ : 1e-5));
  }

 private:
  const Canned& canned_;
  double seconds_per_run_;
};

void lead(Pool& pool, const Experiment& experiment, double seconds_each, const char* output) {
  StoredLog log(output, experiment);
  const double start = clock_seconds();
  log.begin();
  Master master(experiment, pool.workers(), true);
  Study study(log, master);
  master.run(pool, [&] {
    log.commit();
    return true;
  });
  const double tuned = clock_seconds() - start;
  log.end();
  const double written = clock_seconds() - start;
  const double candidates =
      1.0 * experiment.repetitions *
      (experiment.evaluations + validation_trials(experiment, experiment.problems[0], {}).size());
  for (const auto& [name, seconds] :
       {std::pair{"tuning", tuned}, {"with the HDF5 file", written}}) {
    fmt::print("{:<19} {:.3f} s, {:.0f} candidates/s, ranks {:.1f}% busy\n", name, seconds,
               candidates / seconds, 100 * candidates * seconds_each / pool.ranks() / seconds);
  }
}

}  // namespace
}  // namespace cmatune

int main(int argc, char** argv) try {
  using namespace cmatune;
  if (argc != 5) throw std::invalid_argument("give MILLISECONDS REPETITIONS runs|candidates FILE");
  const double seconds_each = std::stod(argv[1]) / 1000;
  const Experiment experiment = parse_experiment(
      fmt::format("[[problem]]\nname = 'f4'\nfunctions = [4]\ndimension = 2\nbudget = 2000\n"
                  "[tuning]\nrepetitions = {}\ntraces = '{}'\n",
                  argv[2], argv[3]),
      "benchmark.toml");
  const CaseSet& cases = *experiment.problems[0].own;
  const Canned canned(cases);
  const WorkerFactory factory = [&](std::string_view) {
    return std::make_unique<WaitingWorker>(canned, seconds_each / cases.runs_per_candidate());
  };
  const std::unique_ptr<MpiMailbox> mailbox = start_mpi();
  if (mailbox->own_rank() == 0) {
    Pool pool(factory, 1, mailbox.get());
    lead(pool, experiment, seconds_each, argv[4]);
  } else {
    serve(*mailbox, factory);
  }
  mailbox->close(0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
