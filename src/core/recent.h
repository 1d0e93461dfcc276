#pragma once

#include <algorithm>
#include <list>

namespace tonemill {

/// A few things by key, up to a total cost. The least recently used go first. One thread at a time.
template <class Key, class Thing>
class Recent {
 public:
  explicit Recent(std::size_t most_cost) : most_cost_(most_cost) {}

  const Thing* find(const Key& key) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return &found->thing;
  }

  Thing keep(const Key& key, const Thing& thing, std::size_t cost = 1) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.key == key; });
    entries_.push_front({key, thing, cost});
    std::size_t total = 0;
    const auto is_too_much = [&](const Entry& entry) { return (total += entry.cost) > most_cost_; };
    entries_.erase(std::ranges::find_if(entries_, is_too_much), entries_.end());
    return thing;
  }

  void clear() { entries_.clear(); }

 private:
  struct Entry {
    Key key;
    Thing thing;
    std::size_t cost;
  };
  std::size_t most_cost_;
  std::list<Entry> entries_;
};

}  // namespace tonemill
