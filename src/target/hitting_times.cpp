#include "target/hitting_times.hpp"

#include <libdeflate.h>

#include <memory>

namespace cmatune {
namespace {

std::size_t times_per_row(const CaseSet& cases) {
  return static_cast<std::size_t>(cases.runs_per_candidate()) * cases.targets;
}

}  // namespace

int hitting_time_width(const CaseSet& cases) {
  return cases.budget <= 0xFF ? 1 : cases.budget <= 0xFFFF ? 2 : 4;
}

Bytes pack_hitting_times(const CaseSet& cases, std::span<const std::uint32_t> times) {
  const std::size_t count = times_per_row(cases);
  const int width = hitting_time_width(cases);
  std::vector<std::uint8_t> shuffled(count * width);
  for (int byte = 0; byte < width; ++byte) {
    std::uint8_t* plane = shuffled.data() + byte * count;
    for (const std::uint32_t time : times) *plane++ = static_cast<std::uint8_t>(time >> (8 * byte));
  }
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Bytes packed(libdeflate_zlib_compress_bound(compressor.get(), shuffled.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), shuffled.data(), shuffled.size(),
                                         packed.data(), packed.size()));
  return packed;
}

std::vector<std::uint32_t> unpack_hitting_times(const CaseSet& cases, std::string_view packed) {
  std::vector<std::uint32_t> times(times_per_row(cases));
  const int width = hitting_time_width(cases);
  std::vector<std::uint8_t> shuffled(times.size() * width);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), shuffled.data(),
                                 shuffled.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    throw DecodeError();
  }
  const std::uint8_t* next = shuffled.data();
  for (int byte = 0; byte < width; ++byte) {
    for (std::uint32_t& time : times) time |= std::uint32_t{*next++} << (8 * byte);
  }
  return times;
}

}  // namespace cmatune
