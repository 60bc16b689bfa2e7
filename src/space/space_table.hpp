#pragma once

#include "input/field.hpp"
#include "space/space.hpp"

namespace cmatune {

/// Reads [space]: `base`, changed by the table's entries. `own_keys` are those that the caller
/// reads. `settle` may change the entries before anything else is checked against them.
Space read_space(const Field& table, const Schema& schema, Space base,
                 std::vector<std::string_view> own_keys, void (*settle)(Space&) = nullptr);

}  // namespace cmatune
