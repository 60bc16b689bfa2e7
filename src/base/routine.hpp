// Coroutines, so that work that waits for values, such as the master's or a local search, reads in
// the order in which it happens.
#pragma once

#include <coroutine>
#include <cstddef>
#include <utility>

namespace cmatune {

/// Starts when it is awaited. An exception goes to whoever resumed it.
class [[nodiscard]] Routine {
 public:
  struct promise_type {  // NOLINT(readability-identifier-naming): the language names it.
    struct Return : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> ended) noexcept {
        return ended.promise().caller;
      }
    };

    Routine get_return_object() {
      return Routine(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Return final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }

    std::coroutine_handle<> caller = std::noop_coroutine();
  };

  Routine(Routine&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Routine() {
    if (handle_) handle_.destroy();
  }

  /// Runs it until it first waits. Tells whether it has ended.
  bool await_ready() {
    handle_.resume();
    return handle_.done();
  }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  void await_resume() {}

 private:
  explicit Routine(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

/// A routine awaits this until all that was expected has arrived.
class Latch {
 public:
  explicit Latch(std::size_t expected = 0) : missing_(expected) {}
  Latch(const Latch&) = delete;

  void expect(std::size_t count) { missing_ += count; }
  /// May resume the routine, which may then destroy this: so it is the caller's last act.
  void arrive(std::size_t count = 1) {
    missing_ -= count;
    if (missing_ == 0 && waiter_) std::exchange(waiter_, {}).resume();
  }

  [[nodiscard]] bool await_ready() const { return missing_ == 0; }
  void await_suspend(std::coroutine_handle<> waiter) { waiter_ = waiter; }
  void await_resume() {}

 private:
  std::size_t missing_;
  std::coroutine_handle<> waiter_;
};

}  // namespace cmatune
