// An objective in a shared library, by cmatune/objective.h.
#include <dlfcn.h>
#include <fmt/format.h>

#include <cfenv>
#include <mutex>

#include "cmatune/error.hpp"
#include "cmatune/objective.h"
#include "problems/user/function.hpp"

namespace cmatune {
namespace {

/// A library's static data belong to the whole process, and so must the lock on them.
std::mutex& library_turns() {
  static std::mutex mutex;
  return mutex;
}

/// It stays loaded: it may have threads of its own.
void* load_library(const std::filesystem::path& path) {
  // One built with fast-math switches denormal numbers off as it loads, which would change results.
  std::fenv_t environment;
  std::fegetenv(&environment);
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  std::fesetenv(&environment);
  if (library == nullptr) throw InputError(fmt::format("library cannot be loaded: {}", dlerror()));
  return library;
}

class LibraryFunction final : public UserFunction {
 public:
  explicit LibraryFunction(const ObjectiveSource& source) {
    const std::filesystem::path path = source.folder / source.words.front();
    void* const library = load_library(path);
    evaluate_ = reinterpret_cast<decltype(evaluate_)>(dlsym(library, "cmatune_evaluate"));
    if (evaluate_ == nullptr) {
      throw InputError(fmt::format(
          "library {} does not define cmatune_evaluate; include <cmatune/objective.h> where you do",
          path.string()));
    }
    const auto* const thread_safe = static_cast<const int*>(dlsym(library, "cmatune_thread_safe"));
    takes_turns_ = thread_safe == nullptr || *thread_safe == 0;
  }

  std::optional<Failure> evaluate(const Evaluations& batch,
                                  const std::function<void()>& /*heartbeat*/) override {
    std::unique_lock lock(library_turns(), std::defer_lock);
    if (takes_turns_) lock.lock();
    const int status =
        evaluate_(batch.instance, batch.dimension, batch.count, batch.points, batch.values);
    if (status == 0) return {};
    return Failure{.what = fmt::format("returned {}", status), .certain = batch.count == 1};
  }

 private:
  decltype(&cmatune_evaluate) evaluate_;
  bool takes_turns_;
};

}  // namespace

std::unique_ptr<UserFunction> open_library(const ObjectiveSource& source) {
  return std::make_unique<LibraryFunction>(source);
}

}  // namespace cmatune
