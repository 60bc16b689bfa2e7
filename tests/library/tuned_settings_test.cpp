#include <gmock/gmock.h>

#include "cmatune/tune.hpp"

namespace cmatune {
namespace {

double bowl(std::span<const double> x, int /*instance*/) { return x[0] * x[0] + x[1] * x[1]; }

TEST(Tune, ItsGainIsTheDifferenceOfItsAucs) {
  const TuningResult result = tune(bowl, std::vector(2, Variable::real(-5, 5)),
                                   {.budget = 100, .runs = 2, .evaluations = 20, .validations = 5});
  EXPECT_NEAR(result.validated_auc - result.default_auc, (result.gain_low + result.gain_high) / 2,
              1e-12);
}

TEST(Tune, GivesUntunedSettingsInPlaceOfTunedOnesThatLost) {
  const TuningResult result = tune(bowl, std::vector(2, Variable::real(-5, 5)),
                                   {.budget = 100,
                                    .runs = 5,
                                    .evaluations = 5,
                                    .validations = 5,
                                    .space = "sigma0 = 1e-9\nthreshold = false\ncs = "
                                             "1e-9\nlocal_search = 'none'\nsurrogate = 'none'"});
  EXPECT_EQ(result.tuned_settings.sigma0, 1e-9);
  EXPECT_LT(result.validated_auc, result.auto_auc);
  EXPECT_NE(result.settings.sigma0, 1e-9);
  EXPECT_THAT(result.verdict, testing::HasSubstr("did not help"));
  EXPECT_THAT(result.note, testing::HasSubstr("The tuned settings lost to"));
}

}  // namespace
}  // namespace cmatune
