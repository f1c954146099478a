/* The part of the C and C++ drivers that talks to the harness, as suite/call_driver.hpp says.
 *
 * It shares a translation unit with the program, whose names may be those of any header, and whose flags may
 * ask for C89. So it includes nothing, and reaches the C library under names of its own. */
#pragma once
#pragma GCC system_header

void* usbox_fopen(const char*, const char*) __asm__("fopen");
int usbox_fscanf(void*, const char*, ...) __asm__("fscanf");
int usbox_fprintf(void*, const char*, ...) __asm__("fprintf");
int usbox_snprintf(char*, __SIZE_TYPE__, const char*, ...) __asm__("snprintf");
__SIZE_TYPE__ usbox_fwrite(const void*, __SIZE_TYPE__, __SIZE_TYPE__, void*) __asm__("fwrite");
int usbox_fflush(void*) __asm__("fflush");
int usbox_fileno(void*) __asm__("fileno");
int usbox_fcntl(int, int, ...) __asm__("fcntl");
int usbox_dup2(int, int) __asm__("dup2");
__attribute__((noreturn)) void usbox_exit(int) __asm__("_exit");

/* Just past the harness's limits, so that it is the one to say which was crossed. */
enum { usbox_max_bytes = (16 << 20) + 1, usbox_max_depth = 2001 };

static struct {
    void* reply;
    int number;
    int output; /* The real stdout, until the call begins. */
    int has_begun;
    int depth;
    unsigned long size;
} usbox_state;

/* Before any constructor of the program's. */
__attribute__((constructor(101))) static void usbox_start(void) {
    enum { duplicate = 0, first_spare = 3 };
    void* request = usbox_fopen(".usbox-call", "r");
    void* nowhere = usbox_fopen("/dev/null", "w");
    usbox_state.reply = usbox_fopen(".usbox-reply", "w");
    if (!request || !nowhere || !usbox_state.reply || usbox_fscanf(request, "%d", &usbox_state.number) != 1) {
        usbox_exit(1);
    }
    usbox_state.output = usbox_fcntl(1, duplicate, first_spare);
    usbox_dup2(usbox_fileno(nowhere), 1);
}

static int usbox_call_number(void) {
    return usbox_state.number;
}

static void usbox_begin(void) {
    usbox_fflush(0);
    usbox_dup2(usbox_state.output, 1);
    usbox_state.has_begun = 1;
}

static void usbox_reply(const char* word) {
    usbox_fprintf(usbox_state.reply, "%s\n", word);
}

__attribute__((noreturn)) static void usbox_end(void) {
    usbox_fflush(0);
    usbox_exit(0);
}

static void usbox_put(char kind, const char* text, unsigned long length) {
    if (length > usbox_max_bytes) {
        length = usbox_max_bytes;
    }
    usbox_state.size += length + (unsigned long)usbox_fprintf(usbox_state.reply, "%c%lu:", kind, length);
    usbox_fwrite(text, 1, length, usbox_state.reply);
    if (usbox_state.size >= usbox_max_bytes || usbox_state.depth >= usbox_max_depth) {
        usbox_end();
    }
}

/* Up to a NUL, or `most` bytes. The compiler would make a plain loop a call of strlen, which a program may
 * define. */
static void usbox_put_bounded(char kind, const char* text, unsigned long most) {
    const volatile char* bytes = text;
    unsigned long length = 0;
    while (length < most && bytes[length] != 0) {
        ++length;
    }
    usbox_put(kind, text, length);
}

static void usbox_put_text(char kind, const char* text) {
    usbox_put_bounded(kind, text, usbox_max_bytes);
}

__extension__ typedef __int128 usbox_integer;

static void usbox_put_integer(usbox_integer value) {
    char digits[48];
    char* first = digits + sizeof digits;
    const int sign = value < 0 ? -1 : 1;
    do {
        *--first = (char)('0' + sign * (int)(value % 10));
        value /= 10;
    } while (value != 0);
    if (sign < 0) {
        *--first = '-';
    }
    usbox_put('i', first, (unsigned long)(digits + sizeof digits - first));
}

static void usbox_put_real(double value) {
    char text[32];
    usbox_snprintf(text, sizeof text, "%.17g", value);
    usbox_put_text('f', text);
}

static void usbox_open(char kind, const char* type) {
    usbox_put_text(kind, type);
    ++usbox_state.depth;
}

static void usbox_close(void) {
    --usbox_state.depth;
    usbox_state.size += (unsigned long)usbox_fprintf(usbox_state.reply, "%c", ';');
}
