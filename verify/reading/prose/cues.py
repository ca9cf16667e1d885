"""The words that are understood, in English and in Chinese, as tables of patterns.

In a sentence's text a formula is one character: INLINE, DISPLAY, or SHAPE for `m × n`.
"""

import re
from enum import Enum, auto

INLINE, DISPLAY, SHAPE, MASK = "\ue000", "\ue001", "\ue002", "\ue003"


class Cue(Enum):
    """How the words before a formula present it."""

    NONE = auto()
    DEFINE = auto()
    ASSUME = auto()
    CASE = auto()
    DERIVE = auto()
    REWRITE = auto()  # derived, and said to be the same thing in another form
    UPDATE = auto()


def pattern(english: str, chinese: str = "") -> re.Pattern[str]:
    """English alternatives match whole words, in any case."""
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])" + (f"|{chinese}" if chinese else ""), re.IGNORECASE)


ROLES = {
    Cue.DEFINE: pattern(
        r"let(?:ting)?(?! us|'s)|(?:re)?defin\w+|denot\w+|where|put(?:ting)?|call(?:ed)?"
        r"|introduc\w+|consider|take|choos\w+"
        r"|pick|fix|set(?:ting)?|with|given(?! by)|write(?=\W*[\ue000])|use|using|instead|replac\w+"
        r"|modif\w+|add(?:ing)?",
        "不妨设|设|設|令|记|記|定义|定義|其中|这里|這裡|式中|引入|考虑|取|给定|加入|加上|添加|比如|例如",
    ),
    Cue.ASSUME: pattern(
        r"assum\w+|suppos\w+|such that|so that(?= the)|satisf\w+|subject to|s\.t|requir\w+"
        r"|constrain\w+|impos\w+|want|need"
        r"|must|wish|solves?(?! for)|system|conditions?|model(?:l?ed|s)?|seek|(?:to )?find (?:an?"
        r"|the)|whether|unless|iff"
        r"|if and only if|means that|equation(?:s)?(?: (?:is|are|reads?))?(?=\W*[\ue000\ue001])"
        r"|commut\w+|ensur\w+|until",
        "假设(?!函数)|假設(?!函數)|假定|满足|滿足|使得|约束|約束|要求|希望|需要|条件|條件|方程|当且仅当|模型",
    ),
    Cue.CASE: pattern(
        r"if|when(?:ever)?|case|provided|for(?: (?:all|any|every|each))?(?=\W*\ue000)|as long as"
        r"|otherwise|e\.g|say|at(?=\W*\ue000)",
        "若|如果|当(?!然|前|作|做|于)|當|对于|對於|对任意|情况|情形",
    ),
    Cue.DERIVE: pattern(
        r"then|so(?: that)?|hence|therefore|thus|consequently|(?:we|one|you) (?:\w+ )?(?:ha(?:ve|s)"
        r"|gets?|obtains?|finds?|sees?"
        r"|arrives? at|conclude|derive|know)|giv(?:es|ing)|yield(?:s|ing)|follows|impl(?:y|ies)"
        r"|leads? to|results? in|becomes?"
        r"|(?:note|notice|observe|recall|show|shows|prove|verify|check|see) that|holds?|identity|reduces? to|solving"
        r"|to (?:get|obtain|give|arrive at)|clearly|finally|substitut\w+|i\.e|that is",
        "所以|因此|因而|从而|從而|于是|於是|则|則|那么|那麼|故|可得|得到|可知|易知|可见|看出|推出"
        "|得出|即|有|得|解出|显然|代入",
    ),
    Cue.REWRITE: pattern(
        r"re-?writ\w+|re-?express\w*|(?:be|is) (?:\w+ )?(?:written|expressed|expanded|developed"
        r"|simplified)|expand\w*|simplif\w+"
        r"|(?:matrix|vector|vectori[sz]ed|compact) (?:form|notation)|equivalently|multiplying out"
        r"|(?:can|may) (?:\w+ )?write",
        "写作|寫作|写成|寫成|写为|改写|展开|展開|化简|化簡|整理|矩阵形式|矩陣形式|向量形式|向量化",
    ),
    Cue.UPDATE: pattern(r"updat\w+|iterat\w+|assign\w*|repeat\w*|overwrit\w+", "更新|迭代|赋值"),
}
# A later word does not undo these: in "rewriting, we get" the formula is still a rewriting.
LASTING = (Cue.REWRITE, Cue.UPDATE)

