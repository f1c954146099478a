// Puts the library into usbox-box. The build names its file.

extern const char usbox_template_begin[];

__asm__(".pushsection .rodata\n"
        ".global usbox_template_begin, usbox_template_end\n"
        "usbox_template_begin:\n"
        ".incbin \"" USBOX_TEMPLATE_LIBRARY "\"\n"
        "usbox_template_end:\n"
        ".popsection\n");
