#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "cmatune/error.hpp"
#include "experiment/experiment.hpp"

namespace cmatune::test {

/// Lines 1 to 4 of an experiment file. Keys that follow it belong to the problem.
constexpr std::string_view kProblem =
    "[[problem]]\nfunctions = [20]\ndimension = 2\nbudget = 2000\n";

inline Experiment with_problem(std::string_view more) {
  return parse_experiment(std::string(kProblem).append(more), "x.toml");
}

inline std::vector<std::string> entries_of(const Space& space) {
  std::vector<std::string> texts;
  texts.reserve(space.entries.size());
  for (const SpaceEntry& entry : space.entries) texts.push_back(describe(entry));
  return texts;
}

/// Expects an InputError whose message holds every one of the parts.
template <class Action>
void expect_refusal(Action action, std::initializer_list<std::string_view> parts) {
  try {
    action();
    ADD_FAILURE() << "accepted, but should have said " << *parts.begin();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    for (const auto part : parts) {
      EXPECT_NE(message.find(part), std::string_view::npos) << message << "\nlacks: " << part;
    }
  }
}

inline void expect_refused(std::string_view more, std::initializer_list<std::string_view> parts) {
  expect_refusal([&] { with_problem(more); }, parts);
}

}  // namespace cmatune::test
