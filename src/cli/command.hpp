// How a command describes itself. Only command_line.cpp knows the library that parses.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cmatune {

class Pool;
class Worker;

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, stopped = 75 };

struct Option {
  /// As in "--output"; without dashes it is a positional argument, as in "FILE".
  std::string name;
  /// What the help shows for its value, as in "N". An option without one is a flag.
  std::string value_name;
  std::string help;
  bool required = false;
  /// The value it has when it is not given, unless empty.
  std::string default_value;
};

/// What the user typed, by `Option::name`. A bad value is an InputError that names the option.
class Arguments {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  explicit Arguments(Values values) : values_(std::move(values)) {}

  /// Whether it was given or has a default.
  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] const std::string& text(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> optional_text(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t min,
                                     std::int64_t max) const;
  /// A duration, as in "3h50m", "90s" or "3:50:00".
  [[nodiscard]] double seconds(std::string_view name) const;

 private:
  Values values_;
};

/// For commands that take BBOB functions.
inline Option optimum_option() {
  return {"--optimum", "WHERE", "standard, or anywhere in the box", false, "standard"};
}

struct Command {
  std::string name;
  std::string summary;
  /// Ends the help.
  std::string example;
  std::vector<Option> options;
  /// Reports errors by throwing.
  ExitStatus (*run)(const Arguments&) = nullptr;

  // In place of `run`, for a command that spreads its work over threads or ranks. It is called on
  // rank 0 alone, and gets the option --threads.
  ExitStatus (*run_on_pool)(const Arguments&, Pool&) = nullptr;
  std::unique_ptr<Worker> (*make_worker)(std::string_view setup) = nullptr;
  /// If set, is called on every rank before MPI or any thread starts.
  void (*prepare)(const Arguments&) = nullptr;
};

}  // namespace cmatune
