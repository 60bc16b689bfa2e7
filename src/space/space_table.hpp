#pragma once

#include "input/field.hpp"
#include "space/space.hpp"

namespace cmatune {

/// Reads [space]: `base`, changed by the table's entries. `own_keys` are those that the caller
/// reads.
Space read_space(const Field& table, const Schema& schema, Space base,
                 std::vector<std::string_view> own_keys);

}  // namespace cmatune
