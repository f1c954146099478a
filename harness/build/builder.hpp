#pragma once

#include "harness/launch/worker.hpp"
#include "harness/model/result.hpp"
#include "harness/suite/recipe.hpp"

namespace usbox {

// A program that is ready to be placed in working folders, if its verdict is `ok`.
struct Build {
    Recipe recipe;
    BuildResult result;
    std::vector<Placement> files;
    std::string digest; // Of the files.
    std::optional<os::LeasedDirectory>
        shared_folder;                           // Where the files lie. Runs must see it to follow links.
    std::optional<os::LeasedDirectory> repaired; // Holds those of the recipe's files that were repaired.
    // The toolchain's likeliest entry points, of which the first was taken. Empty if it was not asked.
    std::vector<std::string> entry_points;
    bool can_start = true; // False if the toolchain found no entry point.

    // By the name of each entry that calls the program's functions: the driver that the entry runs.
    std::map<std::string, std::shared_ptr<const Build>> drivers;
    // Of a driver, by the name of each entry that it serves: the number of the entry's first call.
    std::map<std::string, std::size_t> first_calls;
};

// Builds programs in the sandbox. Thread-safe.
class Builder {
public:
    Builder(Host& host, Stages& stages, const std::filesystem::path& suite_folder,
            std::filesystem::path cache_folder, std::stop_token interrupt);
    ~Builder();

    // For before any of these is built, and while nothing else is.
    void expect(std::span<const Recipe> recipes);
    // What the compilers that stay running between builds may hold together.
    void allow_warm_compilers(Bytes memory);

    // A failure is in the result. Only an Interruption is thrown.
    std::unique_ptr<Build> build(Recipe recipe, Worker& worker, EventLog& log);

    // A folder for files that a recipe is to name.
    os::LeasedDirectory make_shared_folder() { return host_.make_shared_folder(); }

private:
    struct StandIns {
        os::LeasedDirectory shared_folder;
        Environment environment;
    };

    // What a language's `prebuild` made.
    struct Prebuilt {
        std::mutex mutex; // Held while it is made.
        Program program;
        std::unique_ptr<Build> build;
    };

    // All that spares a build some of its work.
    struct Shortcuts;

    void make(Build& build, Worker& worker, EventLog& log);
    const StandIns& stand_ins_for(const Recipe& recipe);
    // Nothing if the recipe's build has no use for one, or if it could not be made, which costs only time.
    std::optional<std::filesystem::path> prebuilt_folder_for(const Recipe& recipe, Worker& worker,
                                                             EventLog& log);

    Host& host_;
    Stages& stages_;
    const std::filesystem::path& suite_folder_;
    std::unique_ptr<Shortcuts> shortcuts_;
    std::mutex mutex_;
    std::map<std::pair<const Program*, const Language*>, StandIns> stand_ins_;
    std::map<std::pair<const Language*, std::vector<std::filesystem::path>>, Prebuilt>
        prebuilt_; // By mounts too.
};

} // namespace usbox
