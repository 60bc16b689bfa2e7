#include "storage/journal.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include "support/folder.hpp"

namespace cmatune::test {
namespace {

TEST(Journal, ATraceWhoseRowWasTornIsForgotten) {
  const Folder folder;
  const RepetitionId id{"noisy", "cmawm", 0};
  const auto open_journal = [&] { return Journal(File(folder / "j", O_RDWR | O_CREAT)); };
  const auto score = [&](double auc) {
    Journal journal = open_journal();
    journal.build_index();
    journal.records().start_appending();
    journal.add_rows(id, {}, std::vector<Row>{{.score = {auc}}}, std::vector<Trace>{{{auc}}});
    journal.records().flush();
  };
  score(0.25);
  resize_file(folder / "j", file_size(folder / "j") - 1);
  score(0.5);
  std::vector<double> traced;
  open_journal().visit_traces(
      id, [&](std::int64_t, const Trace& trace) { traced.push_back(trace.run_values[0]); });
  EXPECT_EQ(traced, std::vector{0.5});
}

}  // namespace
}  // namespace cmatune::test
