#include "cma/parameters.hpp"

#include <gtest/gtest.h>

#include "cma/parameters.hpp"
#include "cma/strategy.hpp"
#include "cmatune/error.hpp"
#include "support/cma_target.hpp"
#include "support/random_settings.hpp"

namespace cmatune::test {
namespace {

std::string refusal(const char* name, const char* text) {
  try {
    parse_value(*find_parameter(name), text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Parameters, TextGivesTheSameSettingsBack) {
  Random random(Stream(1));
  for (int trial = 0; trial < 200; ++trial) {
    const Settings settings = random_settings(random);
    Settings copy;
    for (const Parameter& parameter : cma_schema().parameters) {
      set_value(copy, parameter,
                parse_value(parameter, format_value(parameter, value_in(settings, parameter))));
    }
    ASSERT_EQ(copy, settings) << describe(settings);
  }
}

TEST(Parameters, RefusalsNameTheValueAndWhatIsAllowed) {
  EXPECT_EQ(refusal("C1", "1.5"), "c1 is 1.5; allowed: a number from 0 to 1");
  EXPECT_EQ(refusal("cs", "nan"), "cs is nan; allowed: a number from 0 to 1");
  EXPECT_EQ(refusal("lambda", "6.5"), "lambda is 6.5; allowed: a whole number from 1 to 4096");
  EXPECT_EQ(refusal("weights", "1"), "weights is \"1\"; allowed: default, equal, halving");
  EXPECT_EQ(refusal("elitist", " TRUE "), "accepted");
}

TEST(Strategy, ParentsFollowTheRatioAndKeepItAtRestarts) {
  const auto mu = [](int first, double ratio, int lambda) {
    return Strategies({.lambda = first, .mu_ratio = ratio}, {{{}, {}}}).at(lambda).rates.mu;
  };
  EXPECT_EQ(mu(10, 0.3, 10), 3);
  EXPECT_EQ(mu(10, 0.7, 10), 7);
  EXPECT_EQ(mu(4, 0.3, 4), 1);
  EXPECT_EQ(mu(4, 0.3, 16), 4);
  EXPECT_EQ(mu(4, 1, 4), 4);
  EXPECT_EQ(effective_settings({}, {std::vector<Coordinate>(15)}).lambda, 12);
}

}  // namespace
}  // namespace cmatune::test
