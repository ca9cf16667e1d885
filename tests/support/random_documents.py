"""Documents drawn from a grammar of what notes hold. They are well formed, mostly, and seldom make sense."""

import re

# In a rule, `<x>` stands for a draw of x, and `<again>` for the last one. A first rule ends the recursion.
_GRAMMAR = {
    "name": r"""
        x | y | w | A | B | X | n | I | \lambda | \theta | x_i | x_j^{(i)} | A_{ij} | x_0 | x_{t+1} | \hat\beta
        | \bar x | \mathbf{x} | \mathbf{1} | w^* | X_{i,:} | \Sigma | e | d | T | \epsilon | \delta_{ij} | f | p""",
    "term": r"""
        <name> | <name> | <name> | <name> | 0 | 1 | 2 | 0.5 | <term> + <term> | <term> - <term> | <term> <term>
        | -<term> | (<term>) | (<term>)^T | (<term>)^2 | <name>^{-1} | <name>^{<term>} | <name>'
        | \frac{<term>}{<term>} | <term> / <term> | <term> \cdot <term> | <term> \odot <term>
        | <term> \otimes <term> | \sqrt{<term>} | (<term>)! | \|<term>\| | \|<term>\|_1 | \|<term>\|_F^2
        | \|<term>\|_\infty | \vert<term>\vert | \langle <term>, <term> \rangle | \log <term> | \exp(<term>)
        | \sin(<term>) | \sigma(<term>) | \operatorname{tr}(<term>) | \det(<term>) | \operatorname{diag}(<term>)
        | \operatorname{vec}(<term>) | \operatorname{sign}(<term>) | \max(<term>, <term>) | \sum_{i=1}^n <term>
        | \sum_j <term> | \sum_{i \ne j} <term> | \prod_{i=1}^{<term>} <term> | \int_0^1 <term> dx | \min_w <term>
        | \arg\max_x <term> | \nabla_w <term> | \nabla^2 f(<term>) | \partial f(<term>) | O(<term>)
        | \frac{\partial <term>}{\partial <name>} | \frac{d}{dx} <term> | f(<term>) | J(<term>, <term>)
        | (<term>)_{ij} | E[<term>] | \mathrm{Var}(<term>) | \mathrm{Cov}(<term>, <term>) | p(<name> \mid <name>)
        | \binom{<term>}{<term>} | \mathcal{N}(<term>, <term>) | 1[<term> > <term>] | x_1 + \cdots + x_n
        | (<term>, \dots, <term>) | \lfloor <term> \rfloor
        | \begin{bmatrix} <term> & <term> \\ <term> & <term> \end{bmatrix}
        | \begin{pmatrix} <term> \\ \vdots \\ <term> \end{pmatrix}
        | \begin{cases} <term> & <term> > 0 \\ <term> & \text{otherwise} \end{cases}
        | \left. <term> \right\vert_{x=0}""",
    "sign": r"= | = | = | = | = | = | \le | > | \ne | \succeq | \propto | \approx | := | \leftarrow | \in | \sim | \to",
    "formula": r"""
        <name> = <term> | <term> = 1 <again> | <term> + 0 <sign> <again> | 2 (<term>) = <again> + <again>
        | <term> <sign> <term> | <term> <sign> <term> | <term> <sign> <term> <sign> <term> | = <term>
        | f(<name>) = <term> | <term> = 0 \Rightarrow <formula> | <formula>, \quad i = 1, \dots, n
        | <formula> \iff <formula> | \begin{aligned} <term> &= <term> \\ &= <term> \end{aligned}
        | <formula> \text{ where } <formula> | <name> \in \mathbb{R}^{<size> \times <size>}
        | <name> \in \mathbb{R}^{<size>} | \forall <name>: <formula>""",
    "size": r"n | m | 2 | 1 | n+1 | 0 | <term>",
    "quality": r"""
        symmetric | positive definite | invertible | convex | orthogonal | a vector | random | diagonal | positive""",
    "sentence": r"""
        $$<formula>$$ | <!-- verify: assert --> $$<formula>$$ | Then $$<formula>$$ | Let $<formula>$.
        | Suppose that $<formula>$ and $<formula>$. | Here $<term>$ is <quality>.
        | If $<name>$ and $<name>$ are <quality>, then $<formula>$. | # A heading
        | Setting the gradient to zero gives $$<formula>$$ | $$<formula>$$ where $<formula>$.
        | 设 $<formula>$，则 $$<formula>$$ | Since $<name>$ minimises $<term>$, $$<formula>$$
        | <!-- verify: assume $<formula>$ --> | <!-- verify: reset --> | <!-- verify: assert $<formula>$ -->
        | Let $<name>$ be an $<size> \times <size>$ matrix. | It is false that $<formula>$.""",
}
_RULES = {kind: re.split(r"\s+\|\s+", rules.strip()) for kind, rules in _GRAMMAR.items()}
_DEPTH = 4


def _drawn(kind, random, depth):
    rules = _RULES[kind]
    ends = kind != "name" and (depth >= _DEPTH or (kind == "term" and random.random() < 0.15 * depth))
    rule = rules[0] if ends else random.choice(rules)
    parts = []

    def part(match):
        parts.append(parts[-1] if match[1] == "again" else _drawn(match[1], random, depth + 1))
        return parts[-1]

    return re.sub(r"<([a-z]+)>", part, rule)


def document(random):
    text = "\n\n".join(_drawn("sentence", random, 0) for _ in range(random.randint(2, 5)))
    if random.random() < 0.2:
        at = random.randrange(len(text))
        text = text[:at] + text[at + random.randint(1, 3) :]
    return text
