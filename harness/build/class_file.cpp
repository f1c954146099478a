#include "harness/build/class_file.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace usbox {
namespace {

constexpr std::size_t is_public = 0x1;
constexpr std::size_t is_private = 0x2;
constexpr std::size_t is_static = 0x8;
// From Java 25, main need not be public or static, nor take arguments.
constexpr std::size_t version_with_any_main = 69;

// Throws std::out_of_range where the bytes end early, or refer to a constant that is not there.
class ClassParser {
public:
    explicit ClassParser(std::string_view bytes) : rest_(bytes) {}

    ClassFile parse() && {
        take(6); // The magic number and the minor version.
        version_ = number(2);
        read_constants();
        take(2); // The access flags.
        file_.name = class_name(number(2));
        take(2);             // The superclass.
        take(2 * number(2)); // The interfaces.
        read_members();      // The fields.
        read_members();      // The methods.
        read_attributes();
        for (const auto& [index, name] : classes_) {
            file_.uses.insert(class_name(index));
        }
        return std::move(file_);
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_ = rest_.substr(size);
        return taken;
    }

    static std::size_t big_endian(std::string_view bytes) {
        std::size_t value = 0;
        for (const char byte : bytes) {
            value = value * 256 + static_cast<unsigned char>(byte);
        }
        return value;
    }

    std::size_t number(std::size_t size) { return big_endian(take(size)); }

    void read_constants() {
        constexpr std::size_t text_tag = 1;
        constexpr std::size_t class_tag = 7;
        static const std::map<std::size_t, std::size_t> sizes_by_tag{
            {3, 4},  {4, 4},  {5, 8},  {6, 8},  {8, 2},  {9, 4},  {10, 4}, {11, 4},
            {12, 4}, {15, 3}, {16, 2}, {17, 4}, {18, 4}, {19, 2}, {20, 2}};
        const std::size_t count = number(2);
        for (std::size_t index = 1; index < count; ++index) {
            const std::size_t tag = number(1);
            if (tag == text_tag) {
                texts_[index] = take(number(2));
            } else if (tag == class_tag) {
                classes_[index] = number(2);
            } else if (take(sizes_by_tag.at(tag)).size() == 8) {
                ++index; // A long or a double takes two places.
            }
        }
    }

    [[nodiscard]] std::string class_name(std::size_t index) const {
        // No file system holds a class with a longer name.
        constexpr std::size_t longest = 1024;
        std::string name(texts_.at(classes_.at(index)).substr(0, longest));
        std::ranges::replace(name, '/', '.');
        return name;
    }

    [[nodiscard]] bool can_launch(std::size_t flags, std::string_view type) const {
        const bool takes_arguments = type == "([Ljava/lang/String;)V";
        if (version_ >= version_with_any_main) {
            return (flags & is_private) == 0 && (takes_arguments || type == "()V");
        }
        return (flags & is_public) != 0 && (flags & is_static) != 0 && takes_arguments;
    }

    void read_members() {
        for (std::size_t left = number(2); left > 0; --left) {
            const std::size_t flags = number(2);
            const std::string_view name = texts_.at(number(2));
            const std::string_view type = texts_.at(number(2));
            if (name == "main" && can_launch(flags, type)) {
                file_.has_main = true;
            }
            read_attributes();
        }
    }

    void read_attributes() {
        for (std::size_t left = number(2); left > 0; --left) {
            const std::string_view name = texts_.at(number(2));
            const std::string_view value = take(number(4));
            if (name == "SourceFile") {
                file_.source = texts_.at(big_endian(value));
            }
        }
    }

    std::string_view rest_;
    std::size_t version_ = 0;
    std::map<std::size_t, std::string_view> texts_;
    std::map<std::size_t, std::size_t> classes_; // The places of their names among the constants.
    ClassFile file_;
};

} // namespace

std::optional<ClassFile> parse_class_file(std::string_view bytes) {
    if (!bytes.starts_with("\xca\xfe\xba\xbe")) {
        return std::nullopt;
    }
    try {
        return ClassParser(bytes).parse();
    } catch (const std::out_of_range&) {
        return std::nullopt;
    }
}

} // namespace usbox
