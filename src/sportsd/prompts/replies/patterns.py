"""The regular expressions of the choice parser, over vocabulary.toml. Except where stated, they match lower case."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from string import ascii_uppercase

_VOCABULARY = unicodedata.normalize("NFKC", Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
_WORDS = {name: sorted(re.split(r",\s", text), key=len)[::-1] for name, text in tomllib.loads(_VOCABULARY).items()}


def _any(name: str, step: int = 1) -> str:
    return f"(?:{'|'.join(word[::step] for word in _WORDS[name])})"


HYPOTHESIS, DISMISSAL, RESERVATION, CONTRAST = (
    re.compile(rf"(?<![a-z]){_any(name)}(?![a-z])") for name in ("hypothesis", "dismissal", "reservation", "contrast")
)
# Matches reversed text, so that the search starts at a literal colon and finds the last field first.
REVERSED_LABEL = re.compile(
    rf""":(?P<quote>["'])?[ _\]】]*+(?:{_any("trailing_qualifier", -1)} )?"""
    f"(?:(?P<answer>{_any('answer', -1)})|{_any('choice', -1)})"
)
PLAIN_PREFIX = re.compile(
    rf"[^\w\n]{{0,9}}(?P<introduction>{_any('introduction')}[^\n.]{{0,200}}?[,:]\s)??"
    rf"(?:(?:[^\n. ]*+ ){{0,40}}?{_any('connective')},? ?)??(?:{_any('qualifier')}[ _]?){{0,4}}?_*"
)
CLAUSE_START = re.compile(r"(?s:.*)(?:[.!?;,]\s|\n| so )")
CLAUSE_END = re.compile(r"\w[.!?;,:]\s")
SENTENCE_START = re.compile(r"""(?s:.*)(?:\.\s|!\s|\n(?<![:\n]\n)|(?:,(?<![a-z],)|ll,|ue,|se,)\s*(?=["']))""")
SENTENCE_END = re.compile(r"""\.(?!\w)|!|\n|,\s*["'][\w ]+["'] ?:""")
DISJUNCTION = re.compile(r"(?:\b(?:or|and)\s|/|\},? ) *\Z")
CORRECTION = re.compile(rf"[\n.!?,;(—-][ (\[#]{{0,8}}+(?:but,? |oh,? |)(?:{_any('correction')}|no[,.!])(?![a-z])")
REASON = re.compile(rf"[ ,(—-]*+(?:{_any('reason')}|wh(?:o|ich)(?!.*,)|(?<=.)\w is)(?![a-z])")
COMMENT = re.compile(r"\([^)]*\)?\W*\Z|[:;—]|- |pass to |,(?!.*,| ?\w\Z)")
# A base model may go on to invent and answer another question. This matches text of any letter case.
NEXT_QUESTION = re.compile(r"\n[# ]{0,8}+(?:(?:Question|QUESTION|Q|Problem)(?: ?\d+)?:|The player's options are)")

_GAP = r"""[\s"'“«「【(\[{<>#_-]{0,24}+"""
_CLOSE = r"""[ "'”»」】)\]}>_✅]{0,12}+"""
_BEST = "(?:best|optimal|correct|right)(?: (?:option|action|choice|move|play|decision))?"
_IS = "(?:is|would be|(?:seems|looks|appears)(?: to be| like)?)(?: [a-z]+ly| therefore)?"
_LEAD = (
    rf"(?P<answer>answer(?: {_IS}:?| ?[-=—\n]|(?<=final answer))"
    "|antwort ist|réponse est|respuesta es|答[案え][是为為は])"
    rf"|(?:{_BEST}|choice|pick|decision|option with the highest expected value)(?: here| for the player)? {_IS}:?"
    r"|(?:i|we|player)(?:'d|'ll| would| will| should|(?: am|'m) going to)?"
    r"(?: (?:choose|pick|select|recommend|prefer|say|go with|go for):?|(?= pass| shoot| take))|let's(?: go with)?"
)
_VERDICT = rf"{_IS} (?:the |my )?(?:{_BEST}|choice|pick|answer)|has the highest expected value"
# The context of an option that is mentioned after the answer.
PRAISE_BEFORE = re.compile(rf"\b(?:{_LEAD}|better to|go with|switch to|should be|^ ?or)\b[^,.]{{0,24}}\Z")
PRAISE_AFTER = re.compile(rf"{_CLOSE}(?:{_VERDICT}|then|instead|it is|(?:\w+ ){{1,3}}{_any('comparative')}|更好)")
OBJECTION = re.compile(r" is (?:\w+ly )?(?:offside|wrong)(?![^.]{0,80} but )")
NEUTRAL_BEFORE = re.compile(
    r"(?:\b(?:of|by|on|near|and|from|over|unlike|compared with|(?:close|cross) to|\w+ing)|\b\w,|:|\d[.)]|-)\W*\Z"
)


@cache
def compile_option_patterns(custom_labels: tuple[str, ...]) -> tuple[re.Pattern[str], ...]:
    """Return patterns for an option, for a sentence that states one, and for a mention in text of any letter case."""
    words = [*map(re.escape, sorted(custom_labels, key=len)[::-1]), "shooting", "shoot", "shot"]
    option = (
        rf"{_GAP}(?:to )?(?:take |make |play )?(?:(?:a|the) (?=pass|shot))?(?:(?:option|action)\W{{1,4}})?"
        rf"(?:pass(?:ing|es)?[ _](?:it |the ball )?(?:to[ _])?{_GAP})?(?:(?:teammate|player)[ _]{_GAP})?"
        rf"(?P<label>{'|'.join(words)}|[a-z])(?![a-z\d]|'[a-z]|\.\w)(?:です|입니다| the ball| (?:at|on) (?:the )?goal)?"
    )
    statement = (
        rf"(?:\n(?<![:?\n]\n)\n*|\. |! ){PLAIN_PREFIX.pattern}(?P<lead>(?:{_LEAD})(?<![a-z](?=[a-z])))?"
        rf"{option}{_CLOSE}"
        rf"(?P<verdict>(?<= )(?:{_VERDICT}))?(?: ?(?:here|in this \w+))?{_CLOSE}"
        rf"(?(lead)|(?(verdict)|(?(introduction)(?!)|(?=[\n.!]|\Z|(?:[:(—-] ?|(?<=\) ))(?:pass|shoot)"
        rf"|{REASON.pattern}))))"
    )
    # Each alternative starts with a literal, which `re` scans for quickly.
    spellings = [*(case(word) for word in words for case in (str.upper, str.title, str.lower)), *ascii_uppercase]
    mention = "|".join(rf"{word}(?<![A-Za-z\d']{word})" for word in spellings)
    mention = rf"(?:{mention})(?![A-Za-z\d']|(?<=\bI) [a-z]|(?<=\bA) (?!is|and|or|has)[a-z])"
    return re.compile(option + _CLOSE), re.compile(statement), re.compile(mention)
