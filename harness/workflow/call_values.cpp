#include "harness/workflow/call_values.hpp"

#include "harness/build/c_tokens.hpp"
#include "harness/compare/call_reply.hpp"
#include "harness/compare/value.hpp"
#include "harness/suite/gates.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace usbox {
namespace {

enum class Attempt : std::uint8_t { alone, alone_without_setup, on_the_reference };

std::set<std::string_view> names_in(std::string_view code) {
    const auto is_in_a_name = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '_' || byte > 0x7f;
    };
    std::set<std::string_view> names;
    while (!code.empty()) {
        const auto length =
            static_cast<std::size_t>(std::ranges::find_if_not(code, is_in_a_name) - code.begin());
        if (length > 0 && std::isdigit(static_cast<unsigned char>(code.front())) == 0) {
            names.insert(code.substr(0, length));
        }
        code.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return names;
}

// A star may import any name.
bool may_use_setup(const Call& call) {
    static const Pattern imports(R"(^\s*(?:#\s*include\b|(?:from|import)\b.*\*))");
    const std::set<std::string_view> given = names_in(call.setup);
    const std::set<std::string_view> used = names_in(call.returns.value());
    return (!used.empty() && imports.found_in(call.setup)) ||
           std::ranges::any_of(used, [&](std::string_view name) { return given.contains(name); });
}

// Without its setup, such a name would be a builtin's, or nothing.
bool uses_what_setup_assigns(const Call& call) {
    const std::vector<std::string_view> tokens = c_tokens(call.returns.value());
    for (std::size_t place = 0; place < tokens.size(); ++place) {
        const bool is_member = place > 0 && tokens[place - 1] == ".";
        const bool is_key =
            place + 1 < tokens.size() && (tokens[place + 1] == ":" || tokens[place + 1] == "=");
        if (!is_name_token(tokens[place]) || is_member || is_key) {
            continue;
        }
        const Pattern assignment = Pattern::deferred(fmt::format(
            R"((?:^|[^.\w]){0}\s*(?:,[\w ,*]*)?[)\]]?\s*:?=[^=]|\b(?:as|def|class|function|for)\s+{0}\b|\bimport\s[\w ,]*\b{0}\s*(?:[,;]|$))",
            tokens[place]));
        if (call.setup.find(tokens[place]) != std::string::npos && assignment.found_in(call.setup)) {
            return true;
        }
    }
    return false;
}

// What to evaluate for a call in this attempt, if anything.
std::optional<Call> probe_for(const Call& call, Attempt attempt, bool has_model) {
    if (call.value || call.raises) {
        return std::nullopt;
    }
    Call probe{.setup = call.setup, .expression = call.returns.value_or(call.expression), .is_probe = true};
    if (!call.returns) {
        return attempt == Attempt::on_the_reference && has_model ? std::optional(probe) : std::nullopt;
    }
    if (attempt == Attempt::alone_without_setup && (!may_use_setup(call) || uses_what_setup_assigns(call))) {
        return std::nullopt;
    }
    if (attempt == Attempt::alone_without_setup || !may_use_setup(call)) {
        probe.setup.clear();
    }
    return probe;
}

// Why the result of a probe settles nothing. Otherwise it settles `call`, and this is empty.
std::string settle(Call& call, const TestEvidence& result) {
    const std::optional<CallReply> reply =
        result.status == Status::passed ? parse_reply(result.details) : std::nullopt;
    if (!reply) {
        return "failed: " + result.message;
    }
    if (reply->kind == CallReply::Kind::raised && !call.returns) {
        call.raises = reply->names.front();
        return {};
    }
    if (reply->kind != CallReply::Kind::returned) {
        return describe(*reply);
    }
    try {
        if (parse_value(reply->value).has_opaque) {
            return describe(*reply) + ", which cannot be compared; ask for its contents instead";
        }
    } catch (const BadValue&) {
        return describe(*reply);
    }
    const bool only_prints = call.prints && !call.returns && returned_nothing(*reply);
    if (!only_prints) {
        call.value = reply->value;
    }
    return {};
}

// A suite whose tests are one attempt's probes.
class Probes {
public:
    Probes(const Suite& suite, Attempt attempt)
        : whole_(suite), attempt_(attempt), suite_{.name = suite.name,
                                                   .file = suite.file,
                                                   .folder = suite.folder,
                                                   .languages = suite.languages,
                                                   .programs = suite.programs,
                                                   .reference = suite.reference} {
        suite_.reference.role = Submission::Role::reference;
        if (attempt != Attempt::on_the_reference) {
            empty_the_programs();
        }
        for (const Test& test : suite.tests) {
            if (test.call) {
                add(test);
            }
        }
    }