STATIONARY = pattern(
    r"(?:set\w*|equat\w+|equals?|put\w*|let\w*)\b[^.]{0,80}?\b(?:zero|0|to \ue000)|vanish\w*"
    r"|first[- ]order conditions?|stationar\w+"
    r"|(?:max|min)imi[sz]ed (?:when|at|by)|at the (?:minimum|maximum|optimum)|critical points?"
    r"|zero (?:gradient|derivative)|(?:gradient|derivative)s? (?:is|are"
    r"|be) (?:zero|0)|solv\w+ for|solving|solution",
    r"[为為于於]\s*[0零\ue000]|置[0零]|驻点|駐點|求解|解得|解出|极值|極值|闭式解|解析解",
)
DENIED_BEFORE = pattern(
    r"(?:not|n't) (?:true|the case|have|hold|say|write|conclude|imply|mean)|nor is it|cannot (?:say|write|conclude)"
    r"|false(?! (?:posit|negat|disc))|wrong(?:ly)?|incorrect(?:ly)?|erroneous\w*|mistaken?(?:ly)?|tempt\w+|fallacy"
    r"|na[iï]ve(?! bayes)\w*|misconception|pitfall|typo|contradiction|disprove|counter-?example|is it true"
    r"|(?:might|may|could|would) (?:\w+ )?(?:think|expect|guess|hope|believe)|(?:claimed|handed in)"
    r"|(?:rather than|instead of|never|not)(?=\W*$)",
    "想当然|错误(?!率|分类|分類)|錯誤|误以为|误写|误认为|不能(?:认为|写成|得到|推出)|并不意味|反证|反例"
    r"|(?:并非|而不是|没有|不满足|是否有?)(?=\W*$)",
)
DENIED_AFTER = pattern(
    r"(?:does|do|need|will|would|can|may)(?: ?not|n't) (?:\w+ )?(?:hold|work|follow|be true"
    r"|make sense|match|fit)|fails?"
    r"|(?:is|are|be|was)(?: \w+){0,2} (?:false|wrong|incorrect|invalid|untrue|a mistake|an error"
    r"|nonsense|absurd|a contradiction)"
    r"|(?:is|are)(?: not|n't) (?:\w+ )?(?:true|correct|right|valid)|not in general|only (?:holds"
    r"|true|if|when)|holds only",
    "不成立|不一定成立|未必成立|不正确|不正確|是错|是錯|不对|不對|有误|矛盾|吗|才成立",
)
# What follows a formula that was quoted as a mistake, and what leads up to formulas that are questions.
CORRECTED = pattern(
    r"the (?:correct|right) (?:\w+ ){1,2}(?:is|reads)|should (?:instead (?:be|read)|have been)|forgot|forgetting the"
    r"|what went wrong",
    "正[确確]的?(?:写法|结果|答案|公式|形式|做法|推导|应)|可惜",
)
ASKING = pattern(
    r"which of (?:the following|these)|true or false|quiz|(?:find|spot) the (?:\w+ )?(?:error|mistake|flaw)",
    "下列.{0,12}(?:正确|错误|成立)|判断.{0,8}(?:正误|对错)|错在",
)
HELD_FIXED = pattern(
    r"h[eo]ld\w* (?:\w+ )?(?:fixed|constant)|as (?:a )?constants?|stop[- ]gradient|detach\w*|frozen",
    "固定|视为常|看作常|当作常",
)
# Words that may stand for a hypothesis of structure.
STRUCTURE = pattern(
    r"cent(?:er|r)\w+|normali[sz]\w+|standardi[sz]\w+|whiten\w*|ortho\w+|unit|rotation|(?:sum"
    r"|add)s? (?:up )?to|one-hot|probabilit\w+"
    r"|mean (?:is )?zero|zero[- ]mean|residuals?|diagonal",
    "中心化|标准化|归一|正交|单位|概率|均值为|和为|对角",
)
# Words that confine a formula to special values, which no hypothesis that is read expresses.
CONFINING = pattern(
    r"parallel|perpendicular|col+inear|aligned|disjoint|(?:same|opposite|equal) (?:signs?|directions?|lengths?|norms?)"
    r"|one[- ]hot|(?:is|are|be|being) (?:an? |all )?(?:binary|boolean|indicators?)"
    r"|(?:dummy|indicator|binary) variables?"
    r"|bernoulli (?:outcomes?|variables?|trials?|data)|rademacher|zero or one|0 or 1|undirected|tied"
    r"|tight|attained|equality (?:case|holds|in|if|when|for)|(?:an|with|of) equality|equilibrium|steady[- ]state"
    r"|right angles?",
    "平行|垂直|共线|同向|同号|异号|独热|示性变量|哑变量|无向|等号成立|取等|平衡时|稳态",
)
# What draws a formula from the clause before it, and clauses that only bring symbols in or announce a computation.
INFERRING = pattern(
    r"so|hence|thus|therefore|then|consequently|(?:which|this) (?:gives|yields|means|implies)|it follows"
    r"|and we (?:get|obtain|have|find)",
    "所以|因此|因而|从而|于是|故",
)
ANNOUNCING = pattern(r"let|we|us|now|first|next|recall|note|consider", "我们|下面|首先")
# A clause that gives a reason or a circumstance, and the reasons that hold whatever the values are.
REASON = re.compile(
    rf"(?:(?:^|[.,;]\s)\W*(?:as|by|in|on|at|under)\b|\b(?:since|because|(?:thanks|owing|due) to)\b|由于|因为)"
    rf"([^.,;，。；{DISPLAY}]*)",
    re.IGNORECASE,
)
CALCULATING = pattern(
    r"rules?|definitions?|(?:bi)?linear\w*|cycl\w+|algebra|scalars?"
    r"|general|particular|fact|other words|before|above|terms|usual",
    "法则|定义|线性",
)
# "For every real x and y," and nothing more, makes a claim of what follows.
UNIVERSAL = re.compile(r"\W*(?:for|every|each|any|对于?|對於?)(?![a-z])", re.IGNORECASE)
QUANTIFYING = pattern(
    r"for|every|each|any|all|we|have|satisf(?:y|ies)|obeys?|holds?|it|that", "对于?|對於?|任意|所有|都?有"
)
DENYING_HEADING = pattern(
    r"mistakes?|pitfalls?|misconceptions?|fallac\w+|true or false|errata", "常见错误|易错|误区|判断题"
)
LOOSELY = pattern(
    r"(?<!add )(?<!adds )(?<!sum )(?<!sums )up to|ignor\w+|drop\w*|omit\w*|neglect\w*|discard\w*"
    r"|absorb\w*|approximat\w+|roughly"
    r"|first[- ]order(?! cond)|proportional"
    r"|modulo|abus\w+|informal\w*|heuristic\w*|without loss of generality|irrelevant|taylor|asymptotic\w*",
    "忽略|省略|略去|去掉|舍去|近似|约等于|正比|泰勒|无关|無關",
)
# Words that may carry a hypothesis which was not read.
HINTS = pattern(
    r"assum\w+|suppos\w+|satisf\w+|such that|subject to|constrain\w+|cent(?:er|r)\w+|normali[sz]\w+"
    r"|standardi[sz]\w+|whiten\w*"
    r"|ortho\w+|unit|eigen\w+|optim\w+|minimi[sz]\w+|maximi[sz]\w+|minimum|maximum|solution|solves?"
    r"|independen\w+|uncorrelated"
    r"|small|large|commut\w+|since|because|special|case|property|properties|convex|concave"
    r"|probabilit\w+|one-hot|binary|sums? to"
    r"|decomposition|factori[sz]\w+|example|point|converge\w*|by (?:\(|eq|lemma|theorem"
    r"|construction|definition)|if|when|balanced",
    "假设(?!函数)|假設|假定|满足|使得|约束|中心化|标准化|归一|正交|单位|特征值|特征向量|最优|最小"
    "|最大|极值|独立|由于|因为|性质|凸|概率|分解|例|若|如果|当",
)
# What may follow a formula and still belong to it.
TRAILING = re.compile(
    r"[\s,，;(（]*(?:(?:where|with|for|if|when(?:ever)?|provided|assuming|given|as long as|in which"
    r"|since|because)(?![a-z])"
    r"|其中|这里|這裡|式中|此处|上式中|当|若)"
)
AFTERTHOUGHT = re.compile(
    r"[\s.,，。]*(?:Here|Where|In (?:this|the above) \w+|其中|这里|這裡|式中|此处|上式中)(?![a-z])"
)
CONTINUING = re.compile(r"[\s,，、;]*(?:and|or|和|与|以及|且)?[\s,]*$", re.IGNORECASE)
# "Assume" hides nothing when a formula comes straight after it.
SUPPOSING = pattern(
    r"(?:satisf(?:y|ies)|such that)(?=\s*(?:$|\ue000))|(?:assum|suppos)\w+(?: that)?(?=\s*(?:$"
    r"|[\ue000\ue003]|\s))(?!\s*[a-z])",
    r"假[设設定](?=\s*(?:$|\ue000|\s))",
)
BARE = re.compile(
    r"\W*(?:(?:then|hence|so|thus|therefore|consequently|clearly|now|we|one|it|that|ha(?:ve|s)"
    r"|gets?|obtains?|finds?|sees?"
    r"|holds|follows|this|gives|yields)\b\W*|则|那么|所以|因此|于是|从而|故|有|可得|得到|得|[，：\s])*$",
    re.IGNORECASE,
)
BECAUSE = pattern(r"since|because", "由于|因为")
INTRODUCING = pattern(r"let|for|given|consider|suppose|assume|fix|take", "设|設|给定|給定|对于|對於|考虑")
SAME_HYPOTHESES = pattern(
    r"same (?:hypothes[ie]s|assumptions?|conditions?)|in (?:that|this) case", "同样的(?:假设|条件)|此时|这时"
)
CONDITIONAL = pattern(r"if|when(?:ever)?|case|provided", "若|如果|当(?!然|前)")
LABELLED_CASE = pattern("case", "情况|情形")

