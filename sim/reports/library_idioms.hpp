// Accesses that CUB and Thrust make on purpose, which break a rule but not the result. Users cannot mend them.
#pragma once

#include "sim/reports/report.hpp"

namespace simcu::sim {

/// Merges and set operations read one key past their tile in shared memory, and never use it.
bool reads_past_merged_keys(const Mention& read);

/// ThreadLoad copies a struct word by word, with its padding.
bool copies_by_words(const Mention& read);

/// A selection in place overwrites what earlier blocks have read, once a relaxed flag says that they have. `unique`
/// also reads the key before its tile, which the block before may overwrite with the same value.
bool selects_in_place(const Mention& access);

}  // namespace simcu::sim
