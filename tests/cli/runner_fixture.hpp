#pragma once

#include <string>

#include "support/folder.hpp"

namespace cmatune::test {

/// Writes run.sh, and e.toml for it. `body` runs with the arguments in $@, and $x and $mode set.
/// `cost` prints one that is least at x = 3 with mode b, varies with the seed, and is 1000 times
/// larger on instance 2.
inline void write_runner(const Folder& folder, const std::string& body, const std::string& keys,
                         const std::string& tuning) {
  folder.write("run.sh", R"sh(
cost() { echo "$(( ((x - 3) ** 2 * 10 + seed % 7 + extra) * (id == 2 ? 1000 : 1) )) 0.1"; }
one() {
  id=$2 seed=$3 x=$6 mode=$8 extra=1
  [[ $mode == b ]] || extra=50
)sh" + body + R"sh(
}
if (($#)); then one "$@"; else while read -r line; do eval "one $line"; done; fi
)sh");
  folder.write("e.toml",
               "[[problem]]\nrunner = ['bash', 'run.sh']\ninstances = ['small one', "
               "'large']\ntest_instances = ['other']\n" +
                   keys + "\n[tuning]\nvalidations = 3\n" + tuning + R"(
[space]
x = { min = 0, max = 20, integer = true }
mode = ['a', 'b', '=<b>,"']
rate = { min = 0.001, max = 1, log = true, when = { mode = 'b' } }
forbidden = [{ mode = 'a', x = { max = 5 } }]
)");
}

}  // namespace cmatune::test
