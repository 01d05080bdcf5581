#pragma once

#include "system/shared_library.h"

/// Declares a member that points to the function `name` of a SharedLibrary, with the type that the library's
/// header gives it. A struct of these is the table of an optional format's functions.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared.
#define BROMIDE_FUNCTION_OF(library, name) decltype(&::name) name = (library)[#name]
