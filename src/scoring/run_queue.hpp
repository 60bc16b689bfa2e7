#pragma once

#include <vector>

namespace cmatune {

/// The runs that wait for a lane, by the population size of their next segment. A generation costs
/// every lane as much as the largest λ among them, so lanes should hold similar sizes.
class RunQueue {
 public:
  void clear();
  void add(int run, int lambda);
  [[nodiscard]] bool empty() const { return waiting_ == 0; }

  /// The run that fits best beside lanes whose largest λ is `widest`; 0 if all are free. Of
  /// runs with one λ, it is the one that was added last.
  int take(int widest);

 private:
  struct Bucket {
    int lambda;
    std::vector<int> runs;
  };

  std::vector<Bucket> buckets_;  ///< By rising λ.
  int waiting_ = 0;
};

}  // namespace cmatune
