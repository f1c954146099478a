#include "harness/build/first_builds.hpp"

namespace usbox {

std::optional<FirstBuilds::Lead> FirstBuilds::lead_or_wait(const std::string& key) {
    std::unique_lock lock(mutex_);
    if (!leads_.contains(key)) {
        Lead lead;
        leads_.emplace(key, lead.get_future());
        return lead;
    }
    const std::shared_future<void> dropped = leads_.at(key);
    lock.unlock();
    dropped.wait();
    return std::nullopt;
}

} // namespace usbox
