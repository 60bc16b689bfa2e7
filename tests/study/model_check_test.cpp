#include "study/model_check.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "simd/scalar.hpp"

namespace cmatune {
namespace {

using Model = std::function<double(double x, int case_index)>;

double bowl(double x, int /*case_index*/) { return x * x; }

class ModelCheck : public testing::Test {
 protected:
  /// Between two models, by eight points on each of two cases, with `repeats` values each.
  std::optional<std::string> change(const Model& before, const Model& after, int repeats = 3) {
    std::vector<Witness> witnesses;
    for (const int case_index : {0, 1}) {
      for (const double x : {4.0, 3.0, 2.0, 0.5, 1e-2, 1e-4, 1e-8, 0.0}) {
        Witness& witness = witnesses.emplace_back(Witness{0, case_index, {x}});
        for (int i = 0; i < repeats; ++i) witness.values.push_back(before(x, case_index));
      }
    }
    evaluations_ = 0;
    const auto found = find_model_change(witnesses, [&](std::span<const Witness* const> batch) {
      std::vector<double> values;
      for (const Witness* one : batch) values.push_back(after(one->x[0], one->case_index));
      evaluations_ += batch.size();
      return values;
    });
    return found ? std::optional(found->description) : std::nullopt;
  }

  Model noisy(double shift) {
    return [this, shift](double x, int) { return x * x + shift + random_.normal(); };
  }

  std::size_t evaluations_ = 0;
  Random random_{Stream(1)};
};

TEST_F(ModelCheck, TheSameModelCostsOneEvaluationPerWitness) {
  EXPECT_FALSE(change(bowl, bowl));
  EXPECT_EQ(evaluations_, 16);
}

TEST_F(ModelCheck, RoundingPasses) {
  EXPECT_FALSE(change(bowl, [](double x, int) { return x * x * (1 + 5e-10); }));
  EXPECT_FALSE(change(bowl, [](double x, int) { return (x + 1) * (x + 1) - 2 * x - 1; }));
  EXPECT_TRUE(change(bowl, [](double x, int) { return x * x * (1 + 1e-8); }));
}

TEST_F(ModelCheck, AnEditOfOneRegionOrOneCaseIsNoticedAtAnyScale) {
  EXPECT_EQ(change(
                bowl, [](double x, int c) { return x * x + c; }, 1),
            "it gives 17 at the point 4, where it gave 16");
  for (const double scale : {1e-300, 1.0, 1e280}) {
    const auto penalised = [&](double x, int) { return scale * (x > 1 ? 1e20 * x : x * x); };
    EXPECT_TRUE(change(penalised, [&](double x, int c) {
      return penalised(x, c) * (x < 0.1 ? 0.5 : 1);
    })) << scale;
  }
}

TEST_F(ModelCheck, AWitnessWithoutAValueProvesNothing) {
  const auto crashing = [](double x, int) { return x > 1 ? NAN : x * x; };
  EXPECT_FALSE(change(crashing, bowl));
  EXPECT_EQ(evaluations_, 10);
  EXPECT_THAT(change(bowl, crashing).value_or(""), testing::HasSubstr("gives no finite value"));
}

TEST_F(ModelCheck, NoKindOfNoiseIsTakenForAnEdit) {
  const std::vector<Model> models{
      noisy(0), [&](double x, int) { return x * x * (1 + 0.01 * random_.normal()); },
      [&](double x, int) { return x * x + random_.normal() / random_.normal(); },
      [&](double x, int) { return x * x + random_.below(2); },
      [&](double x, int) { return random_.below(5) == 0 ? NAN : x * x + random_.normal(); }};
  for (const Model& model : models) {
    for (const int repeats : {1, 20}) {
      int accused = 0;
      for (int trial = 0; trial < 300; ++trial) accused += change(model, model, repeats) ? 1 : 0;
      EXPECT_EQ(accused, 0) << &model - models.data() << ' ' << repeats;
    }
  }
}

TEST_F(ModelCheck, AnEditOfANoisyModelIsNoticed) {
  EXPECT_TRUE(change(noisy(0), noisy(1), 20));
  EXPECT_TRUE(change(noisy(0), noisy(1000), 1));
  EXPECT_TRUE(change(bowl, noisy(0)));
  EXPECT_TRUE(change(noisy(0), bowl, 20));
}

}  // namespace
}  // namespace cmatune
