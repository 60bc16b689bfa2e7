#pragma once

#include <cstdint>
#include <vector>

#include "cmatune/settings.hpp"
#include "simd/stream.hpp"

namespace cmatune {

/// A randomised Sobol or Halton sequence in the open unit cube.
class QuasiRandom {
 public:
  /// Begins the sequence anew. Sobol's gets a random digital shift; Halton's gets a random linear
  /// map of each digit (Matoušek 1998), without which its high coordinates are nearly equal.
  void start(Sampler sampler, int dimension, Stream stream);

  void start_sobol_sequence(int dimension, Stream stream) {
    start(Sampler::sobol, dimension, stream);
  }

  /// Writes the coordinates of the next `count` points, all `stride` apart.
  void next(double* points, int count, int stride = 1);

 private:
  struct HaltonDigit {
    int counter;
    int value;
    double unit;
  };
  struct HaltonAxis {
    int base;
    int multiplier;
    double position;
    std::vector<HaltonDigit> digits;
  };

  void start_sobol(int dimension, Stream stream);
  void start_halton(int dimension, Stream stream);
  void next_sobol(int coordinate, double* values, int count, int stride);
  static void next_halton(HaltonAxis& axis, double* values, int count, int stride);

  Sampler sampler_ = Sampler::sobol;
  std::uint64_t index_ = 0;
  std::vector<std::uint64_t> sobol_point_;
  std::vector<std::uint64_t> sobol_directions_;  ///< [bit][coordinate]
  std::vector<HaltonAxis> halton_axes_;
};

}  // namespace cmatune
