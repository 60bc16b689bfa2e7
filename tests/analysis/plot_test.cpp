#include <gtest/gtest.h>

#include <cmath>

#include "analysis/plot/pens.hpp"
#include "analysis/plot/scale.hpp"
#include "analysis/plot/svg.hpp"
#include "base/text.hpp"
#include "simd/scalar.hpp"

namespace cmatune::plot {
namespace {

TEST(Scale, HoldsAnyExtentWithAFewTrueLabels) {
  Random random(Stream(5));
  for (int trial = 0; trial < 2000; ++trial) {
    const double low = trial % 7 == 0 ? 0 : random.normal() * std::pow(10, random.below(9) - 4);
    const double high = low + (trial % 5 == 0 ? 0 : std::pow(10, 16 * random.uniform() - 12));
    const Scale scale = linear_scale({low, high}, "");
    ASSERT_GE(scale.share(low), 0);
    ASSERT_LT(scale.share(high), 1);
    ASSERT_GE(scale.ticks.size(), 2) << low << ' ' << high;
    ASSERT_LE(scale.ticks.size(), 8);
    for (const Tick& tick : scale.ticks) {
      ASSERT_NEAR(parse_number(tick.label).value_or(NAN), tick.value,
                  1e-6 * (scale.end - scale.start));
    }
  }
}

TEST(Scale, HoldsValuesOfAnySize) {
  for (const double size : {1e-300, 3e-20, 1e-5, 7e8, 1e20, 1e300}) {
    for (const Scale& scale : {linear_scale({-size, 2 * size}, ""), decade_scale({size, size}, ""),
                               decade_scale({std::min(size, 1.0), std::max(size, 1.0)}, "")}) {
      EXPECT_GT(scale.share(size), 0) << size;
      EXPECT_LT(scale.share(size), 1) << size;
      EXPECT_GE(scale.ticks.size(), 2) << size;
      EXPECT_LE(scale.ticks.size(), 10) << size;
      for (const Tick& tick : scale.ticks) {
        EXPECT_LE(tick.label.size(), 9) << tick.label;
        if (const auto value = parse_number(tick.label)) {
          EXPECT_NEAR(scale.share(*value), scale.share(tick.value), 1e-9) << tick.label;
        }
      }
    }
  }
}

TEST(Text, WrapsBetweenWordsOrElseBetweenCharacters) {
  EXPECT_EQ(wrapped("f20", 10, 100), "f20");
  EXPECT_EQ(wrapped("one two seven", 10, 45), "one two\nseven");
  EXPECT_EQ(wrapped("日本語のテキスト", 10, 45), "日本語の\nテキスト");
}

TEST(Text, BecomesValidXmlWhateverItsBytes) {
  EXPECT_EQ(escaped("<é\x01\xff\xc3>"), "&#60;é\uFFFD\uFFFD\uFFFD&#62;");
}

TEST(Pens, DifferInColourAndWithoutIt) {
  for (std::size_t i = 0; i < kDistinctPens; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Pen a = series_pen(i);
      const Pen b = series_pen(j);
      EXPECT_NE(a.colour, b.colour);
      EXPECT_TRUE(a.dashes != b.dashes || a.marker != b.marker);
    }
  }
}

TEST(Svg, LeavesAGapWhereAValueIsMissing) {
  Canvas canvas;
  canvas.line(std::vector<Point>{{0, 1}, {1, 1}, {2, 1}, {3, NAN}, {4, 2}, {5, 3}}, {});
  EXPECT_NE(canvas.document({9, 9}, "").find("d='M0 1L2 1M4 2L5 3'"), std::string::npos);
}

}  // namespace
}  // namespace cmatune::plot
