// The tuners that `tuner_kinds` lists.
#pragma once

#include "tuning/tuner.hpp"

namespace cmatune {

std::unique_ptr<Tuner> make_cmawm(const TunerSpec& spec);
std::unique_ptr<Tuner> make_default_cmawm(const TunerSpec& spec);
std::unique_ptr<Tuner> make_random_search(const TunerSpec& spec);
std::unique_ptr<Tuner> make_tpe(const TunerSpec& spec);
std::unique_ptr<Tuner> make_smac(const TunerSpec& spec);
std::unique_ptr<Tuner> make_local_tuner(const TunerSpec& spec);
std::unique_ptr<Tuner> make_race(const TunerSpec& spec);

}  // namespace cmatune
