#include "harness/judge/gcda.hpp"

#include <algorithm>
#include <span>

namespace usbox {
namespace {

using Word = std::uint32_t;
using Words = std::span<const Word>;

constexpr Word magic = 0x67636461;
constexpr Word function_tag = 0x01000000;
constexpr Word arcs_tag = 0x01a10000;
// The counters of these two are sets of bits.
constexpr Word conditions_tag = 0x01b10000;
constexpr Word paths_tag = 0x01b30000;
constexpr Word object_summary_tag = 0xa1000000;
constexpr Word program_summary_tag = 0xa3000000; // Clang's, which holds only the number of runs.

// The version is four characters: "408*" for 4.8, and "B22*" for 12.2.
bool has_lengths_in_bytes(Word version) {
    constexpr Word gcc_12 = Word{'B'} << 8 | Word{'2'};
    return version >> 16 >= gcc_12;
}

// How many of a length's units a word has.
Word units_per_word(Word version) {
    return has_lengths_in_bytes(version) ? sizeof(Word) : 1;
}

std::vector<Word> words_of(std::string_view bytes) {
    std::vector<Word> words(bytes.size() / sizeof(Word));
    std::ranges::copy(bytes.substr(0, words.size() * sizeof(Word)), reinterpret_cast<char*>(words.data()));
    return words;
}

// `size` is in words. `body` is empty if the file leaves it out.
bool take_record(Word tag, std::size_t size, Words body, Gcda& counts) {
    if (tag == function_tag) {
        counts.functions.push_back({.identity = {body.begin(), body.end()}});
        return body.size() == size;
    }
    if (tag == object_summary_tag || tag == program_summary_tag) {
        constexpr std::size_t longest_summary = 4;
        counts.summary_tag = tag;
        counts.is_summary_first = counts.functions.empty();
        counts.summary.assign(body.begin(), body.end());
        return body.size() == size && size <= longest_summary;
    }
    const bool is_for_coverage = tag == arcs_tag || tag == conditions_tag || tag == paths_tag;
    if (!is_for_coverage || counts.functions.empty() || size % 2 != 0) {
        return false;
    }
    Gcda::Counters counters{.tag = tag, .size = size / 2};
    for (std::size_t index = 0; index < body.size(); index += 2) {
        counters.values.push_back(std::uint64_t{body[index + 1]} << 32 | body[index]);
    }
    counts.functions.back().counters.push_back(std::move(counters));
    return true;
}

bool are_alike(const Gcda::Function& one, const Gcda::Function& other) {
    const auto is_same_kind = [](const Gcda::Counters& left, const Gcda::Counters& right) {
        return left.tag == right.tag && left.size == right.size;
    };
    if (one.identity.empty() || other.identity.empty()) {
        return true;
    }
    return one.identity == other.identity && std::ranges::equal(one.counters, other.counters, is_same_kind);
}

void add_counters(Gcda::Counters& total, const Gcda::Counters& more) {
    total.values.resize(std::max(total.values.size(), more.values.size()));
    for (std::size_t index = 0; index < more.values.size(); ++index) {
        if (total.tag == arcs_tag) {
            total.values[index] += more.values[index];
        } else {
            total.values[index] |= more.values[index];
        }
    }
}

void add_function(Gcda::Function& total, const Gcda::Function& more) {
    if (total.identity.empty()) {
        total = more;
    } else if (!more.identity.empty()) {
        for (std::size_t kind = 0; kind < total.counters.size(); ++kind) {
            add_counters(total.counters[kind], more.counters[kind]);
        }
    }
}

} // namespace

std::optional<Gcda> parse_gcda(std::string_view bytes) {
    const std::vector<Word> words = words_of(bytes);
    if (words.size() < 4 || words[0] != magic) {
        return std::nullopt;
    }
    const Word version = words[1];
    const Words header = Words(words).first(has_lengths_in_bytes(version) ? 4 : 3);
    Gcda counts{.header = {header.begin(), header.end()}};
    // A zero ends the records, and so shows that the program lived to write them all.
    for (Words rest = Words(words).subspan(header.size()); !rest.empty();) {
        if (rest[0] == 0) {
            return counts;
        }
        if (rest.size() < 2) {
            break;
        }
        const bool is_left_out = static_cast<std::int32_t>(rest[1]) < 0;
        const std::size_t size = (is_left_out ? 0 - rest[1] : rest[1]) / units_per_word(version);
        const std::size_t stored = is_left_out ? 0 : size;
        if (stored > rest.size() - 2 || !take_record(rest[0], size, rest.subspan(2, stored), counts)) {
            break;
        }
        rest = rest.subspan(2 + stored);
    }
    return std::nullopt;
}

std::string to_bytes(const Gcda& counts) {
    const Word units = units_per_word(counts.header.at(1));
    std::vector<Word> words = counts.header;
    const auto add_record = [&](Word tag, Words body) {
        words.insert(words.end(), {tag, static_cast<Word>(body.size()) * units});
        words.insert(words.end(), body.begin(), body.end());
    };
    const bool is_summary_first = counts.is_summary_first;
    if (counts.summary_tag != 0 && is_summary_first) {
        add_record(counts.summary_tag, counts.summary);
    }
    for (const Gcda::Function& function : counts.functions) {
        add_record(function_tag, function.identity);
        for (const Gcda::Counters& counters : function.counters) {
            const Word length = static_cast<Word>(2 * counters.size) * units;
            words.insert(words.end(), {counters.tag, counters.values.empty() ? 0 - length : length});
            for (const std::uint64_t value : counters.values) {
                words.insert(words.end(), {static_cast<Word>(value), static_cast<Word>(value >> 32)});
            }
        }
    }
    if (counts.summary_tag != 0 && !is_summary_first) {
        add_record(counts.summary_tag, counts.summary);
    }
    // Clang's files end in two zeros, and GCC's in one.
    words.insert(words.end(), is_summary_first ? 1 : 2, 0);
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)};
}

bool belongs_to(const Gcda& counts, std::string_view notes) {
    // After the magic number, both have the compiler's version and a stamp of the compilation.
    const std::vector<Word> words = words_of(notes);
    return words.size() >= 3 && words[1] == counts.header.at(1) && words[2] == counts.header.at(2);
}

bool add_counts(Gcda& total, const Gcda& more) {
    if (total.header != more.header || total.summary.size() != more.summary.size() ||
        !std::ranges::equal(total.functions, more.functions, are_alike)) {
        return false;
    }
    for (std::size_t index = 0; index < total.summary.size(); ++index) {
        total.summary[index] += more.summary[index];
    }
    for (std::size_t index = 0; index < total.functions.size(); ++index) {
        add_function(total.functions[index], more.functions[index]);
    }
    return true;
}

} // namespace usbox
