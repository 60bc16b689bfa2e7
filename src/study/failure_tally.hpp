// The points that ranked last because a user's objective failed on them. They are counted beside
// the results, for the user's sake only, and are not stored.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "parallel/work.hpp"
#include "scoring/scorer.hpp"

namespace cmatune {

class FailureTally {
 public:
  struct Entry {
    std::string problem;
    FailureCount failed;
  };

  void add(const std::string& problem, const FailureCount& failed);
  void add(const FailureTally& more);

  /// One for each problem with a failure, in the order of their names.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// On a worker: a reply that also carries this tally.
  [[nodiscard]] Bytes attached_to(std::string_view reply) const;
  /// The task for such a worker. Its reply's tally is added to this one, which must outlive it.
  Task collecting(Task task);

 private:
  std::vector<Entry> entries_;
};

}  // namespace cmatune
