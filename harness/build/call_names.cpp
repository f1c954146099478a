#include "harness/build/call_names.hpp"

#include "harness/build/c_tokens.hpp"

#include <algorithm>
#include <vector>

namespace usbox {
namespace {

using Tokens = std::vector<std::string_view>;

bool is_among(std::string_view token, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, token) != choices.end();
}

// A keyword is ruled out only if it can stand where a declared or called name does.
bool is_identifier(std::string_view token) {
    return is_name_token(token) && !token.starts_with("__") &&
           !is_among(token, {"_Static_assert", "alignas", "asm",      "auto",          "catch",    "char",
                             "class",          "const",   "decltype", "delete",        "do",       "double",
                             "else",           "enum",    "float",    "for",           "if",       "int",
                             "long",           "new",     "noexcept", "operator",      "requires", "return",
                             "short",          "signed",  "sizeof",   "static_assert", "std",      "struct",
                             "switch",         "throw",   "try",      "typeid",        "typeof",   "union",
                             "unsigned",       "void",    "while"});
}

// Empty past either end.
std::string_view token_at(const Tokens& tokens, std::size_t place) {
    return place < tokens.size() ? tokens[place] : std::string_view();
}

bool is_unqualified(const Tokens& tokens, std::size_t place) {
    return is_identifier(tokens[place]) && !is_among(token_at(tokens, place - 1), {".", "->", "::"});
}

// Of the functions that `code` calls by their bare names. Each is a view of `code`.
Tokens invoked_in(std::string_view code) {
    const Tokens tokens = c_tokens(code);
    Tokens names;
    for (std::size_t place = 0; place < tokens.size(); ++place) {
        // As in `Stack items(3)`.
        const std::string_view before = token_at(tokens, place - 1);
        const bool is_declared =
            before == ">" || (is_name_token(before) && !is_among(before, {"return", "else", "do"}));
        if (is_unqualified(tokens, place) && token_at(tokens, place + 1) == "(" && !is_declared) {
            names.push_back(tokens[place]);
        }
    }
    return names;
}

// Walks through one source's declarations, and steps over whatever is in their brackets.
class DeclarationReader {
public:
    DeclarationReader(std::string_view source, ProgramNames& names) : names_(names) {
        for (const std::string_view token : c_tokens(source)) {
            if (token.starts_with('#')) {
                read_directive(c_tokens(token.substr(1)));
            } else {
                tokens_.push_back(token);
            }
        }
    }

    void read() {
        for (std::size_t place = 0; place < tokens_.size(); ++place) {
            const std::string_view token = tokens_[place];
            if (token == "{" && opens_a_scope(place)) {
                scopes_.push_back(is_namespace_);
                is_namespace_ = false;
            } else if (is_among(token, {"{", "(", "["})) {
                place = skip_brackets(place);
            } else if (token == "}") {
                close_scope();
            } else {
                read_word(place);
            }
        }
    }

private:
    void read_directive(const Tokens& words) {
        if (token_at(words, 0) == "define" && is_identifier(token_at(words, 1))) {
            names_.global.emplace(words[1]);
            names_.macros.emplace(words[1]);
        }
    }

    // A namespace, or `extern "C"`.
    [[nodiscard]] bool opens_a_scope(std::size_t place) const {
        return is_namespace_ || token_at(tokens_, place - 2) == "extern";
    }

    void close_scope() {
        if (scopes_.empty()) {
            names_.is_complete = false;
        } else {
            scopes_.pop_back();
        }
    }

    // The place of the bracket that closes the one at `open`.
    [[nodiscard]] std::size_t closing_of(std::size_t open) const {
        int depth = 0;
        for (std::size_t place = open; place < tokens_.size(); ++place) {
            if (is_among(tokens_[place], {"{", "(", "["})) {
                ++depth;
            } else if (is_among(tokens_[place], {"}", ")", "]"})) {
                --depth;
            }
            if (depth == 0) {
                return place;
            }
        }
        return tokens_.size();
    }

