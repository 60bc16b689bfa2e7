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

/// Archives made on a Mac hold a twin "._name" of each file. Links are followed, but a folder that
/// is reached twice counts once.
std::set<fs::path> indexes_in(const fs::path& folder) try {
  std::set<fs::path> indexes;
  std::set<fs::path> seen{fs::canonical(folder)};
  fs::recursive_directory_iterator next(folder, fs::directory_options::follow_directory_symlink);
  for (; next != end(next); ++next) {
    const fs::path& path = next->path();
    if (path.filename().string().starts_with("._")) continue;
    if (next->is_directory()) {
      if (!seen.insert(fs::canonical(path)).second) next.disable_recursion_pending();
    } else if (is_ioh_index(path) || path.extension() == ".info") {
      indexes.insert(path);
    }
  }
  return indexes;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format(
      "cannot read logs in {}: {}{}", folder.string(), error.code().message(),
      error.code() == std::errc::not_a_directory
          ? "; allowed: a folder, so unpack an archive, or give the folder that holds an index"
          : ""));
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
