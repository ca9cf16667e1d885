"""The phrases that say something of a symbol. Those of one entry mean the same, and the longest match wins.

A group in a pattern is a detail of what is said: the σ² of "with variance σ²". A formula that is a plain number stands
in the text as `0`, `1`, `−` (for −1), `±` (for ±1 or {−1, 1}) or `⊙` (for {0, 1}), N(μ, σ²) as `ℕ` and ℝⁿ as `ℝ`.
A hyphen in a word is a space.
"""

from verify.reading.prose.words import Words

_ENDS = r"(?![\d/]|\.\d| (?:half|minus|plus|over))"
_ZERO, _ONE = f"(?:zero|0){_ENDS}", f"(?:one|unity|1){_ENDS}"
_VALUED = rf" (?:(?:is|equal to|equals) (@)|(?:(?:is|equal to|equals|of) )?(zero|one|[01]){_ENDS})"
_BOTH = r"(@|[01](?= and))(?: and (@|[01])(?=[,.;]| (?:and|resp)|$))?"
_BY = "(?:(?<=by )|(?<=by the )|(?<=using )|(?<=using the )|(?<=from the )|(?<=use the )|(?<=used the )|(?<=uses the ))"
_HAVING = (
    "(?:(?<=with )|(?<=has )|(?<=have )|(?<=having )|(?<=and )|(?<=of )|(?<=, ))"
    "(?:(?:an?|common|constant|known|unknown|finite) )*"
)
_ADJECTIVES = "real|given|same|symmetric|square|positive|definite|unit|non ?zero|data|design|weight|normal|random|~"
_SYMBOL = rf"((?:(?:the|an?) )?(?:(?:{_ADJECTIVES}) ){{0,4}}(?:(?:matrix|vector|variable|direction|fit) )?@)"
_SYMBOLS = rf"{_SYMBOL}(?: and (?:to |of |with )?(@)(?! (?:is|are|be|has|an?|the|to|[a-z]+s)\b))?"
_SPAN = "(?:(?:the|every|each|all|all the|all of the) (?:column space|range|span of the columns|columns?) of )"
_TAKING = "(?:(?:takes?|taking) (?:only )?(?:the )?values? (?:in )?|either |(?:en)?coded (?:as|by) |in )?"
_LEAST_SQUARES = "(?:(?:ordinary )?least squares?|ols)"
_NO_THING = (
    r"(?! as (?:its )?(?:columns|rows))"
    r"(?! (?:valued|norms?|products?|multiplications?|forms?|notations?|spaces?|exponentials?|calculus|inverses?))"
)
_值 = r"(?:均|都)?(?:为|是|等于)(@|[零一01])(?![\d/.个])"
_壹 = r"(?:均|都|恒)?(?:为|是|等于)[1一](?![\d/个]|\.\d)"
_属于 = "(?:(?:属于|对应于?|关于)?(?:特征值)?(@)(?:对应)?的)?"
_符号 = "((?:实?对称)?(?:矩阵|方阵|向量|随机变量)?@)"

# What a symbol is, where that says no more than its shape.
KINDS = {
    "shape": Words(r"(~)|(@) ?-?by-? ?(@)|(@) rows and (@) columns", "(@)行(@)列|((@))阶(?=.{0,7}阵)"),
    "length": Words(
        r"(@) ?-? ?dim(?:ensional)?|(@)(?=-vector)|(?<=of )(?:length|size|dimension) (@)",
        "(@)[维維]|(?:长度|维数|维度)为(@)",
    ),
    "space": Words("(?:in|of|from) (ℝ)", "(ℝ)[中上]的"),
    "square": Words(r"square(?! (?:root|loss|error|of))(?<!the square)|square(?= matri)", "方阵"),
    "column": Words(r"column(?: \w+)? vectors?|column (?!(?:of|is|in) )\w+(?= @)", "列向量"),
    "row": Words(r"row(?: \w+)? vectors?", "行向量"),
    "matrix": Words(f"matri(?:x|ces){_NO_THING}", "矩[阵陣](?!形式|乘|求|指数|范数|方程)|(?<=[称角交定逆等位])阵"),
    "vector": Words(f"vectors?{_NO_THING}", "向量(?!形式|化|空间|范数)"),
    "scalar": Words(
        rf"scalars?{_NO_THING}(?! function)|(?:real )?numbers?(?! of)|reals?(?=\W*(?:@|$))|learning rate|step ?size",
        "标量|標量|实数|實數|学习率",
    ),
    "count": Words(r"positive integers?|natural numbers?", "正整数|自然数"),
    "function": Words(r"functions?(?! of\W*@)", "函[数數]"),
    "random": Words(r"random(?= (?:vector|variable))|(?:(?<=be )|(?<=is )|(?<=are ))random", "随机(?=变量|向量)"),
}

