#include "study/failure_tally.hpp"

#include <algorithm>
#include <utility>

namespace cmatune {

void fields(auto& wire, FailureTally::Entry& entry) {
  wire(entry.problem, entry.failed.count, entry.failed.reason);
}

void FailureTally::add(const std::string& problem, const FailureCount& failed) {
  if (failed.count == 0) return;
  const auto place = std::ranges::lower_bound(entries_, problem, {}, &Entry::problem);
  if (place != entries_.end() && place->problem == problem) {
    place->failed.count += failed.count;
  } else {
    entries_.insert(place, {problem, failed});
  }
}

void FailureTally::add(const FailureTally& more) {
  for (const auto& [problem, failed] : more.entries_) add(problem, failed);
}

Bytes FailureTally::attached_to(std::string_view reply) const { return encode(entries_, reply); }

Task FailureTally::collecting(Task task) {
  task.done = [this, done = std::move(task.done)](std::string_view both) {
    FailureTally more;
    std::string_view reply;
    Decoder{both}(more.entries_, reply);
    add(more);
    done(reply);
  };
  return task;
}

}  // namespace cmatune
