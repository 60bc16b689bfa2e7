// How a job holds its output and puts it in place.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "storage/file.hpp"

namespace cmatune {

/// Where the journal of these results is.
std::filesystem::path journal_path(const std::filesystem::path& results);

/// These throw InputError.
void check_names_a_file(const std::filesystem::path& output);
void check_folder_is_writable(const std::filesystem::path& output);

/// Opens or creates the journal, locked for as long as it is open, and clears away what a killed
/// job half wrote. Throws InputError if another job holds it, or if it cannot be locked at all.
/// It gets the permissions of the output.
File locked_journal(const std::filesystem::path& output);

/// Has `write` make the file under another name, and renames it unless that returns false.
/// `replaced` is the file that was there when the job began; any other is left alone, with an
/// error. The new file gets its permissions, and what users have added to it.
bool publish_by_rename(const std::filesystem::path& output,
                       const std::optional<FileIdentity>& replaced,
                       const std::function<bool(const std::filesystem::path&)>& write);

}  // namespace cmatune
