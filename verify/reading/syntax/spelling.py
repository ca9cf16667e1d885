"""Writes a tree back as LaTeX, in one spelling for each thing."""

from collections.abc import Iterable

from verify.reading.syntax import tree
from verify.reading.syntax import vocabulary as known
from verify.reading.syntax.tree import Node


def _first_spellings(*tables: dict[str, str]) -> dict[str, str]:
    return {meaning: written for table in tables for written, meaning in reversed(table.items())}


_FONTS = _first_spellings(known.FONTS) | {"bold": r"\boldsymbol"}
_ACCENTS = _first_spellings(known.ACCENTS)
_OPERATORS = _first_spellings(known.OPERATORS) | {"argmin": r"\arg\min", "argmax": r"\arg\max"}
_BRACKETS = _first_spellings(known.OPENERS, known.CLOSERS, known.BARS)
_SIGNS = _first_spellings(known.RELATIONS, known.ARROWS, known.SIGNS, known.TIMES, known.MARKS)
_SIGNS |= {":=": ":=", "=:": "=:", "|": r"\mid", "‖": r"\|", "%": r"\%"}


def spell(node: Node) -> str:
    """LaTeX that parses to an equal tree."""
    match node:
        case tree.Number(text):
            return text
        case tree.Name(text, font):
            return f"{_FONTS[font]}{{{text}}}" if font else text
        case tree.Mark(text) | tree.Relation(text):
            return _SIGNS.get(text, text)
        case tree.Text(text):
            return rf"\text{{{text}}}"
        case tree.Accent(kind, body):
            return f"{_ACCENTS[kind]}{{{spell(body)}}}"
        case tree.Script(base, sub, sup):
            return (f"{{{spell(base)}}}" if isinstance(base, tree.Script) else spell(base)) + _scripts(sub, sup)
        case tree.Group(opener, body, closer):
            return _group(opener, spell(body), closer)
        case tree.Items(items, separators):
            return _between(items, separators).replace(" ,", ",")
        case tree.Sum(terms, signs):
            lead = "" if signs[0] == "+" and len(terms) > 1 else _SIGNS[signs[0]] + " " * (len(signs[0]) > 1)
            return lead + _between(terms, signs[1:])
        case tree.Product(factors, operators):
            return _between(factors, operators)
        case tree.Fraction(above, below):
            return rf"\frac{{{spell(above)}}}{{{spell(below)}}}"
        case tree.Root(body, degree):
            return rf"\sqrt{f'[{spell(degree)}]' if degree else ''}{{{spell(body)}}}"
        case tree.Call("binom", tree.Group(_, tree.Items((above, below)))):
            return rf"\binom{{{spell(above)}}}{{{spell(below)}}}"
        case tree.Call(function, argument, sub, sup):
            name = f"\\{function}" if function in known.TEX_WORDS else rf"\operatorname{{{function}}}"
            return name + _scripts(sub, sup) + " " * (not isinstance(argument, tree.Group)) + spell(argument)
        case tree.Operator(name, sub, sup, body):
            return _OPERATORS.get(name, f"\\{name}") + f"{_scripts(sub, sup)} {spell(body)}"
        case tree.Derivative():
            return _derivative(node)
        case tree.Matrix(rows):
            return _environment("bmatrix", (" & ".join(map(spell, row)) for row in rows))
        case tree.Cases(cases):
            return _environment("cases", map(spell, cases))
        case tree.Case(value, condition, words):
            said = rf"\text{{{words} }} " if words else ""
            return f"{spell(value)} & {said}{spell(condition) if condition else ''}".rstrip()
        case tree.Chain(sides, relations):
            return _between(sides, (relation.sign for relation in relations)).strip()
        case tree.Statement(body):
            return spell(body)
    return "" if isinstance(node, tree.Missing) else "?"


def _between(nodes: tuple[Node, ...], signs: Iterable[str]) -> str:
    pieces = [spell(nodes[0])]
    for sign, node in zip(signs, nodes[1:], strict=True):
        pieces += [_SIGNS.get(sign, sign), spell(node)]
    return " ".join(filter(None, pieces))


def _scripts(sub: Node | None, sup: Node | None) -> str:
    written = f"_{{{spell(sub)}}}" if sub else ""
    if isinstance(sup, tree.Mark) and sup.text[0] in "'!%":
        return written + spell(sup)
    return written + (f"^{{{spell(sup)}}}" if sup else "")


def _group(opener: str, body: str, closer: str) -> str:
    left, right = _BRACKETS.get(opener, opener), _BRACKETS[closer]
    if opener == "." or (opener in "|‖" and "|" in body):
        return rf"\left{left} {body} \right{right}"
    return f"{left}{' ' * left[-1].isalpha()}{body}{right}"


def _derivative(node: tree.Derivative) -> str:
    d = r"\partial" if node.partial else "d"
    above = d + (f"^{len(node.variables)}" if len(node.variables) > 1 else "")
    below = " ".join(f"{d} {spell(variable)}" for variable in node.variables)
    if node.prefix:
        return rf"\frac{{{above}}}{{{below}}} {spell(node.body)}"
    return rf"\frac{{{above} {spell(node.body)}}}{{{below}}}"


def _environment(name: str, rows: Iterable[str]) -> str:
    return rf"\begin{{{name}}} " + r" \\ ".join(rows) + rf" \end{{{name}}}"
