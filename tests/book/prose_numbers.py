"""Every number in prose is tied to the output that backs it, or declared to be no result.

Contributing describes the three comments: ``<!--out: ...-->``, ``<!--in: ...-->``, and
``<!--given: ...-->``.
"""

import re
from decimal import Decimal

from book.claims.outputs import look_up
from fastica_ref._translation import TIE

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty"""
TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth"
WORDS = {
    **{word: str(k) for k, word in enumerate(SMALL.split())},
    **{word: str(10 * k) for k, word in enumerate(TENS.split(), start=3)},
    **{word: str(k) for k, word in enumerate(ORDINALS.split(), start=1)},
    **{"none": "0", "once": "1", "twice": "2", "double": "2", "triple": "3", "dozen": "12"},
    **{"half": "0.5", "quarter": "0.25", "tenth": "0.1", "hundredth": "0.01"},
    **{"thousand": "1e3", "million": "1e6"},
}
# These are grammar far more often than results. They may be tied, and need no declaration.
GRAMMAR = {"0", "1", "zero", "one", "none", "once", *ORDINALS.split()}
NUMBER = re.compile(
    r"(?:(?<![\w)}\]])[-−])?(?:"
    r"(?:\d+(?:\.\d+)?\s*\\times\s*)?10\^(?:\{-?\d+\}|\d)"
    r"|(?<![\d.])\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?)"
    rf"|\b(?:{'|'.join(WORDS)})(?:fold)?\b",
    re.IGNORECASE,
)
NO_QUANTITY = re.compile(
    r"<!--.*?-->|</?[a-z][^<>\n]*>|(?s:```.*?```)|`[^`]*`|\]\([^)]*\)|_\{[^{}]*\}"
    r"|(?<![\d.])8\.\d+(?=\)|\}|\]\()|^#+ (?:8\.)?\d+|^(?:> )? *\d+\. "  # numbering
    r"|\b(?:Section|Theorem|Proposition|Algorithm|Example|Exercise|Problem|Table|Figure|Lab)s?"
    r" [A-Z\d]+(?:\.\d+)*[a-z]?(?:(?:,| and| to) [A-Z\d]+(?:\.\d+)+)*"
    r"|(?<=[a-z.] )(?:19|20)\d\d[ab]?(?=[\]);,])|\((?:19|20)\d\d[ab]?\)"  # years of citations
    r"|\d+\(\d+\)(?:, \d+–\d+)?|\d+, \d+–\d+|(?:arXiv|doi):\S+",
    re.MULTILINE,
)
FORMULA = re.compile(r"(?s:\$\$.*?\$\$)|\$[^$]+\$")


def prose(cell):
    return cell.source if cell.cell_type == "markdown" else cell.metadata.get("alt", "")


def numbers(text):
    """Return a match for each quantity in a text, and the tie that follows it, if one does."""
    masked = NO_QUANTITY.sub(lambda match: " " * len(match[0]), text)
    unit = re.compile(r"(?:\\?%|°|\$|-fold)*")
    ties = {tie.start(): tie for tie in TIE.finditer(text) if tie["kind"]}
    return [(n, ties.get(unit.match(text, n.end()).end())) for n in NUMBER.finditer(masked)]


def value(written):
    text = written.lower().removesuffix("fold").replace("−", "-").replace(",", "")
    text = re.sub(r"^(-?)10\^", r"\g<1>1\\times10^", WORDS.get(text, text))
    return Decimal(re.sub(r"\s*\\times\s*10\^\{?(-?\d+)\}?", r"e\1", text))


def rounds_to(result, written):
    """Prose may drop digits, but not the sign, nor the last digit that is not 0."""
    number = value(written)
    half_a_digit = 0.500001 * 10.0 ** number.as_tuple().exponent
    return abs(result - float(number)) <= half_a_digit and (number != 0 or result == 0)


def faults(text, evidence):
    """Yield what is wrong with the numbers of one cell's prose."""
    found, untied = numbers(text), []
    formulas = [range(*formula.span()) for formula in FORMULA.finditer(text)]
    for number, tie in found:
        algebra = len(number[0].lstrip("-")) == 1 and any(number.start() in f for f in formulas)
        if tie:
            try:
                result = look_up(evidence[tie["kind"]], tie["address"])
                if not rounds_to(result, number[0]):
                    yield f"says {number[0]}, but {tie[0]} is {result:g}"
            except LookupError as error:
                yield f"ties {number[0]} to nothing: {error}"
        elif not algebra and number[0].lower() not in GRAMMAR:
            untied.append(number[0].lower().replace(" ", ""))
    comments = list(TIE.finditer(text))
    if sum(bool(comment["kind"]) for comment in comments) != sum(bool(tie) for _, tie in found):
        yield "has a tie that does not come straight after a number"
    if untied != " ".join(comment["given"] or "" for comment in comments).split():
        yield (
            "has numbers that nothing backs. Tie each result to its output, and list the others "
            f"in order at the end. With no more ties, that is <!--given: {' '.join(untied)}-->"
        )
