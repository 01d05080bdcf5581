#pragma once

#include "scenes.h"

// The first check that fails ends the program.

#define CHECK(condition) check((condition) ? 1 : 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == BROMIDE_OK)

/// The call must fail with that status, and its message must have that text in it.
#define REFUSED(call, status, text) CHECK((call) == (status) && strstr(bromide_last_error(), text) != NULL)

void check(int holds, const char* text, const char* file, int line);

// Each gives the program's exit status.
int passed(void);
int skipped(const char* why);

void test_arguments(void);
void test_grading(void);
void test_pixels(void);
void test_primitives(void);
