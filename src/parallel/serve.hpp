#pragma once

#include "parallel/mailbox.hpp"
#include "parallel/work.hpp"

namespace cmatune {

/// The life of a rank other than 0: works for rank 0's pool until dismissed. Its errors are sent
/// to rank 0, which reports the first.
void serve(Mailbox& mailbox, const WorkerFactory& factory);

}  // namespace cmatune
