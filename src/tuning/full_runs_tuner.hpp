#pragma once

#include "tuning/coordinates.hpp"
#include "tuning/tuner.hpp"

namespace cmatune {

/// A tuner that gives every candidate all its runs and answers with the highest score it saw. The
/// space's `first` settings are its generation 0.
class FullRunsTuner : public Tuner {
 public:
  explicit FullRunsTuner(const TunerSpec& spec);

  std::vector<Candidate> ask() final;
  void tell(std::span<const Candidate> generation, std::span<const Score> scores) final;
  [[nodiscard]] std::optional<Answer> answer() const override { return best_; }

 protected:
  /// A whole generation, whatever is left of the budget.
  virtual std::vector<Configuration> propose() = 0;
  /// Also of the `first` settings, and of a generation that the budget cut short.
  virtual void learn(std::span<const Candidate> generation, std::span<const Score> scores) = 0;

  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  /// How many candidates from `propose` came before the current generation.
  [[nodiscard]] std::int64_t proposed() const { return told_ - std::ssize(spec_.space.first); }
  [[nodiscard]] bool trying_first() const { return proposed() < 0; }
  /// Random numbers for the current generation, whatever earlier ones drew.
  [[nodiscard]] Stream generation_stream() const { return spec_.stream.child(told_); }

 private:
  TunerSpec spec_;
  Coordinates coordinates_;
  std::int64_t told_ = 0;
  std::optional<Answer> best_;
};

}  // namespace cmatune