    [[nodiscard]] const Suite& suite() const { return suite_; }

    void settle_calls(const Evidence& evidence, Suite& suite) const {
        for (const auto& [test, place] : places_) {
            Call& call = suite.entries[test->entry].calls[test->call.value()];
            const std::string failure = settle(call, evidence.tests.at(place));
            if (failure.empty()) {
                call.fault.clear();
            } else if (call.returns) {
                call.fault = fmt::format("the expected value {} {}", headline(*call.returns), failure);
            } else {
                call.fault = fmt::format("on the reference, {} {}", headline(call.expression), failure);
            }
        }
    }

private:
    void empty_the_programs() {
        for (const Entry& entry : whole_.entries) {
            if (!entry.calls.empty()) {
                const Program& called = whole_.programs[entry.programs.front()];
                suite_.programs[entry.programs.front()].call_language =
                    called.call_language ? called.call_language : called.language;
            }
        }
        for (Program& program : suite_.programs) {
            program = {.name = program.name,
                       .limits = program.limits,
                       .environment = program.environment,
                       .mounts = program.mounts,
                       .call_language = program.call_language};
        }
    }

    void add(const Test& test) {
        const Entry& entry = whole_.entries[test.entry];
        const bool has_model =
            whole_.has_reference && !whole_.programs[entry.programs.front()].wanted.empty();
        std::optional<Call> probe = probe_for(entry.calls[test.call.value()], attempt_, has_model);
        if (!probe) {
            return;
        }
        // Many calls expect the same value.
        const auto [known, is_new] =
            known_.try_emplace({test.entry, probe->setup, probe->expression}, suite_.tests.size());
        places_.emplace_back(&test, known->second);
        if (!is_new) {
            return;
        }
        if (suite_.entries.empty() || suite_.entries.back().name != entry.name) {
            suite_.entries.push_back(without_expectations(entry));
        }
        std::vector<Call>& calls = suite_.entries.back().calls;
        suite_.tests.push_back({.name = test.name,
                                .entry = suite_.entries.size() - 1,
                                .place = suite_.tests.size(),
                                .call = calls.size()});
        calls.push_back(std::move(*probe));
    }

    [[nodiscard]] Entry without_expectations(const Entry& entry) const {
        Entry plain{
            .name = entry.name, .steps = entry.steps, .programs = entry.programs, .mounts = entry.mounts};
        plain.input_form = entry.input_form;
        plain.steps.front().expect = {};
        if (attempt_ == Attempt::on_the_reference) {
            plain.files = entry.files;
        } else {
            plain.programs.resize(1);
            // The test's own limits are meant for its call.
            plain.steps.front().limits = {};
        }
        return plain;
    }

    const Suite& whole_;
    Attempt attempt_;
    Suite suite_;
    std::map<std::tuple<std::size_t, std::string, std::string>, std::size_t> known_;
    std::vector<std::pair<const Test*, std::size_t>>
        places_; // Of each test's probe, among the suite's tests.
};

} // namespace

std::optional<Suite> with_call_values(const Suite& suite, SuiteRunner& runner, const RunOptions& options) {
    if (!runner.modes() ||
        std::ranges::all_of(suite.entries, [](const Entry& entry) { return entry.calls.empty(); })) {
        return std::nullopt;
    }
    Suite settled = suite;
    for (const Attempt attempt : {Attempt::alone, Attempt::alone_without_setup, Attempt::on_the_reference}) {
        const Probes probes(settled, attempt);
        if (probes.suite().tests.empty()) {
            continue;
        }
        probes.settle_calls(runner.run_apart(probes.suite(), options), settled);
    }
    return settled;
}

void require_call_values(const Suite& suite) {
    for (const Test& test : suite.tests) {
        if (!test.call || reason_for_skip(suite.entries[test.entry], test.name) != nullptr) {
            continue;
        }
        if (const std::string& fault = suite.entries[test.entry].calls[*test.call].fault; !fault.empty()) {
            throw FaultySuite(fmt::format("nobody was graded, because of {}: {}", quote(test.name), fault),
                              false);
        }
    }
}

} // namespace usbox