CONVENTIONS = {
    "einstein": pattern(r"einstein|summation convention", "爱因斯坦"),
    "matrices": pattern(r"matri(?:x|ces)", "矩[阵陣]|方阵"),
    "moments": pattern(r"expectations?|expected value|unbiased", "期望|无偏"),
    "expm": pattern(r"matrix exponential", "矩阵指数"),
    "centred": pattern(
        r"(?:data|samples|features|inputs|columns|observations)(?: \w+){0,3} (?<!not )(?:cent(?:er"
        r"|r)ed|zero[- ]mean|mean zero)"
        r"|cent(?:er|r)ed (?:data|samples|features|inputs)",
        "(?:已经?|进行了|经过)中心化",
    ),
    "numerator": pattern(r"numerator[- ]layout|(?:gradient|derivative)s?\b[^.]{0,80} as (?:a )?row", "分子布局"),
    "denominator": pattern(r"denominator[- ]layout", "分母布局"),
}

_NOT_A_THING = (
    r"(?! as (?:its )?(?:columns|rows))"
    r"(?![- ](?:valued|norms?|products?|multiplications?|forms?|notations?|spaces?|exponentials?|calculus|inverses?))"
)
# The longer of two overlapping phrases comes first.
ATTRIBUTES = {
    "identity": pattern(r"identity(?: matrix)?(?![^.]{0,60}(?:except|but|with))", "单位矩?阵|單位矩?陣"),
    "ones": pattern(
        r"(?:column )?vector of (?:all )?(?:ones|1'?s)|all[- ]ones(?: column)?(?: vector)?", r"全\s*[1一]\s*的?列?向量"
    ),
    "unit": pattern(r"(?:standard|canonical) (?:basis|unit)(?: vectors?)?", "标准基向量"),
    "sigmoid": pattern(r"(?:logistic )?sigmoid(?: function)?|logistic function"),
    "random": pattern(
        r"random(?= (?:vector|variable))|(?<=be )random|(?<=is )random|(?<=are )random", "随机(?=变量|向量)"
    ),
    "count": pattern(r"(?:positive )?integers?|natural numbers?", "正?整数"),
    "positive on its diagonal": pattern(
        r"positive diagonal(?: entries| elements)?|(?<=diagonal with )positive entries", "对角元素?(?:均|都)?为正"
    ),
    "skew-symmetric": pattern(r"(?:skew|anti)[- ]?symmetric", "反对称"),
    "positive semidefinite": pattern(
        r"positive[- ]semi[- ]?definite|non-?negative[- ]definite|psd|covariance(?= matri)", "半正定|协方差(?=矩阵)"
    ),
    "negative semidefinite": pattern(r"negative[- ]semi[- ]?definite", "半负定"),
    "positive definite": pattern(r"positive[- ]definite|spd|precision(?= matri)", "正定"),
    "negative definite": pattern(r"negative[- ]definite", "负定"),
    "symmetric": pattern(r"symmetric", "对称|對稱"),
    "invertible": pattern(r"invertible|non-?singular", "可逆|非奇异"),
    "of full column rank": pattern(r"full column[- ]rank|(?:linearly )?independent columns", "列满秩"),
    "of full row rank": pattern(r"full row[- ]rank|(?:linearly )?independent rows", "行满秩"),
    "of full rank": pattern(r"full[- ]rank", "满秩"),
    "orthonormal": pattern(
        r"orthonormal columns|unit(?= vectors?\b(?! as))|unit (?:length|norm)|orthonormal(?= matri)",
        "单位(?=向量)|列正交",
    ),
    "orthogonal": pattern(r"orthogonal(?! (?:to|with|proj|comp|col|row))|rotation(?= matri|\W*$)", "正交(?=矩?阵)"),
    "strictly convex": pattern(r"strictly convex", "严格凸"),
    "convex": pattern(
        r"(?<!strongly )(?<!quasi-)(?<!log-)convex(?! (?:set|hull|comb|cone|conj|opt|prob))", "(?<!强)凸(?=函数)"
    ),
    "idempotent": pattern(r"idempotent", "幂等"),
    "a projection": pattern(r"orthogonal project(?:ion|or)(?= matri|\W*$)"),
    "strictly lower triangular": pattern(r"strictly lower[- ]triangular", "严格下三角"),
    "strictly upper triangular": pattern(r"strictly upper[- ]triangular", "严格上三角"),
    "lower triangular": pattern(r"lower[- ]triangular", "下三角"),
    "upper triangular": pattern(r"upper[- ]triangular", "上三角"),
    "diagonal": pattern(
        r"zero off (?:its|the) diagonal|(?<!the )(?<!its )diagonal(?! (?:entr|elem|of))|diagonal(?= matri)",
        "对角(?=矩?阵)",
    ),
    "centred": pattern(r"cent(?:er|r)ed(?! (?:at|on|around))", "中心化"),
    "non-zero": pattern(r"non-?zero", "非零"),
    "non-negative": pattern(r"non-?negative", "非负"),
    "positive": pattern(r"(?:strictly )?positive(?! class| label| example)", "正(?=实?数|常数)"),
    "square": pattern(r"square(?! (?:root|loss|error|of))", "方阵"),
    "column": pattern(
        r"column(?: \w+)? vectors?|column(?: \w+)?(?= \ue000)(?<! of)(?<! is)(?<! in)(?<!column)", "列向量"
    ),
    "row": pattern(r"row(?: \w+)? vectors?", "行向量"),
    "matrix": pattern(rf"matri(?:x|ces){_NOT_A_THING}", "矩[阵陣](?!的|形式|乘|求|指数|范数|方程)|(?<=\ue003)阵"),
    "vector": pattern(rf"vectors?\b{_NOT_A_THING}", "向量(?!的|形式|化|空间|范数)"),
    "scalar": pattern(
        rf"scalars?{_NOT_A_THING}(?! function)|(?:real )?numbers?(?! of)|reals?(?=\W*(?:\ue000|$))"
        rf"|(?:learning rate|step[- ]size)",
        "标量|標量|实数|實數|学习率",
    ),
    "function": pattern(r"functions?(?! of\W*\ue000)", "函[数數]"),
}
NEGATED = re.compile(
    r"(?:\bnot|n't|\bnon-?|\bnever|\bno longer|\bneither|\bnor|不|非|未必)(?:\W*(?:be|an?"
    r"|necessarily|always|一定|是))*\W*$"
)
_FILLER = (
    r"real|fixed|given|known|design|data|weight|feature|parameter|input"
    r"|output|constant|arbitrary|any|some|valued|variables?"
)
# From an attribute to the symbol that it comes before: "a symmetric n × n matrix A".
FORWARD = re.compile(
    rf"(?:[\s的\-{MASK}{SHAPE}]|,(?=\s*{MASK})"
    rf"|\b(?:{_FILLER})\b|dimensional|维|实|常)*{INLINE}",
    re.IGNORECASE,
)
_COPULA = r"\b(?:is|are|be|being|has|have|having|denotes?|represents?|an?|as|with|of)\b|[为為是]|表示|均|都"
_PREPOSITION = (
    r"\b(?:of|for|in|on|to|by|from|at|between|that|which|whose|where"
    r"|if|when|then|so|let|we|but|since|than|onto|under)\b"
)
# From a symbol to the attribute that follows it: "A is a real symmetric matrix".
BACKWARD = re.compile(
    rf"[\s{MASK}]*|[\s,{MASK}]*(?:{_COPULA})(?:(?!{_PREPOSITION})[^.;:,，。；：的{INLINE}{DISPLAY}]|,(?=\s*{MASK})"
    rf"|\bof\s+(?={MASK}|$|size|shape|dimension|order)|(?<={SHAPE})\s*的|(?<={MASK})的){{0,90}}",
    re.IGNORECASE,
)
SINGULAR = re.compile(r"[\s,]*(?:is|has|an?|denotes|represents|with|of|be an?)\b", re.IGNORECASE)
PLURAL = re.compile(r"(?:matrices|vectors|scalars|numbers|integers|variables)[^a-z]*$", re.IGNORECASE)
JOINED = re.compile(r"\s*(?:,\s*and|,|and|、|和|与|與|及)\s*")
DIMENSIONAL = re.compile(r"\s*-?\s*(?:dimensional|dim\b|vector|维|維)", re.IGNORECASE)
OF_LENGTH = re.compile(r"(?:of (?:length|size|dimension)|长度为)\s*$", re.IGNORECASE)

