#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "cmatune/error.hpp"
#include "experiment/experiment.hpp"
#include "tuning/coordinates.hpp"
#include "tuning/tuner.hpp"

namespace cmatune {
namespace {

Experiment with_space(const std::string& lines, const std::string& problem = "") {
  return parse_experiment(
      fmt::format("[[problem]]\nrunner = './r'\n{}\n[space]\n{}", problem, lines), "e.toml");
}

/// Of the first of the space's first configurations, or else of the defaults.
std::string switches_of(const std::string& lines) {
  const Experiment experiment = with_space(lines);
  const auto& first = experiment.space.first;
  return experiment.target->switches(first.empty() ? Configuration{} : first[0]).value_or("none");
}

std::string complaint_of(const auto& action) try {
  action();
  return "none";
} catch (const InputError& error) {
  return error.what();
}

TEST(RunnerParameters, ArePassedInTheOrderOfTheFileWithTheirDefaults) {
  EXPECT_EQ(
      switches_of(
          "size = { min = 5, max = 200, integer = true, log = true }\n"
          "F = { min = 0, max = 1 }\nstrategy = ['rand', 'best']\nelitist = [true, false]\n"
          "rate = { min = 1, max = 2, default = 7.5 }\nlevels = [4, 1, 2]\nfixed = 'it is'\n"
          "spare = { min = -3, max = 3, integer = true, optional = true }"),
      "--size 30 --F 0.5 --strategy rand --elitist true --rate 7.5 --levels 4 --fixed 'it is'");
}

TEST(RunnerParameters, NameTheirOwnSwitchesAsInIrace) {
  EXPECT_EQ(
      switches_of(
          "a = { values = ['mmas', 'acs'], switch = '--' }\nb = { values = [1, 2], switch = '--b=' "
          "}\n"
          "c = { values = [1, 2], switch = '-c ' }\nd = { values = [1, 2], switch = '--set d' }\n"
          "e = { values = ['', '-e'], switch = '' }\nf = { values = ['-f -g', ''], switch = '' }\n"
          "g = [\"a'$(b)\", 'c']"),
      R"(--mmas --b=1 -c 1 --set d 1 -f -g --g 'a'\''$(b)')");
}

TEST(RunnerParameters, AreLeftOutWhenTheirParentIs) {
  const std::string space =
      "search = ['none', 'local']\nkind = { values = ['deep', 'flat'], when = { search = 'local' } "
      "}\n"
      "depth = { min = 1, max = 9, integer = true, when = { kind = 'deep' } }\n";
  EXPECT_EQ(switches_of(space), "--search none");
  EXPECT_EQ(switches_of(space + "first = { search = 'local' }"),
            "--search local --kind deep --depth 5");
  EXPECT_EQ(switches_of(space + "first = { search = 'local', kind = 'flat' }"),
            "--search local --kind flat");
}

TEST(RunnerParameters, KeepAnyNameApartFromItsValueAndADefaultOnItsGrid) {
  EXPECT_EQ(switches_of("lambda_ = { min = 5, max = 100, integer = true, step = 10 }"),
            "--lambda_ 45");
}

TEST(RunnerParameters, InstancesAreNumbersUnlessOneIsAName) {
  const auto numbers = [](const std::string& list) {
    return with_space("a = [1, 2]", "instances = " + list).problems[0].own->instances;
  };
  EXPECT_THAT(numbers("['3-4', 7]"), testing::ElementsAre(3, 4, 7));
  EXPECT_THAT(numbers("['007', '9']"), testing::ElementsAre(1, 2));
  EXPECT_THAT(complaint_of([&] { numbers("'tsp/*'"); }), testing::HasSubstr("not expanded"));
}

TEST(RunnerParameters, MayHaveAValueNamedDefault) {
  EXPECT_EQ(switches_of("a = ['x', 'default']\nfirst = { a = 'default' }"), "--a default");
}

TEST(RunnerParameters, AreRefusedWithTheKeyAndWhatIsAllowed) {
  for (const auto& [lines, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"a = { min = 1 }", "e.toml, line 5: space.a lacks the key max"},
           {"a = { min = 2, max = 1 }", "a min that is not above the max"},
           {"a = { min = 0, max = 1, log = true }", "only with a min above 0"},
           {"a = { min = 0.5, max = 3, integer = true }",
            "space.a.min is 0.5; allowed: a whole number"},
           {"a = { min = 0, max = 1, intger = true }", "integer"},
           {"a = ['x', 'X']", "differ by more than letter case"},
           {"a = { values = ['x', 'y'], default = 'z' }", "allowed: x, y"},
           {"a = { values = [1, 2], default = 1, optional = true }", "give only one"},
           {"a = [1, 2]\nA = [1, 2]", "twice"},
           {"cost = [1, 2]", "spelling as switch"},
           {"'a/b' = [1, 2]", "letters, digits"},
           {"a = 1", "nothing to tune"},
           {"a = { values = [1, 2], when = { b = 1 } }\nb = { values = [1, 2], when = { a = 1 } }",
            "do not depend on"},
           {"a = [1, 2]\nforbidden = [{ a = 1 }]", "forbids the default settings"},
           {"a = [1, 2]\nforbidden = [{ a = 2 }]\nfirst = { a = 2 }", "{ a = 2 } forbids"},
           {"a = [1, 2]\nforbidden = ['a > 3']", "two numeric parameters"}}) {
    const std::string space = lines;
    EXPECT_THAT(complaint_of([&] { with_space(space); }), testing::HasSubstr(text));
  }
  EXPECT_THAT(complaint_of(
                  [] { with_space("a = [1, 2]", "instances = ['x', 'y']\ntest_instances = 'y'"); }),
              testing::HasSubstr("tuning never sees"));
}

TEST(RunnerParameters, KeepTheirMeaningInAnExtension) {
  const Experiment stored = with_space("a = ['x', 'y']\nb = [1, 2]");
  EXPECT_NO_THROW(
      check_extension(stored, with_space("a = ['x', 'y']\nb = [1, 2]", "keep_alive = true")));
  for (const char* lines :
       {"a = ['y', 'x']\nb = [1, 2]", "b = [1, 2]\na = ['x', 'y']", "a = ['x', 'y']",
        "a = ['x', 'y']\nb = [2, 1]", "a = ['x', 'y']\nb = [1, 3]",
        "a = ['x', 'y']\nb = { values = [1, 2], switch = '-b' }",
        "a = ['x', 'y']\nb = [1, 2]\nforbidden = [{ b = 2 }]"}) {
    EXPECT_THROW(check_extension(stored, with_space(lines)), InputError) << lines;
  }
}

/// 100 parameters of every kind.
Experiment wide_experiment() {
  std::vector<int> names(30);
  std::iota(names.begin(), names.end(), 0);
  std::string lines = "forbidden = [";
  for (int i = 0; i < 20; ++i)
    lines += fmt::format("'r{0} > n{0}', {{ c{0} = [1, 2], o{0} = 'high' }}, ", i);
  lines += "]\n";
  for (int i = 0; i < 20; ++i) {
    lines += fmt::format(
        "r{0} = {{ min = 0, max = 100 }}\nn{0} = {{ min = 1, max = 1e9, integer = true, log = true "
        "}}\n"
        "c{0} = {{ values = [{1}], ordered = false }}\no{0} = {{ values = ['low', 'mid', 'high'], "
        "ordered = true }}\n"
        "w{0} = {{ min = -1e9, max = 1e9, integer = true, when = {{ o{0} = ['mid', 'high'] }} }}\n",
        i, fmt::join(names.begin(), names.begin() + (i == 0 ? 30 : 4), ", "));
  }
  return with_space(lines);
}

TEST(RunnerParameters, AHundredSuitEveryTunerAndNoneProposesWhatIsForbidden) {
  const Experiment experiment = wide_experiment();
  const Schema& schema = experiment.target->schema();
  const auto value = [&](const Configuration& configuration, char kind, int i) {
    return schema.find(fmt::format("{}{}", kind, i))->get(configuration).value_or(0);
  };
  for (const TunerKind& kind : tuner_kinds()) {
    const auto tuner = kind.make({experiment.space, 1, 1, 300, Stream(1)});
    double first = 0;
    for (auto generation = tuner->ask(); !generation.empty(); generation = tuner->ask()) {
      std::vector<Score> scores;
      for (const auto& [configuration, runs, stream] : generation) {
        ASSERT_TRUE(schema.allows(configuration)) << kind.name;
        for (int i = 0; i < 20; ++i) {
          ASSERT_LE(value(configuration, 'r', i), value(configuration, 'n', i)) << kind.name;
          const double category = value(configuration, 'c', i);
          ASSERT_FALSE((category == 1 || category == 2) && value(configuration, 'o', i) == 2)
              << kind.name;
        }
        scores.push_back(
            {(value(configuration, 'r', 0) + value(configuration, 'r', 19)) / 200, 0.01});
      }
      if (first == 0) first = scores.front().value;
      tuner->tell(generation, scores);
    }
    EXPECT_GT(tuner->answer().value_or(Answer{}).observed, 0.85)
        << kind.name << " began at " << first;
  }
}

}  // namespace
}  // namespace cmatune