# Nouns that say which thing a symbol is, or what sort.
NOUNS = {
    "identity": Words(
        r"(?<!the )identity matrix|identity(?: matrix)?(?![^.]{0,60}(?:except|but|with))", "单位矩?阵|單位矩?陣"
    ),
    "ones": Words(
        r"(?:column )?vector of (?:all )?(?:ones|1'?s)|all ones(?: column)?(?: vector)?|ones vector",
        "全为?[1一]的?列?向量|元素[全都均][为是]1的列?向量",
    ),
    "unit": Words(r"(?:standard|canonical) (?:basis|unit)(?: vectors?)?", "标准基向量"),
    "sigmoid": Words(r"(?:logistic )?sigmoid(?: function)?|logistic function"),
    "a covariance matrix": Words(
        r"(?<!cross )covariance matri(?:x|ces)(?! (?:between|of @ and))|gram matri(?:x|ces)|kernel matri(?:x|ces)"
        r"|correlation matri(?:x|ces)|(?<!cross )covariances?(?! (?:between|of @ and|matri|function))",
        "(?<!互)协方差(?:矩?阵)?|核矩阵|相关系数矩阵",
    ),
    "a Hessian": Words(r"hessian(?: matrix)?(?! vector| product)", "(?:海森|黑塞|hessian)矩阵"),
    "white noise": Words(r"white (?:gaussian )?noise", "白噪声"),
    "unbiased for": Words(rf"unbiased (?:estimat(?:e|or) (?:of|for)|for) {_SYMBOL}", f"{_符号}的无偏估计量?"),
    "the Cholesky factor": Words(rf"(?:lower )?(?:triangular )?cholesky factor of {_SYMBOL}"),
    "the square root": Words(rf"matrix square root of {_SYMBOL}"),
    "a precision matrix": Words(r"precision matri(?:x|ces)", "精度矩阵"),
    "a rotation": Words(r"rotation(?: matri(?:x|ces))?(?! angle| invar| of| by)", "旋转矩阵"),
    "a permutation": Words(r"permutation matri(?:x|ces)", "置换矩?阵|排列矩阵"),
    "a projection": Words(
        rf"orthogonal project(?:ion|or)s?(?: matri(?:x|ces))?(?:(?: onto {_SPAN}{_SYMBOL})|(?! of| @))"
        rf"|orthogonal project(?:ion|or)s?(?: matri(?:x|ces))?(?= @)",
        "正交投影矩?阵",
    ),
    "a projector": Words(r"projection matri(?:x|ces)|projectors?|(?<=a )projection(?! of)", "投影矩?阵"),
    "the hat matrix": Words(
        rf"hat matrix(?: (?:of|for) {_SYMBOL})?"
        rf"|(?:projection(?: matrix)?|projector|projects(?: orthogonally)?) onto {_SPAN}{_SYMBOL}",
        "帽子矩阵",
    ),
    "the residual maker": Words(r"residual mak(?:er|ing)(?: matrix)?|annihilator(?: matrix)?", "残差生成矩阵|消灭矩阵"),
    "the centring matrix": Words(r"cent(?:er|r)ing matrix", "中心化矩阵"),
    "the estimate": Words(
        rf"{_LEAST_SQUARES} (?:estimat(?:e|or)|solution|coefficient)s?(?: vector)?"
        r"|(?:solves?|satisf(?:y|ies)|solution (?:of|to)) the normal equations?",
        "(?:普通)?最小二乘(?:估计[量值]?|解)|ols ?估计[量值]?|正规方程的解",
    ),
    "the line": Words(rf"{_LEAST_SQUARES} (?:estimat(?:e|or)s of (?:the )?)?intercept and (?:the )?slope"),
    "the residuals": Words(
        rf"(?:vector of )?(?:{_LEAST_SQUARES} residuals?(?: vector)?"
        rf"|residuals?(?: vector)? (?:of|from) (?:the |an? )?{_LEAST_SQUARES} (?:fit|regression))",
        "(?:最小二乘|ols ?)(?:回归|拟合)?的?残差(?:向量)?",
    ),
    "the fitted values": Words(
        rf"(?:vector of )?{_LEAST_SQUARES} (?:fitted values?|predictions?|fit(?= @))", "最小二乘的?拟合值"
    ),
    "the mean": Words(r"mean of (?:the )?(@)|(?<=their )mean", "(@)的均值(?![为是等均都])"),
    "the sample mean": Words(
        r"(?:(?:sample|empirical|arithmetic) (?:mean|average)|(?<=their )average)(?: of (?:the )?(@))?"
        r"|average of (?:the )?(@)",
        "(@)的(?:样本均值|(?:算术)?平均[值数])(?![为是等均都])|样本均值|样本平均[值数]",
    ),
    "the sample variance": Words(r"sample variance(?: of (?:the )?(@))?", "样本方差"),
    "the inverse": Words(rf"(?<=the )inverse of {_SYMBOL}", f"{_符号}的逆(?:矩?阵)?"),
    "the transpose": Words(rf"(?<=the )transpose of {_SYMBOL}", f"{_符号}的转置(?:矩?阵)?"),
    "an eigenvector": Words(rf"eigen ?vectors?(?: of {_SYMBOL})?", f"(?:{_符号}的(?:一个)?)?{_属于}特征向量"),
    "a unit eigenvector": Words(
        rf"(?:unit(?: norm| length)?|normali[sz]ed) eigen ?vectors?(?: of {_SYMBOL})?",
        f"(?:{_符号}的(?:一个)?)?{_属于}单位特征向量",
    ),
    "an eigenvalue": Words(rf"eigen ?values?(?: of {_SYMBOL})?", f"(?:{_符号}的(?:一个)?)?特征值"),
    "an eigenpair": Words(rf"eigen ?pairs?(?: of {_SYMBOL})?", f"{_符号}的(?:一个|一组)?特征对"),
    "a probability": Words(
        r"(?:(?<=a )|(?<=the ))probability(?! (?:vec|dis|den|mass|meas|simp|space))|(?<!log )probabilities",
        "(?<=[是为])概率$",
    ),
    "a probability vector": Words(
        r"convex (?:weights|coefficients)|mix(?:ing|ture) (?:weights|proportions|coefficients)"
        r"|distribution over(?= (?:the )?(?:@ )?(?:classes|labels|outcomes|states|actions|words))"
        r"|probability (?:vectors?|distributions?)|vector of (?:class )?probabilities"
        r"|(?:(?:lies?|lying) )?(?:in|on) the (?:probability |unit |standard )?simplex",
        "概率向量|概率分布|混合(?:系数|权重)",
    ),
}

