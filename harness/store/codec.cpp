#include "harness/store/codec.hpp"

#include "harness/model/audit.hpp"
#include "harness/store/format_1.hpp"

#include <nlohmann/json.hpp>

namespace usbox {
namespace {

using Json = nlohmann::json;

template <typename Value, typename Plain>
concept Is = std::same_as<std::remove_const_t<Value>, Plain>;

// Calls `visit(name, member)` for each stored member.
// clang-format off
void members(Is<Points> auto& v, auto& visit) { visit("n", v.numerator); visit("d", v.denominator); }
void members(Is<Exited> auto& v, auto& visit) { visit("code", v.code); }
void members(Is<Signalled> auto& v, auto& visit) { visit("signal", v.signal); }
void members(Is<Credit> auto& v, auto& visit) { visit("value", v.value); visit("is_fraction", v.is_fraction); }
void members(Is<FirstTry> auto& v, auto& visit) { visit("verdict", v.verdict); visit("usage", v.usage); }
void members(Is<Modes> auto& v, auto& visit) {
    visit("isolation", v.isolation); visit("accounting", v.accounting); visit("has_fixed_addresses", v.has_fixed_addresses);
    visit("startup", v.startup);
}
void members(Is<ShardNumber> auto& v, auto& visit) { visit("index", v.index); visit("count", v.count); }
void members(Is<TableFile> auto& v, auto& visit) { visit("name", v.name); visit("bytes", v.bytes); }
void members(Is<Usage> auto& v, auto& visit) {
    visit("wall", v.wall); visit("cpu", v.cpu); visit("memory", v.memory.count); visit("delay", v.delay);
}
void members(Is<Allowance> auto& v, auto& visit) { visit("wall", v.wall); visit("cpu", v.cpu); visit("memory", v.memory.count); }
void members(Is<DiffLine> auto& v, auto& visit) {
    visit("number", v.number); visit("before", v.before); visit("fault", v.fault); visit("after", v.after);
}
void members(Is<DiffRow> auto& v, auto& visit) { visit("expected", v.expected); visit("actual", v.actual); visit("matches", v.matches); }
void members(Is<Diff> auto& v, auto& visit) {
    visit("subject", v.subject); visit("line", v.line); visit("column", v.column); visit("rows", v.rows);
    visit("is_binary", v.is_binary);
}
void members(Is<SourceLine> auto& v, auto& visit) { visit("file", v.file); visit("line", v.line); }
void members(Is<Mistake> auto& v, auto& visit) { visit("place", v.place); visit("text", v.text); }
void members(Is<Question> auto& v, auto& visit) { visit("command", v.command); visit("input", v.input); visit("expected", v.expected); }
void members(Is<Draw> auto& v, auto& visit) { visit("seed", v.seed); visit("size", v.size); }
void members(Is<Counterexample> auto& v, auto& visit) { visit("draw", v.draw); visit("places", v.places); }
void members(Is<Explanation> auto& v, auto& visit) {
    visit("hint", v.hint); visit("diff", v.diff); visit("answer", v.answer); visit("question", v.question);
    visit("mistake", v.mistake); visit("counterexample", v.counterexample);
}
void members(Is<CaseTraits> auto& v, auto& visit) {
    visit("group", v.group); visit("weight", v.weight); visit("is_hidden", v.is_hidden); visit("hides_errors", v.hides_errors);
}
void members(Is<TestEvidence> auto& v, auto& visit) {
    visit("name", v.name); visit("entry", v.entry); visit("test", v.test); visit("status", v.status);
    visit("verdict", v.verdict); visit("exit", v.exit); visit("is_advisory", v.is_advisory); visit("usage", v.usage);
    visit("credit", v.credit); visit("traits", v.traits); visit("first_try", v.first_try);
    visit("near_limit", v.near_limit); visit("reused", v.reused); visit("flaky", v.flaky); visit("hidden", v.hidden);
    visit("shared", v.shared); visit("counts", v.counts); visit("message", v.message); visit("staff_message", v.staff_message);
    visit("details", v.details); visit("output", v.output); visit("errors", v.errors);
    visit("allowance", v.allowance); visit("explanation", v.explanation); visit("waiver", v.waiver);
}
void members(Is<BuildResult> auto& v, auto& visit) {
    visit("program", v.program); visit("verdict", v.verdict); visit("cached", v.cached); visit("hidden", v.hidden);
    visit("wall", v.wall); visit("message", v.message); visit("log", v.log); visit("mistake", v.mistake);
    visit("hint", v.hint); visit("student_log", v.student_log);
}
void members(Is<Finding> auto& v, auto& visit) {
    visit("kind", v.kind); visit("audience", v.audience); visit("holds_grade", v.holds_grade); visit("text", v.text);
}
void members(Is<SubmittedFile> auto& v, auto& visit) {
    visit("path", v.path); visit("fate", v.fate); visit("name", v.name); visit("text", v.text);
    visit("bare_digest", v.bare_digest); visit("bare_size", v.bare_size);
}
void members(Is<Evidence> auto& v, auto& visit) {
    visit("id", v.id); visit("name", v.name); visit("files", v.files); visit("findings", v.findings);
    visit("complete", v.complete); visit("builds", v.builds); visit("tests", v.tests);
}
void members(Is<TestInfo> auto& v, auto& visit) {
    visit("description", v.description); visit("hint", v.hint); visit("input", v.input); visit("is_check", v.is_check);
    visit("has_relative_limits", v.has_relative_limits);
}
void members(Is<TestCode> auto& v, auto& visit) { visit("files", v.files); visit("lines", v.lines); }
void members(Is<CatchingInput> auto& v, auto& visit) {
    visit("entry", v.entry); visit("place", v.place); visit("draw", v.draw); visit("files", v.files);
    visit("length", v.length); visit("input", v.input); visit("answer", v.answer); visit("catches", v.catches);
}
void members(Is<Audit> auto& v, auto& visit) { visit("entries", v.entries); visit("inputs", v.inputs); }
void members(Is<Report> auto& v, auto& visit) {
    visit("audit", v.audit);
    visit("suite", v.suite); visit("file", v.file); visit("entries", v.entries); visit("entry_lines", v.entry_lines);
    visit("replay", v.replay); visit("partial", v.partial); visit("scored", v.scored); visit("kind", v.kind);
    visit("modes", v.modes); visit("started", v.started); visit("elapsed", v.elapsed); visit("notes", v.notes);
    visit("entry_releases", v.entry_releases); visit("released", v.released);
    visit("test_info", v.test_info); visit("test_code", v.test_code);
}
void members(Is<PatternPoints> auto& v, auto& visit) { visit("pattern", v.pattern); visit("points", v.points); }
void members(Is<EntryPoints> auto& v, auto& visit) {
    visit("entry", v.entry); visit("total", v.total); visit("shares", v.shares); visit("by_pattern", v.by_pattern);
    visit("counting", v.counting); visit("is_manual", v.is_manual); visit("only_builds", v.only_builds);
}
void members(Is<Rubric> auto& v, auto& visit) {
    visit("name", v.name); visit("parts", v.parts); visit("entry", v.entry); visit("aggregate", v.aggregate);
    visit("passes", v.passes); visit("stops_at_failure", v.stops_at_failure); visit("is_ignored", v.is_ignored);
    visit("needs", v.needs); visit("accepted", v.accepted); visit("rejected", v.rejected); visit("most", v.most);
    visit("credits", v.credits); visit("has_maximum", v.has_maximum);
}
void members(Is<Award> auto& v, auto& visit) { visit("points", v.points); visit("max_points", v.max_points); }
void members(Is<RunRecord> auto& v, auto& visit) {
    visit("heading", v.heading); visit("rubric", v.rubric); visit("evidence", v.evidence); visit("marks", v.marks);
}
void members(Is<Partner> auto& v, auto& visit) { visit("id", v.id); visit("name", v.name); visit("other_ids", v.other_ids); }
void members(Is<Origin> auto& v, auto& visit) {
    visit("id", v.id); visit("name", v.name); visit("time", v.time); visit("marked_late", v.marked_late);
    visit("time_is_utc", v.time_is_utc); visit("unread_time", v.unread_time); visit("naming", v.naming);
    visit("other_ids", v.other_ids); visit("partners", v.partners); visit("team", v.team); visit("folder", v.folder);
    visit("would_be_marked_late", v.would_be_marked_late); visit("is_timed_by_commit", v.is_timed_by_commit);
    visit("time_elsewhere", v.time_elsewhere);
}
void members(Is<LatePolicy> auto& v, auto& visit) {
    visit("penalty", v.penalty); visit("period", v.period); visit("grace", v.grace); visit("at_most", v.at_most);
}
void members(Is<ManualEntry> auto& v, auto& visit) { visit("name", v.name); visit("most", v.most); }
void members(Is<Terms> auto& v, auto& visit) {
    visit("due", v.due); visit("late", v.late); visit("holds_if_suspect", v.holds_if_suspect); visit("is_all_on_time", v.is_all_on_time);
    visit("roster", v.roster); visit("overrides", v.overrides); visit("gradebook", v.gradebook);
    visit("gradebook_column", v.gradebook_column); visit("gradebook_scale", v.gradebook_scale);
    visit("zoned_times", v.zoned_times); visit("own_files", v.own_files); visit("is_from_format_1", v.is_from_format_1);
    visit("has_starter", v.has_starter); visit("manual_entries", v.manual_entries); visit("marks", v.marks);
}
void members(Is<TestNames> auto& v, auto& visit) { visit("tests", v.tests); visit("reports", v.reports); }
void members(Is<Shard> auto& v, auto& visit) {
    visit("number", v.number); visit("fingerprint", v.fingerprint); visit("record", v.record);
    visit("submissions", v.submissions); visit("terms", v.terms); visit("names", v.names);
}
// clang-format on

template <typename Value>
constexpr bool is_plain = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

// Most members of most results are empty, and are left out.
template <typename Value>
bool is_blank(const Value& value) {
    if constexpr (requires { *value; }) {
        return !value;
    } else if constexpr (requires { value.empty(); }) {
        return value.empty();
    } else {
        return false;
    }
}

template <typename Value>
Json write(const Value& value) {
    if constexpr (is_plain<Value>) {
        return value;
    } else if constexpr (Named<Value>) {
        return name_of(value);
    } else if constexpr (requires { *value; }) {
        return write(*value);
    } else if constexpr (requires { value.time_since_epoch(); }) {
        return write(value.time_since_epoch());
    } else if constexpr (requires { typename Value::period; }) {
        return value.count();
    } else if constexpr (std::is_same_v<Value, Exit>) {
        return std::visit([](auto held) { return write(held); }, value);
    } else if constexpr (std::is_same_v<Value, Findings>) {
        return write(value.all());
    } else if constexpr (requires { typename Value::mapped_type; }) {
        Json object = Json::object();
        for (const auto& [key, item] : value) {
            object.emplace(key, write(item));
        }
        return object;
    } else if constexpr (std::ranges::range<Value>) {
        Json list = Json::array();
        for (const auto& item : value) {
            list.push_back(write(item));
        }
        return list;
    } else {
        Json object = Json::object();
        const auto visit = [&](const char* name, const auto& member) {
            if (!is_blank(member)) {
                object.emplace(name, write(member));
            }
        };
        members(value, visit);
        return object;
    }
}

template <typename Value>
void read(const Json& json, Value& value) {
    if constexpr (is_plain<Value>) {
        json.get_to(value);
    } else if constexpr (Named<Value>) {
        value = from_name<Value>(json.get<std::string>()).value();
    } else if constexpr (requires { value.has_value(); }) {
        read(json, value.emplace());
    } else if constexpr (requires { value.use_count(); }) {
        auto shared = std::make_shared<std::remove_const_t<typename Value::element_type>>();
        read(json, *shared);
        value = std::move(shared);
    } else if constexpr (requires { value.time_since_epoch(); }) {
        value = Value(typename Value::duration(json.get<std::int64_t>()));
    } else if constexpr (requires { typename Value::period; }) {
        value = Value(json.get<std::int64_t>());
    } else if constexpr (std::is_same_v<Value, Exit>) {
        if (json.contains("signal")) {
            read(json, value.template emplace<Signalled>());
        } else {
            read(json, value.template emplace<Exited>());
        }
    } else if constexpr (std::is_same_v<Value, Findings>) {
        for (const Json& item : json) {
            Finding finding;
            read(item, finding);
            value.add(std::move(finding));
        }
    } else if constexpr (requires { typename Value::mapped_type; }) {
        for (const auto& item : json.items()) {
            read(item.value(), value[item.key()]);
        }
    } else if constexpr (std::ranges::range<Value>) {
        for (const Json& item : json) {
            read(item, value.emplace_back());
        }
    } else {
        const auto visit = [&](const char* name, auto& member) {
            if (const auto found = json.find(name); found != json.end()) {
                read(*found, member);
            }
        };
        members(value, visit);
    }
}

template <typename Value>
std::string to_bytes(const Value& value) {
    std::string bytes;
    Json::to_cbor(write(value), bytes);
    return bytes;
}

// `upgrade` brings an older format's JSON up to date.
template <typename Value>
Value from_bytes(std::string_view bytes, void (*upgrade)(Json&) = nullptr) {
    try {
        Value value;
        Json json = Json::from_cbor(bytes); // NOLINT(misc-const-correctness): `upgrade` changes it
        if (upgrade != nullptr) {
            upgrade(json);
        }
        read(json, value);
        return value;
    } catch (const std::exception& error) {
        throw std::runtime_error(std::string("a stored result is damaged: ") + error.what());
    }
}

} // namespace

std::string encode(const std::vector<TestEvidence>& results) {
    return to_bytes(results);
}

std::string encode(const Shard& shard) {
    return to_bytes(shard);
}

std::string encode(const SlowTests& slow) {
    return to_bytes(slow);
}

SlowTests decode_slow_tests(std::string_view bytes) {
    return from_bytes<SlowTests>(bytes);
}

std::vector<TestEvidence> decode_results(std::string_view bytes) {
    return from_bytes<std::vector<TestEvidence>>(bytes);
}

Shard decode_shard(std::string_view bytes) {
    return from_bytes<Shard>(bytes, upgrade_format_1_shard);
}

} // namespace usbox
