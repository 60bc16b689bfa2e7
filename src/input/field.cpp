#include "input/field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "input/spelling.hpp"

namespace cmatune {
namespace {

std::string_view quotes_hint(const Field& field) {
  return field.kind == Field::Kind::text && parse_number(field.spelling) ? ", without quotes" : "";
}

[[noreturn]] void throw_at(const std::string& place, const std::string& message) {
  throw InputError(place.empty() ? message : fmt::format("{}: {}", place, message));
}

}  // namespace

void Field::fail(std::string_view complaint) const {
  throw_at(place, fmt::format("{} {}", path.empty() ? "the file" : path, complaint));
}

void Field::refuse(std::string_view allowed) const {
  fail(fmt::format("is {}; allowed: {}", shown(), allowed));
}

std::string Field::shown() const {
  constexpr std::size_t kLongest = 100;
  if (kind == Kind::text) return in_quotes(spelling);
  if (kind != Kind::array && kind != Kind::table) return spelling;
  std::string list;
  for (const Field& child : children) {
    if (!list.empty()) list += ", ";
    if (list.size() > kLongest) {
      list += "...";
      break;
    }
    list += kind == Kind::table ? child.key + " = " + child.shown() : child.shown();
  }
  return kind == Kind::table ? "{ " + list + " }" : '[' + list + ']';
}

void Field::allow_keys(const std::vector<std::string_view>& keys) const {
  const std::string allowed = fmt::format("{}", fmt::join(keys, ", "));
  if (kind != Kind::table) refuse("a table with the keys " + allowed);
  for (const Field& child : children) {
    if (std::ranges::none_of(keys, [&](auto name) { return same_word(name, child.key); })) {
      throw_at(child.place, fmt::format("unknown key {}{}{}; allowed: {}", in_quotes(child.key),
                                        path.empty() ? "" : " in " + path,
                                        spelling_hint(child.key, keys), allowed));
    }
    if (find(child.key) != &child) child.fail("is given twice");
  }
}

const Field* Field::find(std::string_view name) const {
  if (kind != Kind::table) return nullptr;
  for (const Field& child : children) {
    if (same_word(child.key, name)) return &child;
  }
  return nullptr;
}

const Field& Field::require(std::string_view name, std::string_view allowed) const {
  const Field* child = find(name);
  if (child == nullptr) fail(fmt::format("lacks the key {}; it needs {}", name, allowed));
  return *child;
}

std::span<const Field> Field::items() const {
  if (kind != Kind::array) return {this, 1};
  if (children.empty()) refuse("a list with one value or more");
  return children;
}

std::string Field::line_of_text(std::size_t longest) const {
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 127; };
  if (kind != Kind::text || trimmed(spelling).empty() || spelling.size() > longest ||
      std::ranges::any_of(spelling, is_control)) {
    refuse(fmt::format("one line of text in quotes, of 1 to {} bytes", longest));
  }
  return spelling;
}

bool Field::flag() const {
  if (kind != Kind::flag) refuse("true or false, without quotes");
  return spelling == "true";
}

double Field::number(double min, double max) const {
  const auto value = kind == Kind::number ? parse_number(spelling) : std::nullopt;
  if (value && *value >= min && *value <= max) return *value;
  refuse(fmt::format("a number from {} to {}{}", min, max, quotes_hint(*this)));
}

std::int64_t Field::whole(std::int64_t min, std::int64_t max) const {
  const auto value = kind == Kind::number ? parse_whole(spelling) : std::nullopt;
  if (value && *value >= min && *value <= max) return *value;
  refuse(fmt::format("a whole number from {} to {}{}", min, max, quotes_hint(*this)));
}

int Field::one_of(const std::vector<std::string_view>& names) const {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (kind == Kind::text && same_word(trimmed(spelling), names[i])) return static_cast<int>(i);
  }
  fail(fmt::format("is {}{}; allowed: {}", shown(), spelling_hint(spelling, names),
                   fmt::join(names, ", ")));
}

std::vector<int> Field::whole_set(int min, int max, int most) const {
  const std::string allowed =
      fmt::format("whole numbers from {} to {}, listed or as ranges such as \"1,3,7-9\"", min, max);
  std::set<int> numbers;
  for (const Field& item : items()) {
    if (item.kind != Kind::text && item.kind != Kind::number) refuse(allowed);
    const std::string_view text = item.spelling;
    for (std::size_t start = 0; start <= text.size();) {
      const std::string_view part = text.substr(start, text.find(',', start) - start);
      start += part.size() + 1;
      const std::size_t dash = part.find('-');
      const auto from = parse_whole(part.substr(0, dash));
      const auto to = dash == std::string_view::npos ? from : parse_whole(part.substr(dash + 1));
      if (!from || !to || *from < min || *to > max || *from > *to) refuse(allowed);
      for (std::int64_t value = *from; value <= *to; ++value) {
        if (!numbers.insert(static_cast<int>(value)).second) {
          fail(fmt::format("is {}, which holds {} twice; allowed: each once", shown(), value));
        }
        if (std::ssize(numbers) > most) refuse(fmt::format("{} numbers at most", most));
      }
    }
  }
  return {numbers.begin(), numbers.end()};
}

}  // namespace cmatune
