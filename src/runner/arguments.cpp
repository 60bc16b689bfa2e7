#include "runner/arguments.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cctype>

namespace cmatune {
namespace {

void append_words(std::vector<std::string>& words, const std::string& text) {
  std::vector<std::string> parts;
  boost::split(parts, text, [](char letter) { return letter == ' '; });
  std::ranges::remove_copy(parts, std::back_inserter(words), "");
}

/// As "--size=" and "--" do, but not "--size" or "--size ".
bool joins_its_value(std::string_view lead) {
  return std::ispunct(static_cast<unsigned char>(lead.back())) != 0;
}

bool is_plain(unsigned char letter) {
  return std::isalnum(letter) != 0 ||
         std::string_view("%+,-./:=@_").find(static_cast<char>(letter)) != std::string_view::npos;
}

}  // namespace

bool is_passed(const RunnerParameters& parameters, const Parameter& parameter,
               const Configuration& configuration) {
  return parameter.get(configuration) && is_active(parameters.space, parameter, configuration);
}

std::vector<std::string> arguments_of(const RunnerParameters& parameters,
                                      const Configuration& configuration) {
  std::vector<std::string> words;
  for (const Parameter& parameter : parameters.schema.parameters) {
    if (!is_passed(parameters, parameter, configuration)) continue;
    const std::string& lead = parameters.switches[parameter.index];
    std::string text = format_value(parameter, parameter.get(configuration));
    append_words(words, lead.empty() ? text : lead);
    if (lead.empty()) continue;
    if (joins_its_value(lead)) {
      words.back() += text;
    } else if (!text.empty()) {
      words.push_back(std::move(text));
    }
  }
  return words;
}

std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    const bool is_safe = !word.empty() && std::ranges::all_of(word, is_plain);
    line += is_safe ? word : '\'' + boost::replace_all_copy(word, "'", "'\\''") + '\'';
  }
  return line;
}

}  // namespace cmatune
