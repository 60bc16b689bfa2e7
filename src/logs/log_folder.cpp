#include "logs/log_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "logs/coco_format.hpp"
#include "logs/ioh_format.hpp"

namespace cmatune {
namespace {

namespace fs = std::filesystem;

bool is_ioh_index(const fs::path& path) {
  return path.filename().string().starts_with("IOHprofiler_") && path.extension() == ".json";
}

/// Archives made on a Mac hold a twin "._name" of each file.
std::set<fs::path> indexes_in(const fs::path& folder) try {
  std::set<fs::path> indexes;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.filename().string().starts_with("._")) continue;
    if (is_ioh_index(path) || path.extension() == ".info") indexes.insert(path);
  }
  return indexes;
} catch (const fs::filesystem_error& error) {
  throw InputError(
      fmt::format("cannot read logs in {}: {}; allowed: a folder, so unpack an archive",
                  folder.string(), error.code().message()));
}

}  // namespace

std::vector<OptimiserLog> read_log_folder(const fs::path& folder) {
  std::vector<OptimiserLog> logs;
  for (const fs::path& index : indexes_in(folder)) {
    for (OptimiserLog& part :
         is_ioh_index(index) ? std::vector{read_ioh_index(index)} : read_coco_index(index)) {
      // The name goes to a terminal.
      std::erase_if(part.name, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; });
      if (trimmed(part.name).empty()) part.name = "unnamed";
      auto log = std::ranges::find(logs, part.name, &OptimiserLog::name);
      if (log == logs.end()) log = logs.insert(log, {part.name});
      for (auto& [function, dimension, runs] : part.functions)
        log->add(function, dimension, std::move(runs));
    }
  }
  if (!logs.empty()) return logs;
  throw InputError(fmt::format(
      "{} holds no logs; allowed: a folder with COCO's .info files, or IOHprofiler_*.json files",
      folder.string()));
}

}  // namespace cmatune
