"""Draw a small annual report of a made-up company, with one total that is wrong on purpose."""

from decimal import Decimal
from pathlib import Path

import pymupdf

Row = list[str | Decimal]

_LEFT, _RIGHT, _TOP = 60, 535, 80
_ROW_HEIGHT = 20
_SIZE = 10
_FLOWS = {
    "合并利润表": {
        "一、营业收入": (243_806_400, 211_530_900),
        "减：营业成本": (186_204_150, 164_882_300),
        "管理费用": (24_310_700, 22_105_450),
        "二、营业利润": (33_291_550, 24_543_150),
        "三、利润总额": (33_291_550, 24_543_150),
        "减：所得税费用": (4_993_730, 3_681_470),
        "四、净利润": (28_297_820, 20_861_680),
    },
    "合并现金流量表": {
        "销售商品、提供劳务收到的现金": (251_440_800, 214_902_300),
        "经营活动现金流入小计": (251_440_800, 214_902_300),
        "购买商品、接受劳务支付的现金": (219_870_350, 192_415_900),
        "经营活动现金流出小计": (219_870_350, 192_415_900),
        "经营活动产生的现金流量净额": (31_570_450, 22_486_400),
    },
}


class _Sheet:
    """Writes lines and ruled tables down the pages."""

    def __init__(self, running_head: str) -> None:
        self.document = pymupdf.open()
        self.font = pymupdf.Font("china-s")
        self.running_head = running_head

    def new_page(self) -> None:
        self.page, self.y = self.document.new_page(), _TOP
        self._write(_LEFT, 45, self.running_head, 9)
        self._write(295, 810, str(self.document.page_count), 9)

    def line(self, text: str, size: int = _SIZE, x: float = _LEFT) -> None:
        self._write(x, self.y + size, text, size)
        self.y += 2 * size

    def table(self, rows: list[Row]) -> None:
        self.line("单位：元 币种：人民币", x=430)
        width = (_RIGHT - _LEFT) / len(rows[0])
        for row in rows:
            for index, value in enumerate(row):
                left = _LEFT + index * width
                self.page.draw_rect((left, self.y, left + width, self.y + _ROW_HEIGHT), width=0.5)
                text = value if isinstance(value, str) else f"{value:,.2f}"
                right_aligned = left + width - 4 - self.font.text_length(text, _SIZE)
                self._write(left + 4 if isinstance(value, str) else right_aligned, self.y + 14, text, _SIZE)
            self.y += _ROW_HEIGHT
        self.y += _ROW_HEIGHT

    def _write(self, x: float, y: float, text: str, size: int) -> None:
        if text:
            writer = pymupdf.TextWriter(self.page.rect)
            writer.append((x, y), text, font=self.font, fontsize=size)
            writer.write_text(self.page)


def _with_total(rows: dict[str, tuple[str, str]], label: str = "合计") -> list[Row]:
    amounts = {name: [Decimal(figure) for figure in figures] for name, figures in rows.items()}
    totals = [sum(column, Decimal()) for column in zip(*amounts.values(), strict=True)]
    return [[name, *figures] for name, figures in (amounts | {label: totals}).items()]


def _rest_of_balance_sheet(current_assets: Row) -> list[Row]:
    def amounts(rows: dict[str, tuple[int, int]]) -> list[Row]:
        return [[name, *map(Decimal, figures)] for name, figures in rows.items()]

    def joined(label: str, first: Row, second: Row, sign: int = 1) -> Row:
        return [label, *(Decimal(a) + sign * Decimal(b) for a, b in zip(first[1:], second[1:], strict=True))]

    fixed, capital = amounts({"固定资产": (58_214_300, 54_870_950), "股本": (60_000_000, 60_000_000)})
    debts = _with_total({"短期借款": ("25000000", "31000000"), "应付账款": ("37412650.18", "29806114.70")}, "负债合计")
    assets = joined("资产总计", current_assets, fixed)
    equity = joined("所有者权益合计", assets, debts[-1], -1)
    kept = joined("未分配利润", equity, capital, -1)
    return [fixed, assets, *debts, capital, kept, equity, ["负债和所有者权益总计", *assets[1:]]]


def _draw_flows(sheet: _Sheet, year: int) -> None:
    for title, lines in _FLOWS.items():
        sheet.line(title, 12, x=250)
        sheet.line(f"{year}年1—12月", x=255)
        rows: list[Row] = [[name, *map(Decimal, figures)] for name, figures in lines.items()]
        sheet.table([["项目", f"{year}年度", f"{year - 1}年度"], *rows])


def draw_report(
    path: Path, code: str = "609999", name: str = "青禾农机股份有限公司", year: int = 2024, *, brief: bool = True
) -> Path:
    """A brief one has only the current assets of its statements."""
    cash = _with_total({"库存现金": ("48210.55", "51930.10"), "银行存款": ("86402117.38", "71268004.92")})
    ageing = _with_total(
        {
            "1年以内": ("41806250.00", "37115480.25"),
            "1至2年": ("6230918.40", "4902266.00"),
            "2至3年": ("1577300.00", "988140.75"),
            "3年以上": ("640085.12", "512900.00"),
        }
    )
    payables = _with_total({"保证金": ("3150000.00", "2800000.00"), "往来款": ("1204377.61", "976512.08")})
    payables[-1][1] = Decimal("4534377.61")  # 4,354,377.61 with two digits swapped
    assets = {"货币资金": (str(cash[-1][1]), str(cash[-1][2])), "应收账款": (str(ageing[-1][1]), str(ageing[-1][2]))}

    sheet = _Sheet(f"{name}{year}年年度报告")
    sheet.new_page()
    sheet.line(f"公司代码：{code}")
    sheet.y += 150
    sheet.line(name, 22, x=180)
    sheet.line(f"{year}年年度报告", 22, x=210)
    sheet.line("本报告中的公司和全部的数字都是虚构的。", x=205)

    sheet.new_page()
    sheet.line("第十节 财务报告", 14, x=240)
    sheet.line("二、财务报表", 12)
    sheet.line("合并资产负债表", 12, x=250)
    sheet.line(f"{year}年12月31日", x=252)
    balances = _with_total(assets, "流动资产合计")
    balances += [] if brief else _rest_of_balance_sheet(balances[-1])
    sheet.table([["项目", f"{year}年12月31日", f"{year - 1}年12月31日"], *balances])
    if not brief:
        sheet.new_page()
        _draw_flows(sheet, year)

    sheet.new_page()
    sheet.line("七、合并财务报表项目注释", 12)
    notes = (("货币资金", "项目", cash), ("应收账款", "账龄", ageing), ("其他应付款", "项目", payables))
    for number, (title, corner, rows) in enumerate(notes, 1):
        sheet.line(f"{number}、{title}", 11)
        sheet.table([[corner, "期末余额", "期初余额"], *rows])
    sheet.line("4、政府补助", 11)
    sheet.line("本期收到政府补助350.00万元，其中研发补助200.00万元，稳岗补贴150.00万元。")

    sheet.document.subset_fonts()
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.document.save(path, garbage=3, deflate=True, no_new_id=True)
    return path
