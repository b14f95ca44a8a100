"""The warehouse's decimals as a person writes them."""

from decimal import Decimal


def plain(value: Decimal) -> Decimal:
    """Without the trailing zeros of the warehouse's fixed scale."""
    text = f"{value:f}"
    return Decimal(text.rstrip("0").rstrip(".") if "." in text else text)


def format_amount(value: Decimal, unit: str, decimals: int) -> str:
    places = max(decimals, -int(plain(value).as_tuple().exponent), 0)
    if unit == "ratio":
        return f"{value.scaleb(2):,.{max(places - 2, 0)}f}%"
    return f"{value:,.{places}f}" + f" {unit}" * (unit != "other")
