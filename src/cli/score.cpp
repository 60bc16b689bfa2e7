#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <deque>
#include <limits>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/minimize_settings.hpp"
#include "cli/row_feed.hpp"
#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/csv_header.hpp"
#include "cma_target/measures.hpp"
#include "cma_target/problem_options.hpp"
#include "cmatune/error.hpp"
#include "input/csv.hpp"
#include "master/scoring_queue.hpp"
#include "parallel/pool.hpp"

namespace cmatune {
namespace {

std::unique_ptr<Worker> make_score_worker(std::string_view setup) {
  return make_worker({{.problems = {problem_from_options(decode<ProblemOptions>(setup))}}});
}

std::string echoed(const std::vector<std::string>& cells) {
  std::string text;
  for (const std::string& cell : cells) text += csv_cell(cell) + ',';
  return text;
}

void print_now(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  }
}

/// Scores rows as they arrive, and prints them in their order.
class RowScoring final : public Coordinator {
 public:
  /// `base` holds what a row leaves out. Without a feed there is one row, of those settings.
  RowScoring(const SharedCases& cases, Configuration base, Stream stream, RowFeed* feed,
             int workers)
      : queue_({cases}, workers),
        runs_{0, cases->runs_per_candidate()},
        base_(std::move(base)),
        stream_(stream),
        feed_(feed) {
    if (feed == nullptr) {
      order({SettingsRow{}});
    } else {
      for (const std::string& column : feed->columns())
        parameters_.push_back(parameter_named(column));
    }
  }

  std::optional<Task> next_task() override {
    // Enough to keep all workers busy behind one slow row, and a bound on memory.
    constexpr std::size_t kMostUnprinted = 1 << 15;
    if (feed_ != nullptr && lines_.size() < kMostUnprinted) order(feed_->take());
    return queue_.next_task();
  }

  [[nodiscard]] bool finished() const override {
    return lines_.empty() && (feed_ == nullptr || feed_->ended());
  }

 private:
  struct Line {
    std::string text;
    bool scored = false;
  };

  [[nodiscard]] Configuration completed(const SettingsRow& row) const {
    Configuration settings = base_;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i] != nullptr && !row.cells[i].empty())
        parameters_[i]->set(settings, parameters_[i]->get(row.settings));
    }
    return settings;
  }

  void order(const std::vector<SettingsRow>& rows) {
    Order order{.scored = [this, base = printed_ + lines_.size()](
                              std::size_t first, const std::vector<Outcome>& outcomes, double) {
      take(base + first, outcomes);
    }};
    for (const SettingsRow& row : rows) {
      order.requests.push_back({completed(row), stream_.child(printed_ + lines_.size()), runs_});
      lines_.push_back({echoed(row.cells)});
    }
    queue_.add(std::move(order));
  }

  void take(std::size_t row, const std::vector<Outcome>& outcomes) {
    for (const auto& [score, evaluations, trace] : outcomes) {
      Line& line = lines_[row++ - printed_];
      line.text += fmt::format("{},{},{}\n", score.value, score.standard_error, evaluations);
      line.scored = true;
    }
    std::string ready;
    for (; !lines_.empty() && lines_.front().scored; lines_.pop_front(), ++printed_) {
      ready += lines_.front().text;
    }
    print_now(ready);
  }

  ScoringQueue queue_;
  RunRange runs_;
  Configuration base_;
  std::vector<const Parameter*> parameters_;  ///< By column; null for a label.
  Stream stream_;
  RowFeed* feed_;
  std::deque<Line> lines_;
  std::size_t printed_ = 0;
};

ExitStatus run_score(const Arguments& arguments, Pool& pool) {
  const bool per_dimension = arguments.has("--budget-per-dimension");
  if (per_dimension == arguments.has("--budget"))
    throw InputError("give either --budget or --budget-per-dimension");
  const ProblemOptions o{
      .functions = arguments.text("--function"),
      .dimension = arguments.text("--dimension"),
      .budget = arguments.text(per_dimension ? "--budget-per-dimension" : "--budget"),
      .instances = arguments.text("--instances"),
      .runs = arguments.text("--runs"),
      .measure = arguments.text("--measure"),
      .optimum = arguments.text("--optimum"),
      .budget_is_per_dimension = per_dimension};
  const SharedCases cases = problem_from_options(o).own;
  const Stream seed(arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max()));
  std::vector<Problem> problems(cma_problems(*cases).begin(), cma_problems(*cases).end());
  for (Problem& problem : problems)
    problem.name = arguments.optional_text("--problem").value_or(problem.name);
  const Settings base = named_settings(arguments.text("--settings"), problems);
  std::optional<RowFeed> feed;
  if (arguments.has("CONFIGS")) feed.emplace(arguments.text("CONFIGS"), [&] { pool.wake(); });
  print_now((feed ? echoed(feed->columns()) : "") + cma_measure(problems.front().measure).key +
            ",stderr,evaluations\n");
  RowScoring scoring(cases, configuration_of(base), seed.child("score"), feed ? &*feed : nullptr,
                     pool.workers());
  pool.run(encode(o), scoring);
  if (feed) feed->check();
  return ExitStatus::done;
}

}  // namespace

Command score_command() {
  const ProblemOptions defaults;
  return {
      .name = "score",
      .summary = "Scores settings on BBOB functions, one per CSV row",
      .example = "cmatune score --function 20 --dimension 2 --budget 2000 settings.csv",
      .options = {{"CONFIGS", "",
                   "A CSV file whose columns are parameters; - is standard input. Without it, "
                   "--settings alone is scored"},
                  {"--settings", "SETTINGS",
                   "auto, default, a .toml file of settings, or results of tune; for what a row "
                   "leaves out",
                   false, "default"},
                  {"--problem", "NAME",
                   "Whose settings to take, if those results have several problems"},
                  {"--function", "LIST", "BBOB functions, as in 20 or 1-5,8, or ma-bbob", true},
                  {"--dimension", "LIST", "Numbers of variables, as in 5 or 2,5,10", true},
                  {"--budget", "B", "Evaluations per run"},
                  {"--budget-per-dimension", "B",
                   "In place of that; it is multiplied by the dimension"},
                  {"--instances", "LIST", "Instances of each function", false, defaults.instances},
                  optimum_option(),
                  {"--runs", "N", "Runs per instance", false, defaults.runs},
                  {"--measure", "NAME", "auc, log_auc or final", false, defaults.measure},
                  {"--seed", "S", "Each row's runs follow from this and its position", false, "1"}},
      .run_on_pool = run_score,
      .make_worker = make_score_worker};
}

}  // namespace cmatune
