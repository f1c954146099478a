#pragma once

// Nearly all of javac's time on a small program goes to starting and warming up its JVM. So builds borrow
// JVMs that have compiled before, one build at a time.
//
//   1. A warm javac only ever decides that a program compiles, or that it has errors, and only well within
//      the build's limits (javac_command.hpp). All else is left to the build's own command.
//   2. A server that ends, crosses a limit, is slow or prints anything but its reply is thrown away. After
//      three in a row, no other is started.
//   3. Starting one costs a little more than a cold build, so none is started for a build that may be alone.

#include "harness/build/javac_server.hpp"
#include "harness/launch/worker.hpp"
#include "harness/suite/recipe.hpp"

#include <map>
#include <memory>
#include <mutex>

namespace usbox {

// Thread-safe.
class WarmJavac {
public:
    WarmJavac(Host& host, std::stop_token interrupt) : host_(host), interrupt_(std::move(interrupt)) {}

    // Hears of the builds to come.
    void expect(std::span<const Recipe> recipes);

    // No server is started that would take them all together past `memory`.
    void allow(Bytes memory);

    // Does what `command` would, fills `execution`, and if it succeeded copies the working folder into the
    // empty folder `to` and lists it. Nothing if the build must be done cold; `to` is then empty again.
    std::optional<std::vector<Placement>> compile(const Recipe& recipe, const Stage& stage,
                                                  const Command& command, const os::LeasedDirectory& to,
                                                  Execution& execution, EventLog& log);

private:
    // The servers of one JDK, seen through one set of mounts.
    struct Pool {
        std::vector<std::unique_ptr<JavacServer>> idle;
        std::size_t builds = 0;      // That it could have taken.
        std::size_t thrown_away = 0; // Since a server last decided a build.
        bool cannot_start = false;
    };

    // Null if the build is better done cold.
    std::unique_ptr<JavacServer> borrow(const Recipe& recipe, const Stage& stage, const std::string& java);
    void give_back(const Recipe& recipe, const std::string& java, std::unique_ptr<JavacServer> server,
                   bool has_decided);
    [[nodiscard]] bool is_worth_starting(const Recipe& recipe, const Pool& pool) const;

    Host& host_;
    std::stop_token interrupt_;
    std::mutex mutex_;
    std::map<std::pair<std::string, std::vector<std::filesystem::path>>, Pool> pools_;
    std::size_t servers_ = 0; // Idle or lent.
    std::size_t most_servers_ = 0;
    bool expects_a_class_ = false;
};

} // namespace usbox
