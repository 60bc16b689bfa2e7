// A row's hitting times, packed as the very chunk that HDF5's shuffle and deflate filters would
// make of them. Workers do the packing, and rank 0 only copies bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/wire.hpp"
#include "target/target.hpp"

namespace cmatune {

/// The bytes of the narrowest unsigned integer that holds the budget: 1, 2 or 4.
int hitting_time_width(const CaseSet& cases);

/// `times` is [run][target]. A row with fewer than `runs_per_candidate` runs is padded with zeros.
Bytes pack_hitting_times(const CaseSet& cases, std::span<const std::uint32_t> times);

/// [run][target], with the padding; 0 = never hit. Throws DecodeError.
std::vector<std::uint32_t> unpack_hitting_times(const CaseSet& cases, std::string_view packed);

}  // namespace cmatune
