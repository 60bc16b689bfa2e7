#include "support/reference.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "cma/parameters.hpp"
#include "support/cma_target.hpp"

namespace cmatune::test {

std::vector<Row> read_reference(const std::string& file_name) {
  std::ifstream file(CMATUNE_SOURCE_DIR "/tests/data/" + file_name);
  std::string header;
  std::getline(file, header);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream names(header);
    std::istringstream cells(line);
    Row& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, ',');) std::getline(cells, row[name], ',');
  }
  if (rows.empty()) throw std::runtime_error("no rows in " + file_name);
  return rows;
}

double number(const Row& row, const std::string& column) { return std::stod(row.at(column)); }

int integer(const Row& row, const std::string& column) { return std::stoi(row.at(column)); }

Settings settings_of(const Row& row) {
  Settings settings;
  for (const auto& [name, text] : row) {
    if (const Parameter* parameter = find_parameter(name)) {
      set_value(settings, *parameter, parse_value(*parameter, text));
    }
  }
  return settings;
}

}  // namespace cmatune::test