# What may be said of a symbol, of its rows, columns or entries, or of several symbols together.
QUALITIES = {
    "symmetric": Words(
        rf"symmetric|self adjoint|{_BY}symmetry of|adjacency(?= matrix of an undirected)",
        "对称(?!性)|對稱|(?<=@的)对称性",
    ),
    "skew-symmetric": Words(r"(?:skew|anti) ?symmetric", "[反斜]对称"),
    "positive semidefinite": Words(r"positive semi ?definite|non ?negative definite|psd", "半正定|非负定"),
    "negative semidefinite": Words(r"negative semi ?definite", "半负定"),
    "positive definite": Words(r"positive definite|spd", "正定"),
    "negative definite": Words(r"negative definite", "负定"),
    "invertible": Words(r"invertible|non ?singular", "可逆|非奇异"),
    "of full column rank": Words(r"full column rank", "列满秩"),
    "of full row rank": Words(r"full row rank", "行满秩"),
    "of full rank": Words(r"full rank", "满秩"),
    "linearly independent": Words(r"linearly independent", "线性无关|线性独立"),
    "idempotent": Words(rf"idempotent|{_BY}idempoten(?:ce|cy) of", "幂等性?"),
    "involutory": Words(r"involut(?:ory|ive)|its own inverse|an involution", "对合"),
    "normal": Words(r"normal(?= matri)", "正规(?=矩?阵)"),
    "traceless": Words(rf"trace ?(?:less|free)|zero trace|trace {_ZERO}", "迹为[0零]"),
    "diagonal": Words(
        r"zero off (?:its|the) diagonal|(?<!the )(?<!its )(?<!off )diagonal(?! (?:entr|elem|of))|diagonal(?= matri)",
        "对角(?=矩?阵)",
    ),
    "strictly lower triangular": Words(r"strictly lower triangular", "严格下三角"),
    "strictly upper triangular": Words(r"strictly upper triangular", "严格上三角"),
    "lower triangular": Words(r"lower triangular", "下三角"),
    "upper triangular": Words(r"upper triangular", "上三角"),
    "positive on its diagonal": Words(
        r"positive diagonal(?: entries| elements)?(?! matri)|(?<=diagonal with )positive entries",
        "对角线?元素?[均都]?为正数?",
    ),
    "row-stochastic": Words(r"(?:row|right) stochastic", "行随机"),
    "column-stochastic": Words(r"(?:column|left) stochastic", "列随机"),
    "doubly stochastic": Words(r"doubly stochastic", "双随机"),
    "stochastic": Words(
        r"(?:stochastic|markov|transition(?: probability)?)(?= matri)", "(?:概率)?转移(?:概率)?(?=矩阵)"
    ),
    "with an intercept": Words(
        r"(?:(?:includes?|including|contains?|containing) )?(?:an?|the) "
        r"(?:(?:intercept|constant|bias) column|(?:leading )?column of (?:all )?(?:ones|1'?s)|all ones column)"
        r"|(?:includes?|including|contains?|containing) (?:an?|the) (?:intercept|constant)(?: term)?"
        r"|(?:(?<=has )|(?<=with ))an intercept(?: term)?|first column (?:is |of |consists of )(?:all )?(?:ones|1'?s)",
        "(?:包?含有?|带有?|包括)(?:截距|常数)[项列]|(?:包?含有?|包括)(?:一列)?全1的?列?"
        "|第[一1]列(?:元素)?[全均都恒][为是]1",
    ),
    "orthonormal": Words(
        r"(?:(?:forms?|forming) an )?orthonormal(?: (?:basis|set|system|family))?|column orthonormal"
        f"|{_BY}orthonormality of",
        "(?:标准|单位|规范)正交[基组]?|列正交",
    ),
    "orthogonal": Words(
        rf"orthogonal(?! (?:proj|comp))|perpendicular|{_BY}orthogonality of",
        "正交(?!投影|补|化|分解|性)|垂直|(?<=@的)正交性",
    ),
    "mutually orthogonal": Words(
        r"(?:mutually|pairwise) (?:orthogonal|perpendicular)|(?:orthogonal|perpendicular) to (?:each other|one another)"
        r"|at right angles(?! to)",
        "(?:两两|相互|互相|彼此)(?:正交|垂直)",
    ),
    "orthogonal to": Words(
        rf"(?:orthogonal|perpendicular) to {_SPAN}?{_SYMBOLS}",
        f"(?:正交|垂直)于{_符号}(?:的(?:列空间|每一?列|各列))?|(?<!@)[与和]{_符号}(?:正交|垂直)"
        f"|[与和]{_符号}的(?:列空间|每一?列|各列|所有列)[都均]?(?:正交|垂直)",
    ),
    "in the null space of": Words(
        rf"(?:(?:lies?|lying) )?in the (?:null ?space|kernel) of {_SYMBOL}", f"(?:属于|位于|在){_符号}的零空间[中内]?"
    ),
    "in the range of": Words(
        rf"(?:(?:lies?|lying) )?in the (?:column space|range) of {_SYMBOL}", f"(?:属于|位于|在){_符号}的列空间[中内]?"
    ),
    "parallel": Words(r"parallel|col+inear", "平行|共线"),
    "parallel to": Words(rf"(?:parallel to|a (?:scalar )?multiple of) {_SYMBOL}", f"平行于{_符号}"),
    "commuting": Words(
        r"commut(?:e|ing)(?: with (?:each other|one another))?|simultaneously diagonali[sz]able", "可交换"
    ),
    "commuting with": Words(rf"commut(?:es?|ing) with {_SYMBOLS}"),
    "of equal length": Words(r"(?:the same|equal) norms?", "(?:范数|模长?)相[等同]"),
    "of unit length": Words(
        rf"unit(?= (?:column |row )?vectors?\b(?! as))|(?:(?:normali[sz]ed|scaled) to (?:have )?)?"
        rf"(?:unit (?:euclidean |l2 )?(?:length|norm)|(?:length|norm) {_ONE})|l2 ?-?normali[sz]ed"
        r"|(?:(?:lies?|lying) )?on the unit sphere",
        f"单位(?=列?向量)|单位长度|单位化|(?:长度|模长?|范数){_壹}|l2 ?归一化",
    ),
    "summing to one": Words(
        rf"(?:normali[sz]ed to )?(?:sum(?:s|ming)?|add(?:s|ing)?) (?:up )?to {_ONE}|unit sum",
        f"(?:之|总|的|加|求)?和{_壹}|加起来{_壹}",
    ),
    "summing to zero": Words(
        rf"(?:sum(?:s|ming)?|add(?:s|ing)?) (?:up )?to {_ZERO}",
        r"(?:之|总|的|加|求)?和[均都]?(?:为|是|等于)[0零](?!\.?\d)",
    ),
    "centred": Words(
        r"(?:mean )?cent(?:er|r)ed|de ?meaned|(?:had )?(?:its|their|the) (?:sample )?means? (?:removed|subtracted)"
        r"|zero (?:sample|empirical) mean|sample mean (?:zero|0)(?![./]?\d)",
        "去?中心化|去均值化?|零均值化",
    ),
    "standardised": Words(r"standardi[sz]ed(?: to(?: have)?(?= (?:zero mean|mean)))?|z scored", "标准化"),
    "whitened": Words(r"whitened|sphered", "白化"),
    "one-hot": Words(r"one hot(?: (?:en)?cod(?:ed|ings?))?", "独热(?:编码)?|one ?hot ?(?:编码)?"),
    "binary": Words(
        rf"{_TAKING}(?:{_ZERO} (?:or|and) {_ONE}|{_ONE} or {_ZERO}|⊙|0[/-]1(?! loss))(?:[ -]valued)?|boolean(?! alg)"
        r"|dummy(?! ind)(?: variables?)?|dummies|indicator variables?|(?<=an )indicator(?! f)|indicators",
        "只?取?值?为?(?:0[或和]1|⊙)|0[-/]1(?=变量|向量|矩阵)|哑变量|虚拟变量|示性变量|指示变量",
    ),
    "two-valued": Words(r"binary(?! (?:cl|cross|log|tree|search|dec))", "二值"),
    "signs": Words(
        rf"{_TAKING}(?:± ?1?|\+/- ?1|plus or minus {_ONE}|(?:−1?|-1) (?:or|and) \+?1|\+?1 (?:or|and) (?:−1?"
        r"|-1))(?:[ -]valued)?",
        r"只?取?值?为?(?:±1?|正负[1一]|(?:−1?|-1)[或和]\+?1|\+?1[或和](?:−1?|-1))",
    ),
    "between 0 and 1": Words(
        rf"(?:(?:lies?|lying) )?(?:strictly )?between {_ZERO} and {_ONE}", "(?:介于|在)0[到和与]1之间"
    ),
    "whole": Words(r"integers?|whole numbers?", "整数"),
    "non-zero": Words(r"non ?zero", "非零|不为[0零]"),
    "non-negative": Words(r"non ?negative", "非负"),
    "positive": Words(
        rf"(?:strictly )?positive(?! class| label| example| sample| part| semi)|greater than {_ZERO}",
        r"正(?=实?数|常数)|(?<=[为是恒])正(?![一-龥])|大于[0零](?!\.?\d)",
    ),
    "negative": Words(
        r"(?<!the )(?:strictly )?negative(?=\W*(?:@|$)|[,.;:]| (?:real|number|scalar|and|then))",
        "负(?=实?数)|(?<=[为是恒])负(?![一-龥])",
    ),
    "strictly convex": Words(r"strictly convex", "严格凸"),
    "convex": Words(r"convex(?! (?:set|hull|comb|cone|conj|opt|prob|weight|coeff))", "凸(?=函数)"),
    "with mean": Words(
        rf"{_HAVING}(?:mean|expectation|expected value)s?(?: vectors?)? {_BOTH}|mean{_VALUED}|expectation{_VALUED}"
        r"|(zero) (?:mean|expectation)",
        f"(?:均值|期望){_值}|(零)均值",
    ),
    "with variance": Words(
        rf"{_HAVING}(?:co)?variances?(?: matri(?:x|ces))? {_BOTH}|(?:co)?variance(?: matrix)?{_VALUED}|(unit) variance"
        r"|(identity) covariance(?: matrix)?",
        f"(?:方差|协方差(?:矩?阵)?){_值}|(单位)方差",
    ),
    "of unit mean square": Words(rf"unit mean square|mean square {_ONE}"),
    "with law": Words(
        r"(?:(?:distributed (?:as|according to)|(?:drawn|sampled) from|follows?|distribution) )?(ℕ)",
        "(?:服从)?(?:正态分布)?(ℕ)",
    ),
    "with deviation": Words(rf"{_HAVING}standard deviation (@)|standard deviation{_VALUED}", f"标准差{_值}"),
    "standard normal": Words(r"standard (?:normal|gaussian)s?(?: distribution)?", "服从标准正态分布"),
    "uncorrelated": Words(r"(?:mutually |pairwise )?uncorrelated", "(?:两两|互|彼此)?不相关"),
    "independent": Words(
        r"(?:mutually |pairwise |statistically )?independent(?! variable)" f"|{_BY}independence of",
        "(?:两两|相互|互相|彼此)?独立(?:(?<=@的独立)性)?",
    ),
    "iid": Words(r"i\.?i\.?d\.?|independent(?:ly)?(?:,| and)? identically distributed", "独立同分布"),
    "uncorrelated with": Words(rf"uncorrelated with {_SYMBOLS}", f"(?<!@)[与和]{_符号}不相关"),
    "independent of": Words(rf"independent of {_SYMBOLS}", f"独立于{_符号}|(?<!@)[与和]{_符号}(?:相互)?独立"),
}

ATTRIBUTES = KINDS | NOUNS | QUALITIES

# What a symbol has rather than is.
HAD = (
    "centred",
    "shape",
    "length",
    "with mean",
    "with variance",
    "with deviation",
    "with an intercept",
    "of unit length",
    "of unit mean square",
    "of equal length",
    "of full rank",
    "of full column rank",
    "of full row rank",
    "summing to one",
    "summing to zero",
    "positive on its diagonal",
    "traceless",
    "standard normal",
    "with law",
)
OF_NUMBERS = ("positive", "non-negative", "negative", "binary", "two-valued", "independent", "iid", "uncorrelated")
# Their sense depends on the noun after them: a negative log, a centred difference, a parallel run.
SLIPPERY = (
    "positive",
    "negative",
    "centred",
    "independent",
    "parallel",
    "two-valued",
    "binary",
    "standard normal",
    "whitened",
    "standardised",
)
# These restrict nothing, even where it is not clear what they are said of.
HARMLESS = (
    "a Hessian",
    "a covariance matrix",
    "identity",
    "ones",
    "unit",
    "sigmoid",
    "the estimate",
    "the sample mean",
    "the mean",
    "the inverse",
    "the transpose",
)
