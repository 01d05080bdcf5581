#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>

namespace bromide::test {

/// Makes the program report a skip (exit status 77) unless a test fails. The caller then returns.
void skip(const std::string& why);

}  // namespace bromide::test
