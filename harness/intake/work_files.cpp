#include "harness/intake/work_files.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

constexpr auto aside_words =
    name_list("old", "backup", "backups", "bak", "copy", "draft", "drafts", "test", "tests", "starter",
              "template", "example", "examples", "scratch", "tmp");
constexpr auto test_words = name_list("test", "tests", "tester", "mytest", "mytests", "conftest", "spec");
constexpr auto auxiliary_words =
    name_list("build", "compile", "make", "clean", "setup", "install", "submit", "scratch");
// These bound the time and memory that the words of one file, and of one submission, can take.
constexpr std::size_t most_bytes_to_scan = std::size_t{256} << 10;
constexpr std::size_t most_words = 100'000;

bool is_in_word(char byte) {
    const char lower = ascii_lower(byte);
    return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' || byte == '-' ||
           static_cast<unsigned char>(byte) >= 0x80;
}

bool has_any_word(std::string_view text, std::span<const std::string_view> words) {
    std::string spaced = ascii_lower(text);
    std::ranges::replace_if(spaced, [](char byte) { return byte < 'a' || byte > 'z'; }, ' ');
    return std::ranges::any_of(os::split(spaced, ' '),
                               [&](std::string_view word) { return std::ranges::count(words, word) > 0; });
}

// Whether its last line starts as comments do in most languages.
bool ends_in_comment(std::string_view text) {
    constexpr std::size_t longest_comment = 200;
    text.remove_prefix(text.size() - std::min(text.size(), longest_comment));
    std::string_view line = text.substr(text.rfind('\n') + 1);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return std::ranges::any_of(name_list("//", "/*", "* ", "# "),
                               [&](std::string_view mark) { return line.starts_with(mark); });
}

// Adds each run of letters, digits, _ and -, and the parts that - divides it into.
void add_words(std::string_view text, WordSet& words) {
    while (!text.empty()) {
        const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_in_word));
        text.remove_prefix(std::min(word.size() + 1, text.size()));
        if (word.empty()) {
            continue;
        }
        words.emplace(word);
        for (const std::string_view part : os::split(word, '-')) {
            words.emplace(part);
        }
    }
}

void add_imports(const Pattern& import, std::string_view text, WordSet& words) {
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    for (const std::string_view line : os::split(text, '\n')) {
        if (const auto names = import.capture(line)) {
            add_words(*names, words);
            if (names->starts_with(relative_import)) {
                words.emplace(relative_import);
            }
        }
    }
}

} // namespace

bool WordOrder::operator()(std::string_view left, std::string_view right) const {
    const auto lower = [](char byte) { return ascii_lower(byte); };
    const auto [in_left, in_right] = std::ranges::mismatch(left, right, {}, lower, lower);
    if (in_left != left.end() && in_right != right.end()) {
        return ascii_lower(*in_left) < ascii_lower(*in_right);
    }
    return left.size() != right.size() ? left.size() < right.size() : right < left;
}

const std::string* find_in_any_case(const WordSet& words, std::string_view word) {
    if (const auto exact = words.find(word); exact != words.end()) {
        return &*exact;
    }
    // Of such words, the one in lower case would come first.
    const std::string lower = ascii_lower(word);
    const auto first = words.lower_bound(lower);
    return first != words.end() && ascii_lower(*first) == lower ? &*first : nullptr;
}

const Language* WorkFiles::language_of(std::string_view name) const {
    const std::string_view exact = name.substr(name.size() - extension_of(name).size());
    for (const std::string& extension : {std::string(exact), ascii_lower(exact)}) {
        for (const Language& language : suite_.languages) {
            if (std::ranges::count(language.extensions, extension) > 0 && !language.is_only_named()) {
                return &language;
            }
        }
    }
    return nullptr;
}

const Language* WorkFiles::language_with_header(std::string_view name) const {
    const std::string extension = extension_of(name);
    const auto found = std::ranges::find_if(suite_.languages, [&](const Language& language) {
        return std::ranges::count(language.headers, extension) > 0;
    });
    return found != suite_.languages.end() ? &*found : nullptr;
}

bool WorkFiles::is_header(std::string_view name) const {
    return language_with_header(name) != nullptr;
}

bool WorkFiles::is_importable(std::string_view name) const {
    const Language* language = language_of(name);
    return language != nullptr ? language->follows_imports() : is_header(name);
}

