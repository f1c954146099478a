#pragma once

long measure(const char* word);
