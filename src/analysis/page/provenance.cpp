#include "analysis/page/provenance.hpp"

#include <fmt/format.h>

namespace cmatune {

void add_provenance(Page& page, std::span<const Job> jobs, std::string_view experiment) {
  page.section("provenance", "Provenance");
  PageTable table{{{"Job started", true},
                   {"Version", true},
                   {"Hosts", true},
                   {"Instruction sets", true},
                   {"Ranks"},
                   {"Threads"},
                   {"Seconds"}}};
  for (const Job& job : jobs) {
    table.add_row({{job.started},
                   {job.version},
                   {job.hosts},
                   {job.instruction_sets},
                   {std::to_string(job.ranks)},
                   {std::to_string(job.threads)},
                   {fmt::format("{:.1f}", job.seconds)}});
  }
  if (!jobs.empty()) page.add(table);
  if (!experiment.empty())
    page.folded("The experiment file", false, [&] { page.listing(experiment); });
}

}  // namespace cmatune
