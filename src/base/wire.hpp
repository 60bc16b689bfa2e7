// Values as bytes, for messages between ranks and for the journal. Numbers, strings, vectors and
// optionals are known; a struct lists its members once, for both directions:
//   void fields(auto& wire, RunRange& runs) { wire(runs.first, runs.count); }
// Decoding never allocates more than the bytes at hand can fill, so damaged input is harmless.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace cmatune {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::string;

class DecodeError : public std::runtime_error {
 public:
  DecodeError() : std::runtime_error("a record is malformed") {}
};

template <class T>
concept WireNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept WireOptional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept WireSequence = requires(T values) {
  values.data();
  values.size();
};

class Encoder {
 public:
  explicit Encoder(Bytes& bytes, bool format_1 = false) : is_format_1(format_1), bytes_(bytes) {}

  /// Whether to leave out the members that the first format of journals lacks.
  bool is_format_1;

  void operator()(const auto&... values) { (put(values), ...); }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (WireNumber<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (WireOptional<T>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (WireSequence<T>) {
      put(std::uint64_t{value.size()});
      if constexpr (WireNumber<typename T::value_type>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
      } else {
        for (const auto& element : value) put(element);
      }
    } else {
      fields(*this, const_cast<T&>(value));
    }
  }

  Bytes& bytes_;
};

/// Throws DecodeError. A decoded string_view points into the input.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes, bool format_1 = false)
      : is_format_1(format_1), rest_(bytes) {}

  bool is_format_1;

  void operator()(auto&... values) { (get(values), ...); }

  template <class T>
  T read() {
    T value{};
    get(value);
    return value;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::string_view take(std::uint64_t count, std::size_t size) {
    if (count > rest_.size() / size) throw DecodeError();
    const std::string_view taken = rest_.substr(0, count * size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = read<std::uint8_t>() != 0;
    } else if constexpr (WireNumber<T>) {
      std::memcpy(&value, take(1, sizeof value).data(), sizeof value);
    } else if constexpr (WireOptional<T>) {
      value.reset();
      if (read<bool>()) value = read<typename T::value_type>();
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = take(read<std::uint64_t>(), 1);
    } else if constexpr (WireSequence<T>) {
      get_elements(value, read<std::uint64_t>());
    } else {
      fields(*this, value);
    }
  }

  template <class T>
  void get_elements(T& values, std::uint64_t count) {
    values.clear();
    if constexpr (WireNumber<typename T::value_type>) {
      const std::string_view bytes = take(count, sizeof values[0]);
      values.resize(count);
      if (count > 0) std::memcpy(values.data(), bytes.data(), bytes.size());
    } else {
      while (values.size() < count) get(values.emplace_back());
    }
  }

  std::string_view rest_;
};

/// Members that came after format 1.
void since_format_2(auto& wire, auto&... values) {
  if (!wire.is_format_1) wire(values...);
}

Bytes encode(const auto&... values) {
  Bytes bytes;
  Encoder{bytes}(values...);
  return bytes;
}

template <class T>
T decode(std::string_view bytes) {
  return Decoder(bytes).read<T>();
}

}  // namespace cmatune
