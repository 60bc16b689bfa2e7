#include "storage/job_tables.hpp"

#include "storage/columns.hpp"

namespace cmatune {
namespace {

void job_columns(const auto& columns) {
  columns("started", &Job::started);
  columns("version", &Job::version);
  columns("hosts", &Job::hosts);
  columns("instruction_sets", &Job::instruction_sets);
  columns("ranks", &Job::ranks);
  columns("threads", &Job::threads);
  columns("seconds", &Job::seconds);
}

void pilot_columns(const auto& columns, bool is_format_1 = false) {
  columns("problem", &PilotRun::problem);
  columns("instance", &PilotRun::instance);
  columns("run", &PilotRun::run);
  columns("first", &PilotRun::first);
  columns("best", &PilotRun::best);
  if (is_format_1) return;
  columns("budget", &PilotRun::budget);
  columns("remeasured", &PilotRun::remeasured);
  columns("noise", &PilotRun::noise);
  columns.lists("improvements", &PilotRun::improvements);
}

void witness_columns(const auto& columns) {
  columns("problem", &WitnessRecord::problem);
  columns("instance", &WitnessRecord::instance);
  columns.lists("x", &WitnessRecord::x);
  columns.lists("values", &WitnessRecord::values);
}

}  // namespace

void write_jobs(const hdf5::Group& provenance, const std::vector<Job>& jobs) {
  job_columns(ColumnWriter<Job>{provenance.create("jobs"), jobs});
}

std::vector<Job> read_jobs(const hdf5::Group& provenance) {
  const hdf5::Group table = provenance.open("jobs");
  std::vector<Job> jobs(length_of(table, "started"));
  job_columns(ColumnReader<Job>{table, jobs});
  return jobs;
}

void write_pilot(const hdf5::Group& file, const PilotResults& pilot) {
  const auto& [runs, witnesses] = pilot;
  if (!runs.empty()) pilot_columns(ColumnWriter<PilotRun>{file.create("pilot"), runs});
  if (!witnesses.empty())
    witness_columns(ColumnWriter<WitnessRecord>{file.create("witnesses"), witnesses});
}

PilotResults read_pilot(const hdf5::Group& file, bool began_in_format_1) {
  PilotResults pilot;
  if (file.has("pilot")) {
    const hdf5::Group table = file.open("pilot");
    pilot.runs.resize(length_of(table, "run"));
    pilot_columns(ColumnReader<PilotRun>{table, pilot.runs},
                  began_in_format_1 && !table.has("remeasured"));
  }
  if (file.has("witnesses")) {
    const hdf5::Group table = file.open("witnesses");
    pilot.witnesses.resize(length_of(table, "instance"));
    witness_columns(ColumnReader<WitnessRecord>{table, pilot.witnesses});
  }
  return pilot;
}

}  // namespace cmatune
