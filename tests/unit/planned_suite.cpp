#include "tests/unit/planned_suite.hpp"

#include "harness/digest/digest.hpp"
#include "harness/load/load.hpp"

namespace usbox::testing {

PlannedSuite::PlannedSuite(const Workspace& files, std::string_view yaml) : fixed(files / "") {
    files.write("suite.yaml", yaml);
    suite = load_suite(files / "suite.yaml");
    fixed.add(suite);
    for (const Program& program : suite.programs) {
        auto build = std::make_unique<Build>(Build{.recipe = make_recipe(program, suite.languages, {})});
        build->result.program = program.name;
        build->files = build->recipe.files;
        build->digest = Digest().add(build->files).finish();
        builds.push_back(std::move(build));
    }
}

Plan PlannedSuite::plan(std::size_t entry) const {
    std::vector<const Build*> used;
    for (const std::size_t program : suite.entries[entry].programs) {
        used.push_back(builds[program].get());
    }
    return make_plan(suite, suite.entries[entry], fixed, used, builds, [&](const StageRequest& /*request*/) {
        return std::make_shared<const Stage>(View(), "", std::vector<Exposure>(), toolchain);
    });
}

} // namespace usbox::testing
