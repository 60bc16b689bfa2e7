#include "cma/kernel/screening.hpp"

#include "cma/kernel/bounds.hpp"
#include "cma/kernel/integers.hpp"
#include "simd/scalar.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

void Screening::configure(const Settings& settings, const Region& region) {
  settings_ = settings;
  region_ = region;
  d_ = {region.dimension()};
  model_.configure(settings, d_);
}

void Screening::start(int lane, int lambda) {
  model_.start(lane, lambda);
  fitted_ = fitted_ & !only_lane(lane);
  // A population has grown because the objective is rugged, and then the model deserves less trust.
  const double growth = std::max(1.0, 1.0 * lambda / *settings_.lambda);
  at(log_tolerance_, lane) = scalar::log(settings_.surrogate_tolerance) - 1.5 * scalar::log(growth);
  at(error_, lane) = at(log_tolerance_, lane) - 0.3;
}

VectorView Screening::as_evaluated(VectorView x) {
  const VectorRef rounded = rounded_.vector(d_);
  for (int j = 0; j < d_; ++j) {
    const int levels = region_.coordinates[j].levels;
    rounded[j] = levels > 0 ? nearest_level(x[j], spacing_of(levels)) : x[j];
  }
  return rounded;
}

Real Screening::share_to_evaluate() const {
  constexpr double kSteepness = 1.6;
  return exp(kSteepness * (error_ - log_tolerance_));
}

// A point that lay much farther out than the others would sway the next fits, and C.
void Screening::inject_optimum(Population& population) {
  Vector<Dimension<0>> optimum(d_);
  model_.minimise(settings_.trust_radius * std::sqrt(d_.value), optimum);
  Mask trusted = fitted_ & (share_to_evaluate() < 1);
  for (int j = 0; j < d_; ++j) trusted = trusted & is_finite(optimum[j]);
  project(region_, d_, optimum.as_row(), optimum.as_row(), kRim);
  copy(optimum, population.drawn.vector(d_), trusted);
  project(region_, d_, optimum.as_row(), optimum.as_row());
  copy(optimum, population.x.vector(d_), trusted);
}

VectorView Screening::predict(Population& population) {
  const MatrixView x = population.x.matrix(population.rows, d_);
  const VectorRef predictions = predictions_.vector(x.rows);
  for (int i = 0; i < x.rows; ++i) {
    const Real value = any(fitted_) ? model_.predict(as_evaluated(x[i])) : 0;
    const Real known = select(fitted_ & is_finite(value), value, predictions[i]);
    predictions[i] = select(population.count > i, known, kPadding);
  }
  return predictions;
}

void Screening::choose(Population& population, Real used, Real budget_left, Mask in_full) {
  const Real size = population.count;
  wanted_ = (size > 1) & (used < settings_.surrogate_budget * d_);
  fitted_ = fitted_ & wanted_;
  if (any(fitted_) && settings_.trust_radius > 0) inject_optimum(population);
  fill(predictions_.vector(population.rows), 0, all_lanes());
  const VectorView predictions = predict(population);
  const MatrixRef notes = notes_.matrix(population.rows, 2);
  for (int i = 0; i < notes.rows; ++i) {
    notes[i][0] = predictions[i];
    notes[i][1] = i;
  }
  ranking_.rank(predictions, predictions.first(0), size, notes.rows);
  ranking_.gather<Dimension<0>>(notes, ranked_.matrix(notes.rows, 2));

  constexpr double kLeastShare = 0.045;
  const Real needed = floor(fma(max(share_to_evaluate(), kLeastShare), size, 1.2));
  const double batch = settings_.batch;
  const Real in_batches = batch * floor((needed + batch - 1) / batch);
  chosen_.count = min(select(fitted_ & !in_full, min(in_batches, size), size), budget_left);
  chosen_.rows = largest(chosen_.count);
  chosen_.values.at_least(chosen_.rows);
  ranking_.gather<Dimension<0>>(population.x.matrix(population.rows, d_),
                                chosen_.x.matrix(chosen_.rows, d_));
}

// Only the better half counts, since the order of the rest hardly matters, and an error that all
// points share counts little, since it changes no order at all.
void Screening::judge_predictions(Real size) {
  constexpr double kSharedDiscount = 0.8;
  constexpr double kRateUp = 0.18;
  constexpr double kRateDown = 0.28;
  constexpr double kLeastError = -3;
  constexpr double kLargestError = 1;
  const VectorView predictions = ranked_.matrix(largest(size), 2).column(0);
  Real range = 0;
  for (int i = 0; i < predictions.size; ++i) {
    range = select(size > i, predictions[i] - predictions[0], range);
  }
  // A model that has fitted noise predicts a wider range than any values have had.
  range = min(range, 2);
  Real sum = 0;
  Real squares = 0;
  Real count = 0;
  for (int i = 0; i < chosen_.rows; ++i) {
    const Mask counts = (chosen_.count > i) & (size > 2 * i);
    const Real error =
        where(counts, (model_.transformed(chosen_.values[i]) - predictions[i]) / range);
    sum += error;
    squares = fma(error, error, squares);
    count += where(counts, 1);
  }
  const Real mean_square =
      fnma(kSharedDiscount, where(count > 1, sum * sum / count), squares) / count;
  const Real least = min(log_tolerance_, 0) + kLeastError;
  const Real now =
      select(is_finite(mean_square), clamp(0.5 * log(mean_square + 1e-30), least, kLargestError),
             kLargestError);
  const Real rate = select(now > error_, Real(kRateUp), kRateDown);
  error_ = select(fitted_, fma(rate, now - error_, error_), error_);
}

void Screening::fill_values(Population& population, VectorView mean, MatrixView w) {
  judge_predictions(population.count);
  const VectorView truths = chosen_.values.vector(chosen_.rows);
  const MatrixRef evaluated = chosen_.drawn.matrix(chosen_.rows, d_);
  Real best = kInfinity;
  for (int i = 0; i < truths.size; ++i) {
    copy(as_evaluated(chosen_.x.matrix(truths.size, d_)[i]), evaluated[i]);
    best = min(truths[i], best);
  }
  model_.add(evaluated, truths, where(wanted_, chosen_.count));
  fitted_ = any(wanted_) ? model_.fit(mean, w) & wanted_ : no_lanes();

  // Mixing true values with predicted ones would rank by the model's bias. So all are predicted,
  // and shifted to make the best one true, which the rules for stopping go by.
  const VectorRef values = population.values.vector(population.rows);
  const Mask predicts = chosen_.count < population.count;
  const VectorView predictions =
      any(predicts) ? predict(population) : predictions_.vector(values.size);
  Real lowest = kInfinity;
  for (int i = 0; i < values.size; ++i) lowest = min(predictions[i], lowest);
  for (int i = 0; i < values.size; ++i) {
    const Real value = fma(predictions[i] - lowest, model_.unit(), best);
    values[i] = select(population.count > i, select(is_finite(value), value, kInfinity), kPadding);
  }
  // The model knows nothing of penalties and missing values, so those points keep their own.
  const VectorView rows = ranked_.matrix(values.size, 2).column(1);
  for (int i = 0; i < truths.size; ++i) {
    for_each_lane((chosen_.count > i) & !(predicts & (truths[i] < model_.penalty())),
                  [&](int lane) {
                    at(values[static_cast<int>(at(rows[i], lane))], lane) = at(truths[i], lane);
                  });
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
