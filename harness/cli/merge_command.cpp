#include "harness/cli/console.hpp"
#include "harness/cli/output_folder.hpp"
#include "harness/cli/suite_options.hpp"
#include "harness/model/text.hpp"
#include "reports/summary.hpp"

#include <fmt/core.h>

namespace usbox {

ExitCode perform(const MergeCommand& command) {
    std::vector<Shard> shards;
    for (const std::string& folder : command.folders) {
        std::error_code missing;
        if (std::filesystem::equivalent(folder, command.out, missing)) {
            throw UsageError("--out must not be one of the shards' folders");
        }
        auto shard = std::filesystem::exists(std::filesystem::path(folder) / ResultStore::file_name, missing)
                         ? ResultStore(folder, false).shard()
                         : std::nullopt;
        if (!shard) {
            throw InputError(fmt::format(
                "{}: error: this is not the output folder of a run with --shard that reached its end",
                visible_line(folder)));
        }
        shards.push_back(std::move(*shard));
    }
    Report report = join_shards(shards, command.folders);
    OutputFolder folder(command.out);
    CombinedJunit junit(command.junit);
    if (report.kind == Report::Kind::grade) {
        folder.set_gradebook(
            Settlement(shards.front().terms, shards.front().submissions, report.suite).settle(report));
    }
    folder.publish(report);
    print(summary_text(style_of_stdout(), report));
    const ExitCode code = std::max(exit_code_of(report), folder.conclude());
    const bool complete = report.complete();
    junit.add(std::move(report));
    junit.write();
    return complete || code != ExitCode::success ? code : ExitCode::not_judged;
}

} // namespace usbox
