/* Makes one call of a C program's. The generated source includes usbox_reply.h, this, and then the program.
 */
#pragma once
#pragma GCC system_header

/* clang-format off */
/* Each has a type's name, the type, and how to encode it. The program may redefine `int`, so the macros that
 * are expanded after it use only these names. */
#define USBOX_SCALARS(each) \
    each(usbox_bool, _Bool, integer) each(usbox_char, char, integer) each(usbox_schar, signed char, integer) \
    each(usbox_uchar, unsigned char, integer) each(usbox_short, short, integer) \
    each(usbox_ushort, unsigned short, integer) each(usbox_int, int, integer) \
    each(usbox_uint, unsigned, integer) each(usbox_long, long, integer) \
    each(usbox_ulong, unsigned long, integer) each(usbox_llong, long long, integer) \
    each(usbox_ullong, unsigned long long, integer) each(usbox_float, float, real) \
    each(usbox_double, double, real) each(usbox_ldouble, long double, real) \
    each(usbox_string, char*, string) each(usbox_cstring, const char*, string)
/* clang-format on */

static void usbox_put_string(const char* text) {
    usbox_put_text(text ? 's' : 'w', text ? text : "NULL");
}

/* Encodes the item at `place`, and returns its size. */
typedef unsigned long usbox_encoder(const void* place);

#define USBOX_DEFINE(name, type, how)                                                                        \
    __extension__ typedef type name;                                                                         \
    static unsigned long name##_encoder(const void* place) {                                                 \
        usbox_put_##how(*(const name*)place);                                                                \
        return sizeof(name);                                                                                 \
    }
USBOX_SCALARS(USBOX_DEFINE)

struct usbox_void;

static unsigned long usbox_void_encoder(const void* place) {
    (void)place;
    usbox_put_text('w', "void");
    return 0;
}

static unsigned long usbox_pointer_encoder(const void* place) {
    const int is_null = *(void* const*)place == 0;
    usbox_put_text(is_null ? 'w' : 'x', is_null ? "NULL" : "pointer");
    return sizeof(void*);
}

static unsigned long usbox_struct_encoder(const void* place) {
    (void)place;
    usbox_put_text('x', "struct");
    return 0;
}

static void usbox_put_array(const char* first, unsigned long size, usbox_encoder* encode) {
    unsigned long offset = 0;
    if (encode == usbox_char_encoder) {
        usbox_put_bounded('s', first, size);
        return;
    }
    usbox_open('L', "list");
    while (offset < size) {
        offset += encode(first + offset);
    }
    usbox_close();
}

/* An array has decayed, so `place` holds a pointer to it. `encode_item` is null for anything else. */
static void usbox_returned(const void* place, usbox_encoder* encode, usbox_encoder* encode_item,
                           unsigned long size) {
    usbox_reply("returned");
    if (encode_item) {
        usbox_put_array(*(const char* const*)place, size, encode_item);
    } else {
        encode(place);
    }
    usbox_end();
}

#define USBOX_FOR_VALUE(name, type, how)                                                                     \
    name:                                                                                                    \
    name##_encoder,
#define USBOX_FOR_ITEM(name, type, how) name* : name##_encoder, const name* : name##_encoder,
#define USBOX_SAME_TYPE(left, right) __builtin_types_compatible_p(__typeof__(left), __typeof__(right))
#define USBOX_IS_POINTER(value) (__builtin_classify_type(value) == __builtin_classify_type((void*)0))
#define USBOX_OR_VOID(call)                                                                                  \
    __builtin_choose_expr(USBOX_SAME_TYPE(call, void), ((void)call, (struct usbox_void*)0), call)

#define USBOX_CALL(call)                                                                                     \
    __extension__({                                                                                          \
        __auto_type usbox_value = (usbox_begin(), USBOX_OR_VOID(call));                                      \
        usbox_returned(                                                                                      \
            &usbox_value,                                                                                    \
            _Generic(usbox_value,                                                                            \
                USBOX_SCALARS(USBOX_FOR_VALUE) struct usbox_void *: usbox_void_encoder,                      \
                default: USBOX_IS_POINTER(usbox_value) ? usbox_pointer_encoder : usbox_struct_encoder),      \
            USBOX_SAME_TYPE(USBOX_OR_VOID(call), usbox_value)                                                \
                ? (usbox_encoder*)0                                                                          \
                : _Generic(usbox_value, USBOX_SCALARS(USBOX_FOR_ITEM) default: (usbox_encoder*)0),           \
            sizeof(USBOX_OR_VOID(call)));                                                                    \
    })

static void usbox_make_call(void);

int __wrap_main(void) {
    usbox_make_call();
    return 1;
}