    std::size_t skip_brackets(std::size_t open) {
        const std::size_t close = closing_of(open);
        if (close == tokens_.size()) {
            names_.is_complete = false;
            return close;
        }
        bool is_friend = false;
        for (std::size_t place = open; place < close; ++place) {
            is_friend = tokens_[place] == "friend" || (is_friend && !is_among(tokens_[place], {"(", ";"}));
            if (is_friend && tokens_[place + 1] == "(") {
                names_.nested.emplace(tokens_[place]);
            }
        }
        // As in `int (*compare)(int, int)`.
        if (tokens_[open] == "(" && token_at(tokens_, close + 1) == "(" &&
            is_identifier(tokens_[close - 1])) {
            names_.global.emplace(tokens_[close - 1]);
        }
        if (tokens_[open] == "{") {
            is_in_initialiser_ = false;
        }
        return close;
    }

    void read_word(std::size_t place) {
        const std::string_view token = tokens_[place];
        if (is_among(token, {";", ",", ">"})) {
            is_in_initialiser_ = false;
            is_namespace_ = false;
        } else if (token == "=") {
            is_in_initialiser_ = true;
        } else if (token == "namespace") {
            is_namespace_ = true;
        } else if (is_unqualified(tokens_, place) && !is_in_initialiser_) {
            read_name(place);
        }
    }

    void read_name(std::size_t place) {
        const std::string_view name = tokens_[place];
        const std::string_view next = token_at(tokens_, place + 1);
        if (names_.macros.contains(name) && is_among(next, {"(", ";"})) {
            names_.is_complete = false;
        }
        // As in `Stack::Stack() : size(0) {}`.
        const bool initialises_member = next == "(" && is_among(token_at(tokens_, place - 1), {":", ","});
        if (initialises_member || !is_among(next, {"(", "=", ";", "[", "{", ",", ":"})) {
            return;
        }
        if (std::ranges::count(scopes_, true) > 0) {
            names_.nested.emplace(name);
        } else if (next != "(") {
            names_.global.emplace(name);
        } else if (is_among(token_at(tokens_, closing_of(place + 1) + 1), {";", ","})) {
            names_.prototypes.emplace(name);
        } else {
            names_.global.emplace(name);
            names_.functions.emplace(name);
        }
    }

    ProgramNames& names_;
    Tokens tokens_;
    std::vector<bool> scopes_; // Whether each open one is a namespace.
    bool is_namespace_ = false;
    bool is_in_initialiser_ = false;
};

} // namespace

void ProgramNames::add_source(std::string_view source) {
    DeclarationReader(source, *this).read();
}

std::optional<std::string> undefined_function(const Call& call, const ProgramNames& program,
                                              const ProgramNames& reference) {
    if (!program.is_complete || call.is_probe) {
        return std::nullopt;
    }
    const auto is_defined = [&](std::string_view name) {
        return program.global.contains(name) || program.nested.contains(name);
    };
    const std::string code = call.expression + "\n;" + call.setup;
    const Tokens invoked = invoked_in(code);
    for (const std::string_view name : invoked) {
        if (reference.functions.contains(name) && !is_defined(name)) {
            return std::string(name);
        }
    }
    const auto is_the_programs = [&](std::string_view token) {
        return is_defined(token) || program.prototypes.contains(token);
    };
    if (invoked.empty() || !reference.global.empty() ||
        std::ranges::any_of(c_tokens(code), is_the_programs)) {
        return std::nullopt;
    }
    return std::string(invoked.front());
}

std::string with_global_calls(std::string_view code, const NameSet& functions) {
    std::string text;
    std::size_t copied = 0;
    for (const std::string_view name : invoked_in(code)) {
        if (functions.contains(name)) {
            const auto place = static_cast<std::size_t>(name.data() - code.data());
            text.append(code.substr(copied, place - copied)).append(" ::");
            copied = place;
        }
    }
    return text.append(code.substr(copied));
}

} // namespace usbox
