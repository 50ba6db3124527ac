"""Gives a program that asks for the user's own locale, or for an English one, the numbers and money of the US."""

from __future__ import annotations

import locale

US = {
    "currency_symbol": "$",
    "int_curr_symbol": "USD ",
    "thousands_sep": ",",
    "mon_thousands_sep": ",",
    "mon_decimal_point": ".",
    "grouping": [3, 0],
    "mon_grouping": [3, 0],
    "negative_sign": "-",
    "frac_digits": 2,
    "int_frac_digits": 2,
    "p_cs_precedes": 1,
    "n_cs_precedes": 1,
    "p_sep_by_space": 0,
    "n_sep_by_space": 0,
    "p_sign_posn": 1,
    "n_sign_posn": 1,
}
# As Windows, macOS and Linux name it.
NAMES_OF_US = ("", "en", "us", "usa", "american", "english", "en_us", "english_united states", "english_us")

_real_setlocale = vars(locale)["_setlocale"]


def _setlocale(category: int, name: str | None = None) -> object:
    if name is None:
        return _real_setlocale(category)
    is_us = name.lower().replace("-", "_").partition(".")[0] in NAMES_OF_US
    if category in (locale.LC_ALL, locale.LC_NUMERIC, locale.LC_MONETARY):
        vars(locale)["_override_localeconv"] = US if is_us else {}
    return "en_US.UTF-8" if is_us else _real_setlocale(category, name)


def put_in() -> None:
    vars(locale)["_setlocale"] = _setlocale
