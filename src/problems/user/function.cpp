#include "problems/user/function.hpp"

#include <charconv>
#include <cmath>

#include "process/conversation.hpp"

namespace cmatune {
namespace {

class CallableFunction final : public UserFunction {
 public:
  explicit CallableFunction(const ObjectiveSource& source) : source_(source) {}

  std::optional<Failure> evaluate(const Evaluations& batch,
                                  const std::function<void()>& /*heartbeat*/) override {
    for (int i = 0; i < batch.count; ++i)
      batch.values[i] = source_.callable(batch.point(i), batch.instance);
    return {};
  }

 private:
  const ObjectiveSource& source_;
};

}  // namespace

std::unique_ptr<UserFunction> open_function(const ObjectiveSource& source) {
  using Kind = ObjectiveSource::Kind;
  if (source.kind == Kind::command) return open_command(source);
  if (source.kind == Kind::command_per_point) return open_command_per_point(source);
  if (source.kind == Kind::library) return open_library(source);
  return std::make_unique<CallableFunction>(source);
}

std::string describe(const ObjectiveSource& source) { return quoted_words(source.words); }

void append_point(std::string& text, std::span<const double> point) {
  for (const double coordinate : point) {
    char digits[32];
    // A whole number is written out, so that a program can read it as an integer.
    const bool whole = std::abs(coordinate) < 1e15 && coordinate == std::floor(coordinate);
    char* const end =
        whole ? std::to_chars(digits, std::end(digits), static_cast<long>(coordinate)).ptr
              : std::to_chars(digits, std::end(digits), coordinate).ptr;
    *end = ' ';
    text.append(digits, end + 1);
  }
  text.back() = '\n';
}

}  // namespace cmatune
