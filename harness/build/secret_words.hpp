#pragma once

// A compiler's message may hold any part of a source: a name, the text of an #error, or whatever a macro
// turns into a string. So a word of a secret file is shown only if the student knows it anyway: it is in a
// file that is not secret, or it is one of the words that compilers use.

#include "harness/build/build_files.hpp"

#include <unordered_set>

namespace usbox {

// It refers to the files' texts.
class SecretWords {
public:
    explicit SecretWords(std::span<const BuildFile> files);

    // Makes a name known, such as that of a function which the student has yet to write.
    void reveal(std::string_view name);
    // The message with "..." for each secret word.
    [[nodiscard]] std::string masked(std::string_view message) const;

private:
    std::unordered_set<std::string_view> words_;
};

} // namespace usbox
