#pragma once

// The JVM's class files, as chapter 4 of its specification lays them out.

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace usbox {

// Names of classes are dotted, as `java` takes them.
struct ClassFile {
    std::string name;
    std::string source; // The name of the file that it was compiled from, without folders. May be empty.
    bool has_main = false;
    std::set<std::string> uses;
};

// Takes any bytes. Nothing if they are no whole class file.
std::optional<ClassFile> parse_class_file(std::string_view bytes);

} // namespace usbox
