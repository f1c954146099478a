// Makes one call of a C++ program's. The generated source includes usbox_reply.h, this, and then the program.
//
// It knows the standard containers by their members, so that it need not include them: that would be slow,
// and would bring names that a program with `using namespace std` may have taken for its own.
#pragma once
#pragma GCC system_header

#include <exception>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include <cxxabi.h>

static void usbox_flush_streams();
static void usbox_make_call();

namespace usbox_call {

inline const char* name_of(const std::type_info& type) {
    const char* name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    return name != nullptr ? name : type.name();
}

// The objects that pointers have led to, and that are still being encoded.
struct Visit {
    const void* place;
    const std::type_info* type;
    int depth;
    const Visit* outer;
};
inline const Visit* innermost = nullptr;

template <typename Value>
void add(const Value& value);

template <typename... Items>
void add_sequence(const char* type, const Items&... items) {
    usbox_open('L', type);
    (add(items), ...);
    usbox_close();
}

// Ends with "enumerator = Color::red]", or with a cast if that value has no name.
template <auto enumerator>
const char* signature_with() {
    return __PRETTY_FUNCTION__;
}

// By its name, since the program may list its enumerators in another order than the reference does.
template <typename Enum, int... numbers>
void add_enumerator(Enum value, std::integer_sequence<int, numbers...> /*unused*/) {
    const char* signature = nullptr;
    ((signature = static_cast<usbox_integer>(value) == numbers ? signature_with<static_cast<Enum>(numbers)>()
                                                               : signature),
     ...);
    const char* name = signature != nullptr ? __builtin_strchr(signature, '=') + 2 : "(";
    if (*name == '(') {
        usbox_put_integer(static_cast<usbox_integer>(value));
    } else {
        usbox_put('w', name, static_cast<unsigned long>(__builtin_strrchr(name, ']') - name));
    }
}

template <typename Target>
void add_target(const Target& target) {
    for (const Visit* visit = innermost; visit != nullptr; visit = visit->outer) {
        if (visit->place == __builtin_addressof(target) && *visit->type == typeid(Target)) {
            char levels[16];
            usbox_snprintf(levels, sizeof levels, "%d", usbox_state.depth - visit->depth);
            usbox_put_text('r', levels);
            return;
        }
    }
    const Visit visit{__builtin_addressof(target), &typeid(Target), usbox_state.depth, innermost};
    innermost = &visit;
    add(target);
    innermost = visit.outer;
}

template <typename Target>
void add_pointer(Target* pointer) {
    if (pointer == nullptr) {
        usbox_put_text('w', "nullptr");
    } else if constexpr (std::is_same_v<std::remove_cv_t<Target>, char>) {
        usbox_put_text('s', pointer);
    } else if constexpr (std::is_class_v<Target> && requires { sizeof(Target); }) {
        add_target(*pointer);
    } else {
        // A pointer to a number may well be to the first of many.
        usbox_put_text('x', "pointer");
    }
}

template <typename Range>
void add_range(const Range& range) {
    constexpr bool is_map = requires { typename Range::mapped_type; };
    if constexpr (is_map) {
        usbox_open('M', "map");
    } else if constexpr (requires { typename Range::key_type; }) {
        usbox_open('S', "set");
    } else {
        usbox_open('L', "list");
    }
    for (const auto& item : range) {
        if constexpr (is_map) {
            add(item.first);
            add(item.second);
        } else {
            add(item);
        }
    }
    usbox_close();
}

#define USBOX_FIELDS(blanks, ...)                                                                            \
    if constexpr (requires { Struct blanks; }) {                                                             \
        const auto& [__VA_ARGS__] = value;                                                                   \
        add_sequence(name_of(typeid(Struct)), __VA_ARGS__);                                                  \
    } else
#define USBOX_BLANKS(...) {__VA_ARGS__}

// clang-format off
// It has as many fields as it takes initialisers.
template <typename Struct>
void add_struct(const Struct& value) {
    if constexpr (requires { Struct{{}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        usbox_put_text('x', name_of(typeid(Struct)));
    } else
        USBOX_FIELDS(USBOX_BLANKS({}, {}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g, h)
        USBOX_FIELDS(USBOX_BLANKS({}, {}, {}, {}, {}, {}, {}), a, b, c, d, e, f, g)
        USBOX_FIELDS(USBOX_BLANKS({}, {}, {}, {}, {}, {}), a, b, c, d, e, f)
        USBOX_FIELDS(USBOX_BLANKS({}, {}, {}, {}, {}), a, b, c, d, e)
        USBOX_FIELDS(USBOX_BLANKS({}, {}, {}, {}), a, b, c, d)
        USBOX_FIELDS(USBOX_BLANKS({}, {}, {}), a, b, c)
        USBOX_FIELDS(USBOX_BLANKS({}, {}), a, b)
        USBOX_FIELDS(USBOX_BLANKS({}), a)
        usbox_put_text('x', name_of(typeid(Struct)));
}
// clang-format on

template <typename Tuple, std::size_t... places>
void add_tuple(const Tuple& tuple, std::index_sequence<places...> /*unused*/) {
    using std::get;
    add_sequence("tuple", get<places>(tuple)...);
}

struct Void {};

template <typename Value>
void add_compound(const Value& value) {
    if constexpr (requires {
                      typename Value::traits_type;
                      static_cast<const char*>(value.data());
                  }) {
        usbox_put('s', value.data(), value.size());
    } else if constexpr (std::is_array_v<Value> || requires { value.begin() != value.end(); }) {
        add_range(value);
    } else if constexpr (requires { std::tuple_size<Value>::value; }) {
        add_tuple(value, std::make_index_sequence<std::tuple_size<Value>::value>());
    } else if constexpr (requires {
                             value.has_value();
                             *value;
                         }) {
        value.has_value() ? add(*value) : usbox_put_text('w', "nullopt");
    } else if constexpr (requires {
                             typename Value::element_type;
                             value.get();
                         }) {
        add_pointer(value.get());
    } else if constexpr (requires {
                             value.flip();
                             static_cast<bool>(value);
                         }) {
        add(static_cast<bool>(value)); // An item of a vector<bool>.
    } else if constexpr (std::is_aggregate_v<Value> && std::is_class_v<Value> && !std::is_empty_v<Value>) {
        add_struct(value);
    } else if (const char* name = name_of(typeid(Value)); __builtin_strcmp(name, "std::nullopt_t") == 0) {
        usbox_put_text('w', "nullopt");
    } else {
        usbox_put_text('x', name);
    }
}

// Goes by types and stored contents, so no operator== of the program's has a say.
template <typename Value>
void add(const Value& value) {
    if constexpr (std::is_same_v<Value, Void>) {
        usbox_put_text('w', "void");
    } else if constexpr (std::is_same_v<Value, bool>) {
        usbox_put_text('w', value ? "true" : "false");
    } else if constexpr (std::is_same_v<Value, char>) {
        usbox_put('c', &value, 1);
    } else if constexpr (std::is_integral_v<Value>) {
        usbox_put_integer(static_cast<usbox_integer>(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
        usbox_put_real(static_cast<double>(value));
    } else if constexpr (std::is_enum_v<Value>) {
        add_enumerator(value, std::make_integer_sequence<int, 64>());
    } else if constexpr (std::is_null_pointer_v<Value>) {
        usbox_put_text('w', "nullptr");
    } else if constexpr (std::is_pointer_v<Value>) {
        add_pointer(value);
    } else if constexpr (std::is_array_v<Value> && std::is_same_v<std::remove_extent_t<Value>, char>) {
        usbox_put_bounded('s', value, sizeof value);
    } else {
        add_compound(value);
    }
}

// `(call, Void())` is the call's value, unless that is void, which no overloaded comma can take.
template <typename Value>
const Value& operator,(const Value& value, Void /*unused*/) {
    return value;
}

inline void begin() {
    usbox_flush_streams();
    usbox_begin();
}

template <typename Value>
[[noreturn]] void returned(const Value& value) {
    usbox_flush_streams();
    usbox_reply("returned");
    add(value);
    usbox_end();
}

// For the exception that is being handled.
[[noreturn]] inline void raised(const char* message) {
    usbox_flush_streams();
    usbox_reply(usbox_state.has_begun != 0 ? "raised" : "unready");
    usbox_open('L', "list");
    usbox_put_text('s', message);
    for (const std::type_info* type = abi::__cxa_current_exception_type(); type != nullptr;) {
        usbox_put_text('s', name_of(*type));
        const auto* derived = dynamic_cast<const abi::__si_class_type_info*>(type);
        type = derived != nullptr ? derived->__base_type : nullptr;
    }
    usbox_close();
    usbox_end();
}

} // namespace usbox_call

#define USBOX_CALL(call)                                                                                     \
    usbox_call::begin();                                                                                     \
    usbox_call::returned((call, usbox_call::Void()))

extern "C" int __wrap_main() {
    try {
        usbox_make_call();
    } catch (const std::exception& error) {
        usbox_call::raised(error.what());
    } catch (const char* message) {
        usbox_call::raised(message);
    } catch (...) {
        usbox_call::raised("");
    }
    return 1;
}
