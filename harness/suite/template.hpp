#pragma once

#include "harness/model/names.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace usbox {

// A ${name} whose value is known only for one case, build or run, or that no shell may parse.
enum class Slot : std::uint8_t {
    suite_dir,
    case_file,
    stem,
    sources,
    main,
    main_class,
    heap_mib,
    stack_kib,
    tmp
};
constexpr auto names_of(Slot /*tag*/) {
    return name_list("suite_dir", "case", "stem", "sources", "main", "main_class", "heap_mib", "stack_kib",
                     "tmp");
}
// Those that every command, argument and variable of a run can use.
inline constexpr std::array run_slots{Slot::heap_mib, Slot::stack_kib, Slot::tmp};

// Only `sources` has several values.
using Bindings = std::map<Slot, std::vector<std::string>>;

// Text with slots in it. A value that fills a slot is never looked into again.
class Template {
public:
    using Piece = std::variant<std::string, Slot>;

    Template() = default;
    explicit Template(std::string_view text) { append(text); }
    explicit Template(Slot slot) { append(slot); }

    void append(std::string_view text);
    void append(Slot slot) { pieces_.emplace_back(slot); }

    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    [[nodiscard]] bool uses(Slot slot) const;
    [[nodiscard]] bool is_fixed() const;
    // A slot without a binding is left empty.
    [[nodiscard]] std::string fill(const Bindings& bindings = {}) const;

private:
    std::vector<Piece> pieces_;
};

// Fills each word. One that is just ${sources} becomes a word for each source.
std::vector<std::string> fill_words(std::span<const Template> words, const Bindings& bindings);

} // namespace usbox
