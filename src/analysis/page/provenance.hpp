#pragma once

#include <span>
#include <string_view>

#include "analysis/page/page.hpp"
#include "storage/overview.hpp"

namespace cmatune {

/// A report's last section: the jobs that made the file, and the experiment file's text, if any.
void add_provenance(Page& page, std::span<const Job> jobs, std::string_view experiment);

}  // namespace cmatune
