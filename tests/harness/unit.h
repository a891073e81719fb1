/* cmocka, after the headers that older releases of it need. */
#ifndef SPVKIT_TESTS_HARNESS_UNIT_H
#define SPVKIT_TESTS_HARNESS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* The library has a function called fail. Tests use fail_msg. */
#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#pragma pop_macro("fail")
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#if defined(__GNUC__)
#define TEST(name) static void name(__attribute__((unused)) void **state)
#else
#define TEST(name) static void name(void **state)
#endif

#endif
