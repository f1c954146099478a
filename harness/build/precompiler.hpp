#pragma once

#include "harness/build/standard_headers.hpp"
#include "harness/launch/worker.hpp"

#include <deque>

namespace usbox {

// Precompiles the standard headers that many submissions open with. It reads nothing of theirs but those
// names. Thread-safe, but for `expect`.
class Precompiler {
public:
    explicit Precompiler(Host& host) : host_(host) {}

    // Chooses the sets for these builds to come. Each is made when it is first of use.
    void expect(std::span<const Recipe> recipes);
    // The folder that a build must see to use them.
    [[nodiscard]] std::optional<std::filesystem::path> shared_folder() const;
    // A header to include before the sources, or nothing. If it has used the worker's box, it calls
    // `restore`.
    std::optional<std::string> header_for(const Recipe& recipe, const Stage& stage, Worker& worker,
                                          EventLog& log, const std::function<void()>& restore);

private:
    enum class State : std::uint8_t { unwanted, wanted_once, claimed, ready };
    struct Set {
        const Program* program;
        HeaderSet headers;
        std::filesystem::path file;
        State state = State::unwanted;
    };

    static bool make(const Set& set, const Recipe& recipe, const Stage& stage, Worker& worker, EventLog& log);

    Host& host_;
    std::optional<os::LeasedDirectory> shared_folder_;
    std::mutex mutex_;
    std::deque<Set> sets_;
};

} // namespace usbox
