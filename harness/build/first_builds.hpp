#pragma once

#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace usbox {

// Has identical builds wait for the first of them, whose outcome they are then likely to find in the cache.
// They never wait for each other, so if they do not find it they all build at once. Thread-safe.
class FirstBuilds {
public:
    // The others wait for as long as it lives.
    using Lead = std::promise<void>;

    // Gives the first caller with this key the lead. Any other returns once that has been dropped.
    [[nodiscard]] std::optional<Lead> lead_or_wait(const std::string& key);

private:
    std::mutex mutex_;
    std::map<std::string, std::shared_future<void>> leads_;
};

} // namespace usbox
