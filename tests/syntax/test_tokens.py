from pathlib import Path
from random import Random

from lark import Lark

from logic.syntax import tokens
from logic.syntax.errors import ReadError
from logic.syntax.scanner import END_OF_TEXT, Scanner
from tests.syntax.oracle import words

IGNORED = ("LAYOUT", "LINE_COMMENT", "BLOCK_COMMENT")
PIECES = [
    *words("a Z _ é É 日 → ² ٣ 0 1 7 16 x b r e Inf ' '"),
    *words('" ` \\ . . + - / * % ( ) [ ] { } , | ! ;'),
    *(" ", " ", "\n", "\t", "\xa0", "\x01", "\u0301", "/* c */", "1234567890"),
]


def texts():
    random = Random(1)
    made = ("".join(random.choices(PIECES, k=random.randint(1, 12))) for _ in range(5000))
    return [text for text in made if text.count("/*") <= 1 and "/*/" not in text]


def joined(text):
    return [token for token in tokens.scan(tokens.shape(text)) if token[0] not in IGNORED]


def test_lark_lexes_the_grammar_as_the_joined_expression_does():
    lark = Lark(Path(tokens.GRAMMAR).read_text("utf-8"), parser="lalr", lexer="basic")
    for text in texts():
        lexed = [
            (token.type, token.start_pos, token.end_pos) for token in lark.lex(tokens.shape(text))
        ]
        assert lexed == joined(text), text


def test_the_scanners_short_cuts_agree_with_the_grammar():
    for text in texts():
        scanner, spans = Scanner(text), []
        while True:
            try:
                if scanner.advance() == END_OF_TEXT:
                    break
            except ReadError:
                pass
            spans.append((scanner.start, scanner.end))
        assert spans == [(start, end) for _, start, end in joined(text)], text


def test_comments_nest():
    assert joined("/* a /* b */ c */ d") == [("NAME", 18, 19)]
    assert joined("/* a /* b */ c") == [("UNCLOSED", 0, 14)]
