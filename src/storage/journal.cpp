// A record starts with its kind; one that belongs to a repetition goes on with its id.
#include "storage/journal.hpp"

#include <algorithm>

#include "storage/soundness.hpp"
#include "study/confirmation.hpp"

namespace cmatune {
namespace {

Slot read_slot(Decoder& wire) {
  const auto slot = wire.read<Slot>();
  if (slot.phase > Phase::validation || slot.index < 0 || slot.index > (1LL << 60)) {
    throw DecodeError();
  }
  return slot;
}

Overview read_format_1_overview(Decoder& wire) {
  Overview o{.format = 1};
  wire.is_format_1 = true;
  wire(o.experiment, o.signature, o.jobs, o.summaries, o.continues_file);
  for (auto left = wire.read<std::uint64_t>(); left > 0; --left) {
    PilotRun& run = o.pilot.runs.emplace_back();
    wire(run.problem, run.instance, run.run, run.first, run.best);
  }
  return o;
}

}  // namespace

std::optional<Overview> Journal::read_overview() {
  std::optional<Overview> overview;
  std::map<RepetitionId, Summary> newer;
  records_.scan_from_last_landmark([&](std::uint64_t, std::string_view record) {
    Decoder wire(record, is_format_1_);
    const auto kind = wire.read<Kind>();
    if (kind == Kind::overview || kind == Kind::format_1_overview) {
      if (kind == Kind::overview) check_format(Decoder(wire).read<int>());
      overview = kind == Kind::overview ? wire.read<Overview>() : read_format_1_overview(wire);
      is_format_1_ = wire.is_format_1;
      newer.clear();
    }
    if (!overview || overview->jobs.empty()) throw DecodeError();
    if (kind == Kind::job) wire(overview->jobs.back());
    if (kind == Kind::confirmation) keep_latest(overview->confirmations, wire.read<Confirmation>());
    if (kind == Kind::pilot) overview->pilot.append(wire.read<PilotResults>());
    if (kind == Kind::progress) {
      Summary& summary = newer[wire.read<RepetitionId>()];
      wire(summary);
    }
  });
  if (!overview) return std::nullopt;
  for (Summary& summary : overview->summaries) {
    if (const auto found = newer.find(summary.id); found != newer.end()) summary = found->second;
  }
  return overview;
}

void Journal::build_index() {
  if (indexed_) return;
  // Traces count only with their rows. Without them the candidates are scored again, and a noisy
  // objective then gives other traces.
  std::optional<std::uint64_t> traces_before;
  records_.scan([&](std::uint64_t offset, std::string_view record) {
    Decoder wire(record, is_format_1_);
    const auto kind = wire.read<Kind>();
    if (kind > Kind::pilot) throw DecodeError();
    if (kind == Kind::rows || kind == Kind::chunk || kind == Kind::progress) {
      const auto id = wire.read<RepetitionId>();
      if (kind == Kind::rows && traces_before) note(Kind::traces, id, *traces_before);
      note(kind, id, offset);
    }
    traces_before = kind == Kind::traces ? std::optional(offset) : std::nullopt;
  });
  indexed_ = true;
}

void Journal::read(const RepetitionId& id, Saved& saved,
                   std::vector<SearchDistribution>& distributions) {
  for (const std::uint64_t offset : offsets_of(id).others) {
    const Bytes record = records_.read(offset);
    Decoder wire(record, is_format_1_);
    const auto kind = wire.read<Kind>();
    wire.read<RepetitionId>();
    if (kind == Kind::rows) {
      Slot slot = read_slot(wire);
      for (const Row& row : wire.read<std::vector<Row>>()) {
        saved.rows.insert_or_assign(saved.rows.end(), slot, row);
        if (slot.phase == Phase::tuning) saved.chunks.erase(slot);
        ++slot.index;
      }
    } else if (kind == Kind::chunk) {
      const Slot slot = read_slot(wire);
      saved.chunks.emplace(slot, wire.read<SavedChunk>());
    } else {
      const int generations = wire.read<Summary>().generations;
      auto distribution = wire.read<std::optional<SearchDistribution>>();
      if (distribution && generations == std::ssize(distributions) + 1) {
        distributions.push_back(std::move(*distribution));
      }
    }
  }
}

void Journal::visit_traces(const RepetitionId& id, const TraceVisitor& visit) {
  for (const std::uint64_t offset : offsets_of(id).traces) {
    const Bytes record = records_.read(offset);
    Decoder wire(record, is_format_1_);
    wire.read<Kind>();
    wire.read<RepetitionId>();
    std::int64_t row = read_slot(wire).index;
    for (const Trace& trace : wire.read<std::vector<Trace>>()) visit(row++, trace);
  }
}

void Journal::add_overview(const Overview& overview) {
  is_format_1_ = overview.format == 1;
  const Bytes record = encode(Kind::overview, overview);
  const std::uint64_t offset = records_.append(record, true);
  next_overview_ = offset + std::max<std::uint64_t>(4 << 20, 32 * record.size());
}

void Journal::add_job(const Job& job) { records_.append(encode(Kind::job, job)); }

void Journal::append(Kind kind, const RepetitionId& id, const auto&... values) {
  scratch_.clear();
  Encoder{scratch_, is_format_1_}(kind, id, values...);
  note(kind, id, records_.append(scratch_));
}

// Traces go first, so that a row which survives a kill has its trace.
void Journal::add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                       std::span<const Trace> traces) {
  if (!traces.empty()) append(Kind::traces, id, first, traces);
  append(Kind::rows, id, first, rows);
}

void Journal::add_chunk(const RepetitionId& id, Slot slot, const SavedChunk& chunk) {
  append(Kind::chunk, id, slot, chunk);
}

void Journal::add_progress(const Summary& summary,
                           const std::optional<SearchDistribution>& distribution) {
  append(Kind::progress, summary.id, summary, distribution);
}

void Journal::add_to_pilot(const PilotResults& more) { records_.append(encode(Kind::pilot, more)); }

void Journal::add_confirmation(const Confirmation& confirmation) {
  scratch_.clear();
  Encoder{scratch_, is_format_1_}(Kind::confirmation, confirmation);
  records_.append(scratch_);
}

void Journal::note(Kind kind, const RepetitionId& id, std::uint64_t offset) {
  holds_work_ = true;
  Offsets& offsets = index_[id];
  (kind == Kind::traces ? offsets.traces : offsets.others).push_back(offset);
}

const Journal::Offsets& Journal::offsets_of(const RepetitionId& id) {
  build_index();
  return index_[id];
}

}  // namespace cmatune
