#include "harness/suite/needs.hpp"

#include <functional>
#include <queue>

namespace usbox {

std::vector<std::size_t> in_order_of_need(std::span<const Entry> entries) {
    std::vector<std::size_t> unmet(entries.size());
    std::vector<std::vector<std::size_t>> followers(entries.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        unmet[index] = entries[index].needs.size();
        for (const std::size_t need : entries[index].needs) {
            followers[need].push_back(index);
        }
        if (unmet[index] == 0) {
            ready.push(index);
        }
    }
    std::vector<std::size_t> order;
    while (!ready.empty()) {
        order.push_back(ready.top());
        ready.pop();
        for (const std::size_t follower : followers[order.back()]) {
            --unmet[follower];
            if (unmet[follower] == 0) {
                ready.push(follower);
            }
        }
    }
    return order;
}

} // namespace usbox
