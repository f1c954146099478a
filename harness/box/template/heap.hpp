#pragma once

namespace usbox::warm {

// A fork copies each page that it writes to, and the free blocks of a heap lie in many pages. This uses up
// those of Python's heap and of the C library's, so that a fork's objects lie side by side.
void plug_holes_in_heaps();

} // namespace usbox::warm