LINES = {
    False: pattern(r"rows?(?! (?:\w+ )?vector| rank| of \w+ inner)", r"[每第][^，。]{0,4}行(?!向量|满秩)"),
    True: pattern(r"columns?(?! (?:\w+ )?vector| rank| space)", r"[每第][^，。]{0,4}列(?!向量|满秩)"),
}
SAMPLES = pattern(r"samples?|examples?|observations?|(?:data )?points?|instances?", "样本|樣本")
ENTRIES = pattern(r"entries|components|elements|coordinates", "分量|元素")

DESCRIPTION = re.compile(
    rf"[\s,]*(?:\b(?:is|are|be|has|have|denotes?|represents?|the|its|an?)\b|[为為是]"
    rf"|表示)([^.;,，。；{INLINE}{DISPLAY}]*)"
)
# Words that describe a symbol without restricting it.
HARMLESS = pattern(
    rf"{_FILLER}|an?|the|such|that|and|let|be|its|of|with|two|three|entries|rows|columns|components|elements"
    rf"|observations|targets?|labels?"
    r"|weights|features|parameters|coefficients|inputs|outputs|responses?|regressors|predictors"
    r"|samples?|training|margin|bias"
    r"|regulari[sz]ation|penalty|strength|moore|penrose|pseudo|inverse|dimensional|then|as|same"
    r"|size|other|another|general",
    "一个|任意|的|实|维|参数|权重|输入|输出|数据|样本|特征|标签|则|且",
)
