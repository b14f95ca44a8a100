from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from finnote_pipeline.language.numbers import read_number

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
GERMAN = str.maketrans(",.", ".,")
NEGATIVES = ("-{}", "−{}", "–{}", "({})", "（{}）")

amounts = st.builds(
    lambda digits, places: Decimal(digits).scaleb(-places), st.integers(1, 10**14 - 1), st.integers(0, 4)
)


@seeded
@given(amounts, st.sampled_from(("{}", *NEGATIVES)), st.booleans(), st.booleans(), st.booleans())
def test_a_printed_amount_reads_back_exactly(amount, sign, grouped, full_width, decimal_comma):
    text = sign.format(format(amount, ",f" if grouped else "f"))
    text = text.translate(GERMAN if decimal_comma else {}).translate(FULL_WIDTH if full_width else {})
    number = read_number(text, decimal_comma)
    assert number.value == (-amount if sign in NEGATIVES else amount)
    assert number.places == -amount.as_tuple().exponent


@seeded
@given(amounts, st.data())
def test_an_amount_wrapped_anywhere_in_its_cell_is_the_same_amount(amount, data):
    text = f"-{amount:,f}"
    cut = data.draw(st.integers(1, len(text) - 1))
    assert read_number(f"{text[:cut]}\n{text[cut:]}").value == -amount


@seeded
@given(st.integers(10**6, 10**13), st.data())
def test_an_amount_that_lost_a_digit_from_a_group_is_not_repaired(whole, data):
    text = f"{whole:,}"
    lost = data.draw(st.sampled_from([at for at, char in enumerate(text) if char != "," and at > text.index(",")]))
    assert read_number(f"{text[:lost]}{text[lost + 1 :]}.00").value is None


@seeded
@given(st.text("0123456789,.()-% \n元万$", max_size=14) | st.text(max_size=8), st.booleans())
def test_any_text_gives_its_own_digits_or_no_value(text, decimal_comma):
    number = read_number(text, decimal_comma)
    if number and number.value is not None and any(char.isdigit() for char in text) and text.isascii():
        digits = "".join(map(str, number.value.as_tuple().digits)).lstrip("0")
        assert digits in "".join(filter(str.isdigit, text))
