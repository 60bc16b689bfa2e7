#pragma once

#include <span>
#include <vector>

namespace cmatune {

/// Of one value or more.
double mean(std::span<const double> values);
double median(std::vector<double> values);

/// How often a value of `x` exceeds one of `y`, less what chance gives on average.
struct RankExcess {
  double pairs = 0;
  double variance = 0;  ///< By chance, given the ties.
};

/// Neither sample may be empty.
RankExcess rank_excess(std::span<const double> x, std::span<const double> y);

/// The p-value of the Mann–Whitney U test against the alternative that `x` tends to be greater than
/// `y`. As in SciPy, it is exact if there are no ties and a sample has at most 8 values; otherwise
/// it is the normal approximation, corrected for ties and continuity. Neither sample may be empty.
double mann_whitney_greater(std::span<const double> x, std::span<const double> y);

/// Tukey's box plot. Quartiles are interpolated linearly, as in NumPy.
struct BoxPlot {
  double low = 0;  ///< The whiskers end at the last values within 1.5 box lengths of the box.
  double lower_quartile = 0;
  double median = 0;
  double upper_quartile = 0;
  double high = 0;
  std::vector<double> outliers;
};

BoxPlot box_plot(std::vector<double> values);

/// A mean with its 95% confidence interval.
struct Interval {
  double mean = 0;
  double low = 0;
  double high = 0;
};

/// Student's. The ends of these intervals are NaN if a sample has only one value.
Interval mean_interval(std::span<const double> values);

/// Of a[i] − b[i].
Interval paired_interval(std::span<const double> a, std::span<const double> b);

/// Welch's, of mean(a) − mean(b).
Interval difference_interval(std::span<const double> a, std::span<const double> b);

}  // namespace cmatune
