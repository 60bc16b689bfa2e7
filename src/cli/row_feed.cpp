#include "cli/row_feed.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <condition_variable>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>

#include "cmatune/error.hpp"

namespace cmatune {

/// Outlives the feed if the thread is still waiting for input, which nothing can interrupt.
struct RowFeed::Shared {
  std::ifstream file;
  std::optional<SettingsTable> table;

  std::mutex mutex;
  std::condition_variable taken;
  std::vector<SettingsRow> rows;
  bool at_end = false;
  bool abandoned = false;
  std::exception_ptr error;

  /// Apart, since `on_arrival` leads to `take`.
  std::mutex arrival_mutex;
  std::function<void()> on_arrival;

  void announce() {
    const std::scoped_lock lock(arrival_mutex);
    if (on_arrival) on_arrival();
  }

  void read_rows(SettingsTable& source) {
    constexpr std::size_t kMostAhead = 4096;
    while (std::optional<SettingsRow> row = source.next()) {
      std::unique_lock lock(mutex);
      taken.wait(lock, [&] { return rows.size() < kMostAhead || abandoned; });
      if (abandoned) return;
      rows.push_back(std::move(*row));
      if (rows.size() > 1) continue;
      lock.unlock();
      announce();
    }
  }

  void read() {
    std::exception_ptr failure;
    try {
      read_rows(table.value());
    } catch (...) {
      failure = std::current_exception();
    }
    {
      const std::scoped_lock lock(mutex);
      at_end = true;
      error = failure;
    }
    announce();
  }
};

RowFeed::RowFeed(const std::string& file, std::function<void()> on_arrival)
    : shared_(std::make_shared<Shared>()) {
  const auto notice = [](const std::string& text) { fmt::print(stderr, "cmatune: {}\n", text); };
  if (file == "-") {
    // Otherwise each character is a call to the C library.
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    columns_ = shared_->table.emplace(std::cin, "standard input", notice).columns();
  } else {
    shared_->file.open(file, std::ios::binary);
    if (!shared_->file || std::filesystem::is_directory(file)) {
      throw InputError(
          fmt::format("cannot read {}: {}", file, std::strerror(shared_->file ? EISDIR : errno)));
    }
    if (std::filesystem::is_regular_file(file)) {
      std::ifstream trial(file, std::ios::binary);
      for (SettingsTable table(trial, file); table.next();) continue;
    }
    columns_ = shared_->table.emplace(shared_->file, file, notice).columns();
  }
  shared_->on_arrival = std::move(on_arrival);
  std::thread([shared = shared_] { shared->read(); }).detach();
}

RowFeed::~RowFeed() {
  const std::scoped_lock lock(shared_->arrival_mutex, shared_->mutex);
  shared_->on_arrival = nullptr;
  shared_->abandoned = true;
  shared_->taken.notify_one();
}

std::vector<SettingsRow> RowFeed::take() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->taken.notify_one();
  return std::exchange(shared_->rows, {});
}

bool RowFeed::ended() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->at_end && shared_->rows.empty();
}

void RowFeed::check() const {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->error) std::rethrow_exception(shared_->error);
}

}  // namespace cmatune
