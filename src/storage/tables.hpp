// The tables of the results file: groups with one dataset per column. Each is described once, for
// writing and for reading.
#pragma once

#include <string>

#include "storage/hdf5.hpp"
#include "storage/overview.hpp"

namespace cmatune {

/// A problem's name as that of a group: % and / are written as in a URL, and so are "." and "..".
std::string group_name(std::string_view text);

/// Below /results.
std::string repetition_path(const RepetitionId& id);

/// Of a repetition's [candidate, run] table, if the study keeps one. It lies outside /results,
/// which is the same for a study that began in format 1 and so lacks these values.
std::optional<std::string> final_values_path(const Experiment& experiment, const RepetitionId& id);

hdf5::Shape run_values_shape(const Summary& summary, const CaseSet& cases);
hdf5::Shape hitting_times_shape(const Summary& summary, const CaseSet& cases);

/// Root attributes, /summary and /provenance.
void write_overview(const hdf5::Group& file, const Overview& overview, const Target& target);
Experiment read_experiment_in(const hdf5::Group& file, const std::filesystem::path& origin);
Overview read_overview(const hdf5::Group& file, const Experiment& experiment);

/// Below /confirmation, which `read_overview` reads.
void write_confirmation(const hdf5::Group& file, const Confirmation& confirmation,
                        const Experiment& experiment);

/// The group of that name, which is made if it is missing.
hdf5::Group group_in(const hdf5::Group& file, const std::string& name);

/// `candidates`, `generations` and `validation` of a repetition's group.
void write_repetition(const hdf5::Group& group, const RepetitionData& data, const Schema& schema,
                      const Measure& measure);
RepetitionData read_repetition(const hdf5::Group& group, const Summary& summary,
                               const Experiment& experiment);

}  // namespace cmatune
