"""The C library, as python/generate_native.py binds it."""

from typing import Any

ffi: Any
lib: Any
