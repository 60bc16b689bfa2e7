// The tables that the files of a study and of a benchmark have in common.
#pragma once

#include "storage/hdf5.hpp"
#include "storage/overview.hpp"

namespace cmatune {

/// The group `jobs`. There is at least one.
void write_jobs(const hdf5::Group& provenance, const std::vector<Job>& jobs);
std::vector<Job> read_jobs(const hdf5::Group& provenance);

/// /pilot and /witnesses, each only if it has a row.
void write_pilot(const hdf5::Group& file, const PilotResults& pilot);
/// A study that began in format 1 may lack some columns.
PilotResults read_pilot(const hdf5::Group& file, bool began_in_format_1 = false);

}  // namespace cmatune
