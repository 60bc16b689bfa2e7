// What a job that writes to a store needs of the command line.
#pragma once

#include <memory>

#include "cli/progress.hpp"
#include "cli/stopping.hpp"
#include "master/job.hpp"
#include "storage/stored_log.hpp"

namespace cmatune {

/// Shows a job on standard error, and stops it by the clock.
class TerminalJob final : public JobWatcher {
 public:
  TerminalJob(const Arguments& arguments, const Pool& pool);

  /// For the job's log. This must outlive it.
  [[nodiscard]] JobHost host();

  /// Calls `job`, and says how it ended. `abandon` is as in `StoredLog`, and `progress` gives the
  /// share that is done.
  ExitStatus run(const std::function<JobEnding()>& job, const std::function<bool()>& abandon,
                 const std::function<double()>& progress);

  [[nodiscard]] bool may_go_on() const override { return clock_.may_go_on(); }
  void say(const std::string& line) override;
  void begin_phase(double share) override { progress_ = std::make_unique<Progress>(share); }
  void end_phase() override { progress_.reset(); }
  [[nodiscard]] bool wants_progress() const override { return progress_->is_due(); }
  void show_progress(double share, const std::string& detail) override {
    progress_->show(share, detail);
  }

 private:
  JobClock clock_;
  std::string output_;
  const Pool& pool_;
  std::unique_ptr<Progress> progress_;
};

}  // namespace cmatune