std::string WorkFiles::module_of(std::string_view name) const {
    const Language* language = language_of(name);
    const std::string_view folder = folder_of(name);
    if (language != nullptr && name_of_file(name) == language->index_file && !folder.empty()) {
        return std::string(name_of_file(folder.substr(0, folder.size() - 1)));
    }
    return std::string(stem_of(name_of_file(name)));
}

const os::Contents& WorkFiles::contents(const WorkFile& file) const {
    auto known = contents_.find(file.source.native());
    if (known == contents_.end()) {
        known = contents_.emplace(file.source.native(), access_.contents(file.source)).first;
    }
    return known->second;
}

bool WorkFiles::is_blank(const WorkFile& file) const {
    return !file.source.empty() && trim(contents(file).bytes()).empty();
}

bool WorkFiles::are_equal(const WorkFile& left, const WorkFile& right) const {
    return !left.source.empty() && !right.source.empty() && contents(left).bytes() == contents(right).bytes();
}

bool WorkFiles::mentions(const WorkFile& file, std::string_view text) const {
    return contents(file).bytes().substr(0, most_bytes_to_scan).find(text) != std::string_view::npos;
}

bool WorkFiles::mentions_name(const WorkFile& file, std::string_view name) const {
    const os::Contents& whole = contents(file);
    const std::string_view text = whole.bytes().substr(0, most_bytes_to_scan);
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        const bool starts_word = at == 0 || !is_in_word(name.front()) || !is_in_word(text[at - 1]);
        const bool ends_word = end == text.size() || !is_in_word(text[end]);
        if (starts_word && ends_word && !ends_in_comment(text.substr(0, at))) {
            return true;
        }
    }
    return false;
}

bool WorkFiles::may_start(std::string_view name, const WorkFile& file) const {
    const Language* language = language_of(name);
    if (language == nullptr || file.source.empty()) {
        return false;
    }
    const bool is_script = language->run && language->run->uses(Slot::main);
    return has_entry(name, file) || (is_script && !is_blank(file));
}

bool WorkFiles::has_entry(std::string_view name, const WorkFile& file) const {
    const Language* language = language_of(name);
    return language != nullptr && language->entry && language->entry->found_in(contents(file).bytes());
}

const WordSet& WorkFiles::imports(std::string_view name, const WorkFile& file) const {
    const auto [known, is_new] = imports_.try_emplace(file.source.native());
    const Language* language = is_header(name) ? language_with_header(name) : language_of(name);
    if (is_new && language != nullptr && word_count_ < most_words) {
        const os::Contents& whole = contents(file);
        const std::string text = repaired(Repair::encoding, whole.bytes().substr(0, most_bytes_to_scan));
        if (language->imports) {
            add_imports(*language->imports, text, known->second);
        } else {
            add_words(text, known->second);
        }
        word_count_ += known->second.size();
    }
    return known->second;
}

WordSet WorkFiles::imports(const NamedFiles& files) const {
    WordSet all;
    if (files.size() > most_files_to_follow) {
        return all;
    }
    for (const auto& [name, file] : files) {
        // A source may include the header of its own name.
        const Language* language = language_of(name);
        const bool includes_headers = language != nullptr && !language->headers.empty();
        const std::string own = includes_headers ? "" : module_of(name);
        for (const std::string& word : imports(name, *file)) {
            if (word != own) {
                all.insert(word);
            }
        }
    }
    return all;
}

bool is_set_aside(std::string_view path) {
    return has_any_word(folder_of(path), aside_words);
}

bool is_test(std::string_view path) {
    const std::string_view stem = stem_of(name_of_file(path));
    return has_any_word(stem, test_words) || stem.ends_with("Test") || stem.ends_with("Tests") ||
           stem.ends_with("Tester");
}

bool is_auxiliary(std::string_view path) {
    return is_test(path) || has_any_word(stem_of(name_of_file(path)), auxiliary_words);
}

bool is_document(std::string_view path) {
    return std::ranges::count(name_list(".md", ".pdf", ".doc", ".docx", ".odt", ".rtf"), extension_of(path)) >
           0;
}

std::string bare_name(std::string_view path) {
    std::string name(name_of_file(path));
    while (auto shorter = without_suffix(name)) {
        name = std::move(*shorter);
    }
    return name;
}

} // namespace usbox
