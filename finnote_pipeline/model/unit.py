"""What a number measures."""

from typing import Literal, NamedTuple

Kind = Literal["money", "ratio", "shares", "per_share", "other"]
_PER_SHARE = "/share"


class Unit(NamedTuple):
    kind: Kind
    currency: str | None = None  # ISO 4217; None for money whose currency is not known

    @classmethod
    def from_code(cls, code: str) -> "Unit":
        if code in ("ratio", "shares", "other"):
            return cls("ratio" if code == "ratio" else "shares" if code == "shares" else "other")
        currency = code.removesuffix(_PER_SHARE)
        return cls("money" if currency == code else "per_share", None if currency == "other" else currency)

    @property
    def code(self) -> str:
        """As the warehouse has it: CNY, CNY/share, ratio, shares or other."""
        if self.kind == "money":
            return self.currency or "other"
        return f"{self.currency or 'other'}{_PER_SHARE}" if self.kind == "per_share" else self.kind

    @property
    def is_money(self) -> bool:
        return self.kind == "money" and self.currency is not None
