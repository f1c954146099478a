#include "harness/load/read_gates.hpp"

#include "harness/load/inherit.hpp"
#include "harness/suite/gates.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr int most_retries = 100;
// What YAML and CI variables have for a switch. None of them is a reason.
constexpr auto words_for_false = name_list("false", "no", "off", "0", "null", "~");
constexpr auto words_for_true = name_list("true", "yes", "on", "1");

class GateReader {
public:
    GateReader(Reader& reader, const Node& own, const Node& test, const Entry& entry,
               std::span<const Test> tests)
        : reader_(reader), own_(own), test_(test), cases_(case_names_of(entry, tests)),
          has_tests_(!tests.empty()) {}

    // A reason, or a map from cases to reasons.
    CaseReasons read_reasons(std::string_view key) {
        CaseReasons reasons;
        const Node* node = test_.find(key);
        if (node == nullptr) {
            return reasons;
        }
        if (!node->is_map()) {
            if (auto reason = read_reason(*node)) {
                reasons.add_for_all(std::move(*reason));
            }
            return reasons;
        }
        for (const auto& [cases, value] : reader_.members(*node)) {
            check_cases(key, *cases);
            if (const auto reason = read_reason(*value)) {
                reasons.add(cases->text, *reason);
            }
        }
        return reasons;
    }

    // Each item is a tag, or a map from cases to their tags.
    std::map<std::string, CaseReasons> read_tags() {
        std::map<std::string, CaseReasons> tags;
        const Node* node = test_.find("tags");
        const bool is_map = node != nullptr && node->is_map();
        for (const Node* item : is_map ? std::vector{node} : reader_.one_or_list(node)) {
            if (!item->is_map()) {
                tags[read_tag(*item)].add_for_all("");
                continue;
            }
            for (const auto& [cases, value] : reader_.members(*item)) {
                check_cases("tags", *cases);
                for (const Node* tag : reader_.one_or_list(value)) {
                    tags[read_tag(*tag)].add(cases->text, "");
                }
            }
        }
        return tags;
    }

private:
    // Nothing if it is switched off.
    std::optional<std::string> read_reason(const Node& node) {
        if (node.blank || node.kind != Node::Kind::text) {
            reader_.error(node, "expected a reason, or a map of CASE: REASON");
            return std::nullopt;
        }
        const std::string reason = reader_.word(node).fill();
        const std::string word = ascii_lower(trim(reason));
        if (word.empty() || std::ranges::count(words_for_false, word) > 0) {
            return std::nullopt;
        }
        if (std::ranges::count(words_for_true, word) > 0) {
            return "no reason is given";
        }
        return headline(reason);
    }

    std::string read_tag(const Node& node) {
        std::string tag = reader_.word(node).fill();
        if (node.kind == Node::Kind::text && trim(tag).empty()) {
            reader_.error(node, "expected a tag");
        }
        return tag;
    }

    // The defaults may name cases that only some entries have.
    void check_cases(std::string_view key, const Node& pattern) {
        if (!cases_ || !has_tests_ || !is_own(key, pattern)) {
            return;
        }
        if (names_any_case(pattern.text, *cases_)) {
            return;
        }
        if (cases_->empty()) {
            reader_.error(pattern, "this test has no cases to choose from");
        } else {
            reader_.error(pattern, fmt::format("the test has no case {}{}", quote(pattern.text),
                                               advice_on(pattern.text)));
        }
    }

    [[nodiscard]] std::string advice_on(const std::string& name) const {
        const std::string close = suggestion(name, *cases_);
        return close.empty() ? fmt::format("; its cases have names such as {}", quote(cases_->front()))
                             : close;
    }

    // Where the entry's map was merged with that of the defaults, its own patterns are those that stand in
    // it.
    [[nodiscard]] bool is_own(std::string_view key, const Node& pattern) const {
        const Node* written = own_.find(key);
        if (written == nullptr || written == test_.find(key)) {
            return written != nullptr;
        }
        return pattern.mark >= written->mark && pattern.mark <= last_key_of(*written);
    }

    static Mark last_key_of(const Node& map) {
        return map.members.empty() ? Mark{} : map.members.back().key->mark;
    }

    Reader& reader_;
    const Node& own_;
    const Node& test_;
    std::optional<std::vector<std::string_view>> cases_;
    bool has_tests_; // If not, an error has been reported already.
};

} // namespace

std::shared_ptr<const Gates> read_gates(Reader& reader, const Node& own, const Node& test, const Suite& suite,
                                        const Entry& entry, std::span<const Test> tests) {
    if (!has_any(&test, name_list("skip", "known_failure", "tags", "retries"))) {
        return nullptr;
    }
    GateReader gate_reader(reader, own, test, entry, tests);
    Gates gates{.skips = gate_reader.read_reasons("skip"),
                .known_failures = gate_reader.read_reasons("known_failure"),
                .tags = gate_reader.read_tags()};
    // What the reference is known to fail says nothing of a submission in its place.
    if (suite.candidate) {
        gates.known_failures = {};
    }
    if (const Node* retries = test.find("retries")) {
        gates.retries = static_cast<unsigned>(reader.whole_number(*retries, most_retries));
    }
    return std::make_shared<const Gates>(std::move(gates));
}

} // namespace usbox
