"""The words that say what a formula is for, in English and in Chinese. See `words` for how patterns are written."""

from enum import Enum, auto

from verify.reading.prose.words import Words


class Cue(Enum):
    """How the words before a formula present it."""

    NONE = auto()
    DEFINE = auto()
    ASSUME = auto()
    CASE = auto()
    DERIVE = auto()
    REWRITE = auto()  # derived, and said to be the same thing in another form
    UPDATE = auto()


ROLES = {
    Cue.DEFINE: Words(
        r"let(?:ting)?(?! us|'s)|(?:re)?defin\w+|denot\w+|where|put(?:ting)?|call(?:ed)?|introduc\w+|consider|take"
        r"|choos\w+|pick|fix|set(?:ting)?|with|given(?! by)|write(?=\W*@)|use|using|instead|replac\w+|modif\w+"
        r"|add(?:ing)?",
        "不妨设|设|設|令|记|記|定义|定義|其中|这里|這裡|式中|引入|考虑|取|给定|加入|加上|添加|比如|例如",
    ),
    Cue.ASSUME: Words(
        r"assum\w+|suppos\w+|such that|so that(?= the)|satisf\w+|subject to|s\.t|requir\w+|constrain\w+|impos\w+|want"
        r"|need|must|wish|solves?(?! for)|system|conditions?|model(?:l?ed|s)?|seek|(?:to )?find (?:an?|the|all|every)"
        r"|whether|unless|iff|if and only if|means that|equations?(?: (?:is|are|reads?))?(?=\W*[@#])|ensur\w+|until"
        r"|for which|enforc\w+|demand\w*|postulat\w+|pretend\w*|restrict\w+ to|obey(?:s|ing)|characteri[sz]e\w*"
        r"|with the property(?: that)?|commute(?=[\s:,]*(?:i\.e\.,? ?)?@)",
        "假设(?!函数)|假設(?!函數)|假定|满足|滿足|使得|约束|約束|要求|希望|需要|条件|條件|方程|当且仅当|模型|限制|规定",
    ),
    Cue.CASE: Words(
        r"(?:if|when)(?! (?:we|you) (?:now |then )?(?:look|comput|calculat|evaluat|differentiat|expand|multiply|work))"
        r"|whenever|case|provided|for(?: (?:all|any|every|each))?(?=\W*@)|as long as|otherwise|e\.g|say"
        r"|at(?=\W*@)|(?:on|in) the (?:region|interval|range|regime|branch|event)(?: where)?(?=\W*@)",
        "若|如果|当(?!然|前|作|做|于)|當|对于|對於|对任意|情况|情形|只要|假如",
    ),
    Cue.DERIVE: Words(
        r"then|so(?: that)?|hence|therefore|thus|consequently|whence"
        r"|(?:we|one|you) (?:\w+ )?(?:ha(?:ve|s)|gets?|obtains?|finds?|sees?|arrives? at|conclude|derive|know)"
        r"|giv(?:es|ing)|yield(?:s|ing)|follows|impl(?:y|ies)|leads? to|results? in|becomes?"
        r"|(?:note|notice|observe|recall|show|shows|prove|verify|check|see) that|holds?|identity|reduces? to|solving"
        r"|to (?:get|obtain|give|arrive at)|clearly|finally|substitut\w+|i\.e|that is",
        "所以|因此|因而|从而|從而|于是|於是|则|則|那么|那麼|故|可得|得到|可知|易知|可见|看出|推出|得出|即|有|得|解出"
        "|显然|代入",
    ),
    Cue.REWRITE: Words(
        r"re-?writ\w+|re-?express\w*|(?:be|is) (?:\w+ )?(?:written|expressed|expanded|developed|simplified)|expand\w*"
        r"|simplif\w+|(?:matrix|vector|vectori[sz]ed|compact) (?:form|notation)|equivalently|multiplying out"
        r"|more (?:compactly|concisely|succinctly)|rearranged|related by"
        r"|(?:collect|gather|regroup)(?:ing|ed)(?! (?:\w+ )?(?:data|samples))"
        r"|(?:can|may) (?:\w+ )?write",
        "写作|寫作|写成|寫成|写为|改写|展开|展開|化简|化簡|整理|矩阵形式|矩陣形式|向量形式|向量化"
        "|(?:简洁|紧凑)地?表[达示](?:[该此]?模型)?",
    ),
    Cue.UPDATE: Words(r"updat\w+|iterat\w+|assign\w*|repeat(?!ed ind)\w*|overwrit\w+", "更新|迭代|赋值"),
}
# A later word does not undo these: in "rewriting, we get" the formula is still a rewriting.
LASTING = (Cue.REWRITE, Cue.UPDATE)

STATIONARY = Words(
    r"(?:set\w*|equat\w+|equals?|put\w*|let\w*)\b[^.]{0,80}?\b(?:zero|0|to @)|vanish\w*|first[- ]order conditions?"
    r"|stationar\w+|(?:max|min)imi[sz]ed (?:when|at|by)|at the (?:minimum|maximum|optimum)|critical points?"
    r"|zero (?:gradient|derivative)|(?:gradient|derivative)s? (?:is|are|be) (?:zero|0)|solv\w+ for|solving|solution",
    "[为為于於][0零]|(?:令|使|导|導|梯度|式|其)[^。]{0,20}[为為于於]@|置[0零]|驻点|駐點|求解|解得|解出|极值|極值"
    "|闭式解|解析解",
)

_OF_IT = r"(?: of (?:it|(?:this|the)(?: \w+)? (?:loss|objective|function|cost)))?(?: is)?(?=\W*$)"
_OF_IT_ZH = "(?:(?<!的)|(?<=函数的))"
# What gives a value as the place where the last function is least or greatest, or as a derivative of that function.
DERIVED_AS = {
    "gradient": Words(
        f"(?:its|whose|has|the) (?:gradient|derivative){_OF_IT}", rf"{_OF_IT_ZH}(?:梯度|导数)[为是](?=\W*$)"
    ),
    "Hessian": Words(f"(?:its|whose|has|the) hessian(?: matrix)?{_OF_IT}", rf"{_OF_IT_ZH}海[森塞]矩阵[为是](?=\W*$)"),
    "argmin": Words(
        r"minimi[sz]ers?|minimi[sz]ed (?:\w+ ){0,3}(?:by|at|when)|minimum (?:\w+ ){0,2}at", "最小[的值点]|极小[值点]"
    ),
    "argmax": Words(
        r"maximi[sz]ers?|maximi[sz]ed (?:\w+ ){0,3}(?:by|at|when)|maximum (?:\w+ ){0,2}at|mode is",
        "最大[的值点]|极大[值点]",
    ),
}

# A formula that is denied still passes if it holds, so these lean towards denial.
DENIED_BEFORE = Words(
    r"(?:not|\w*n't|never) (?:\w+ )?(?:true|the case|have|hold|say|write|conclude|imply|mean|follow|claim|expect"
    r"|assume|guarantee|get|give)|nor (?:is|does|do|can)|can ?not (?:\w+ )?(?:say|write|conclude|expect|assume|claim"
    r"|use)"
    r"|false(?! (?:posit|negat|disc))|wrong(?:ly)?|incorrect(?:ly)?|erroneous\w*|mistak\w+|tempt\w+|fallac\w+"
    r"|na[iï]ve(?! bayes)\w*|misconception|pitfall|typo|misprint\w*|contradiction|disprove|counter-?example|is it true"
    r"|(?:common|frequent|typical|classic|popular|sign|the|an) (?:error|slip|blunder|trap|bug)(?: \w+)? (?:is|was"
    r"|would be) to"
    r"|(?:common|frequent|typical|classic|popular) (?:error|slip|blunder|trap|bug)s?|flawed|bogus|buggy|faulty|invalid"
    r"|careless\w*|hast(?:y|ily)|wishful|myth|beware|no reason|avoid writing|at first (?:sight|glance)|first guess"
    r"|(?:might|may|could|would) (?:\w+ )?(?:think|expect|guess|hope|believe|imagine|suspect|try)|claimed"
    r"|(?:students?|beginners?|people|novices?|someone|somebody|readers?|classmate|colleague|friend|draft|edition)"
    r"(?: \w+){0,3} (?:writes?|wrote|claims?|thinks?|thought|believes?|assumes?|states?|stated|argues?|had|printed)"
    r"|to the contrary|suppose (?:not|otherwise)|(?:rather than|instead of|never|not|unlike|no longer)(?=\W*$)",
    "想当然|错误(?!率|分类|分類)|錯誤|误以为|误写|误认为|误区|错写|错记|写错"
    "|不能(?:简单地?|直接)?(?:认为|写|得到|推出|说|保证)|不要写|不可写"
    r"|并不意味|反证|反例|反设|容易(?:写成|以为|认为)|(?:初学者|同学|学生|有人|很多人).{0,8}(?:写|以为|认为)"
    r"|(?:也许|可能)会?(?:猜|以为|认为)"
    r"|(?:并非|而不是|而非|没有|不满足|不一定有|未必有|不再有|是否有?)(?=\W*$)",
)
DENIED_AFTER = Words(
    r"(?:does|do|did|need|will|would|can|may)(?: ?not|n't) (?:\w+ ){0,2}(?:hold|work|follow|be true|make sense|match"
    r"|fit|be right|be correct|carry over)|fails?|breaks? down"
    r"|(?:is|are|be|was|were)(?: \w+){0,2},? (?:false|wrong|incorrect|invalid|untrue|mistaken|flawed"
    r"|nonsense"
    r"|absurd|meaningless|an? (?:\w+ )?(?:mistake|slip|blunder|fallacy|misconception|typo|misprint|contradiction)"
    r"|an error(?! (?:term|of|bound|func)))"
    r"|(?:is|are|was)(?: \w+)?(?: not|n't| never| no longer) (?:\w+ ){0,2}(?:true|correct|right|valid|the case|so"
    r"|an identity)"
    r"|no longer holds|not in general|in general,? (?:no|not|it is not|it does not)|only (?:holds|true)"
    r"|^\W*only (?:if|when)|(?:which|this|that) is impossible"
    r"|(?:holds|true|valid|works) only|contradict(?:s|ing|ion)"
    r"|^\W*(?:wrong|false|incorrect|no)(?=\W*$|[!)）,.:])|[✗✘❌]",
    "不成立|不一定成立|未必成立|不总是?成立|不再成立|不正确|不正確|是错|是錯|错了|错误的|不对(?!称|角|应)|不對|有误"
    "|矛盾|吗|才成立|并非如此|并不是这样",
)
# What follows a formula that was quoted as a mistake, and what leads up to formulas that are questions.
CORRECTED = Words(
    r"the (?:correct|right|true|actual) (?:\w+ ){1,2}(?:is|reads)"
    r"|should (?:instead |really |actually )?(?:read|have been)"
    r"|should instead be|forgot|forget(?:s|ting) the|what went wrong|what(?: is|'s) wrong"
    r"|where is the (?:error|mistake|flaw)"
    r"|(?:find|spot) the (?:\w+ )?(?:error|mistake|flaw)|the (?:error|mistake|flaw) (?:here )?(?:is|lies) (?:that|in)",
    "正[确確]的?(?:写法|结果|答案|公式|形式|做法|推导|应|是)|可惜|错在|漏掉了|漏了|忘了|忘记",
)
ASKING = Words(
    r"which (?:\w+ )?of (?:the following|these)|true or false|quiz|(?:find|spot) the (?:\w+ )?(?:error|mistake|flaw)"
    r"|prove or disprove|decide (?:whether|which)"
    r"|(?:following|these|below)(?: \w+){0,2} (?:is|are)(?: all)? (?:false|wrong|incorrect)"
    r"|none of (?:the following|these)"
    r"|(?:common|frequent|typical) (?:mistakes|errors|pitfalls|misconceptions)(?=[^.]*:)"
    r"|(?:for|towards?|by way of|seeking)(?: the sake of)?(?: a)? contradiction",
    "[下以][列下].{0,12}(?:正确|错误|成立)|判断.{0,8}(?:正误|对错)|错在|反证法",
)
DENYING_HEADING = Words(
    r"mistakes?|pitfalls?|misconceptions?|fallac\w+|true or false|errata|(?:common|typical|frequent) errors|gotchas?"
    r"|(?:spot|find) the (?:error|bug|flaw)|what not to|false friends|non-identities",
    "常见错误|易错|误区|判断题|错误示|勘误",
)

HELD_FIXED = Words(
    r"(?:h[eo]ld\w*|kept|keep\w*) (?:\w+ )?(?:fixed|constant)|as (?:a )?(?:constants?|fixed)",
    "固定|视为常|看作常|当作常",
)
DETACHED = Words(r"stop[- ]gradient|detach\w*|frozen|semi[- ]gradient", "停止梯度|不回传|冻结")
# What may leave out a factor or a sign, and what leaves out only small terms.
LOOSELY = Words(
    r"(?<!add )(?<!adds )(?<!sum )(?<!sums )up to|ignor\w+|drop\w*|omit\w*|neglect\w*|discard\w*|absorb\w*|roughly"
    r"|proportional|modulo|abus\w+|informal\w*|heuristic\w*|without loss of generality|irrelevant|asymptotic\w*",
    "忽略|省略|略去|去掉|舍去|正比|(?<!线性)无关|無關",
)
APPROXIMATELY = Words(r"approximat\w+|first[- ]order(?! cond)|taylor", "近似|约等于|泰勒")
# Among the words that were not understood, those that point to a hypothesis of structure …
STRUCTURE = Words(
    r"cent(?:er|r)\w+|normali[sz]\w+|standardi[sz]\w+|whiten\w*|ortho\w+|unit|rotation|(?:sum|add)s? (?:up )?to|one-hot"
    r"|probabilit\w+|mean (?:is )?zero|zero[- ]mean|residuals?|diagonal",
    "中心化|标准化|归一|正交|单位|概率|均值为|和为|对角",
)
# … and those that confine a formula to special values.
CONFINING = Words(
    r"parallel|perpendicular|col+inear|aligned|disjoint|(?:same|opposite|equal) (?:signs?|directions?|lengths?|norms?)"
    r"|one[- ]hot|(?:is|are|be|being) (?:an? |all )?(?:binary|boolean|indicators?)"
    r"|(?:dummy|indicator|binary) variables?"
    r"|bernoulli (?:outcomes?|variables?|trials?|data)|rademacher|zero or one|0 or 1|undirected|tied|tight|attained"
    r"|equality (?:case|holds|in|if|when|for)|(?:an|with|of) equality|equilibrium|steady[- ]state|right angles?",
    "平行|垂直|共线|同向|同号|异号|独热|示性变量|哑变量|无向|等号成立|取等|平衡时|稳态",
)

# What draws a formula from the clause before it, and clauses that only bring symbols in or announce a computation.
INFERRING = Words(
    r"so|hence|thus|therefore|then|consequently|(?:which|this) (?:gives|yields|means|implies)|it follows"
    r"|and we (?:get|obtain|have|find)",
    "所以|因此|因而|从而|于是|故",
)
ANNOUNCING = Words(r"let|we|us|now|first|next|recall|note|consider", "我们|下面|首先")
# What opens a clause that gives a reason or a circumstance, and the reasons that hold whatever the values are.
REASON = Words(r"(?:^|(?<=[.,;] ))\W*(?:as|by|in|on|at|under)|since|because|(?:thanks|owing|due) to", "由于|因为")
CALCULATING = Words(
    r"rules?|definitions?|(?:bi)?linear\w*|cycl\w+|algebra|scalars?|general|particular|fact|other words|before|above"
    r"|terms|usual",
    "法则|定义|线性",
)
# "For every real x and y," and nothing more, makes a claim of what follows.
UNIVERSAL = Words(r"^\W*(?:for|every|each|any)", r"^\W*[对對]")
QUANTIFYING = Words(
    r"for|every|each|any|all|we|have|satisf(?:y|ies)|obeys?|holds?|it|that|an?|the|and|of|with|two|three|real|fixed"
    r"|given|arbitrary|variables?|then|same|size|other|general",
    "对于?|對於?|任意|所有|都?有|一个|的|实|则|且|和|与",
)
# What may follow a formula and still belong to it.
TRAILING = Words(
    r"^[\s,，;(（]*(?:where|with|for|if|when(?:ever)?|provided|assuming|given|as long as|in which|since|because)",
    r"^[\s,，;(（]*(?:其中|这里|這裡|式中|此处|上式中|当|若)",
)
AFTERTHOUGHT = Words(
    r"^[\s.,，。(]*(?:here|where|in (?:this|the above) \w+|(?<=\()recall that(?= ?$))"
    r"|^[\s.,(]*(?:this|it|the above)(?: \w+){0,2} (?:holds|is valid|is true)(?: only)? (?:for|if|when(?:ever)?"
    r"|provided|as long as)",
    r"^[\s.,，。（]*(?:其中|这里|這裡|式中|此处|上式中|[上该此]式[仅只]?[在当对])",
)
REFERRING = Words(
    r"^\W*(?:however|but|unfortunately|alas|sadly|this|that|it|which|the above|no|wrong|in general)",
    r"^\W*(?:然而|但|可是|这|上式|其实|实际上)",
)
# "Then", "we get" and no more.
CONCLUDING = Words(
    r"then|hence|so|thus|therefore|consequently|clearly|now|we|one|it|that|ha(?:ve|s)|gets?|obtains?|finds?|sees?|holds"
    r"|follows|this|gives|yields",
    "则|那么|所以|因此|于是|从而|故|有|可得|得到|得",
)
# What presents a formula as one that the reader has met, and what brings in a function that is new.
RECALLING = Words(
    r"as (?:before|above|earlier)|recall\w*|remember|reminder|(?:return\w*|back) to"
    r"|(?:defined|saw|seen) (?:earlier|above)",
    "同前|如前|回顾|回忆|回到|前面(?:定义|提到|得到)",
)
SOME_FUNCTION = Words(
    r"(?:an?|any|some) (?:[\w-]+ ){0,3}function(?= $)|for (?!the)(?:[\w-]+ )?functions(?= $)",
    "(?:一个|某个?|任意)[^，。]{0,6}函数(?= ?$)",
)
# What gives a formula as somebody else's, and what opens a sentence that makes an assumption.
ATTRIBUTING = Words(
    r"(?:some|many|other|most|several) (?:\w+ )?(?:authors?|books?|texts?|textbooks?|sources?|people|papers?|courses?"
    r"|librar(?:y|ies)|packages?|software|references?|implementations?)|conventions?|elsewhere|literature",
    "教材|文献|教科书|有些|有的|惯例|习惯上",
)
SUPPOSING = Words(
    r"^\W*(?:now,? |next,? )?(?:suppose|assume|imagine|pretend|say|what if|(?:let us|let's|we) (?:suppose|assume))",
    r"^\W*(?:现在|下面|我们)?，?(?:假设(?!函数)|假定|假如|设想)",
)
# A condition that only asks for a formula to make sense.
EXISTING = Words(
    r"(?:if|when(?:ever)?|provided|as long as|assuming)(?: that)? (?:\w+ ){1,4}"
    r"(?:exists?|(?:are|is) defined|makes? sense)",
    "(?:若|如果|当|只要)[^，。@]{0,8}(?:存在|有意义)时?",
)
CHANGING = Words(r"(?:is|are|becomes?) now|now (?:is|are|becomes?|reads?)|new|this time", "现在|此时|新的?|变为|变成")
BECAUSE = Words(r"since|because", "由于|因为")
INTRODUCING = Words(r"let|for|given|consider|suppose|assume|fix|take", "设|設|给定|給定|对于|對於|考虑")
SAME_HYPOTHESES = Words(
    r"same (?:hypothes[ie]s|assumptions?|conditions?)|in (?:that|this) case", "同样的(?:假设|条件)|此时|这时"
)
IN_GENERAL = Words(
    r"^\W*(?:but,? |however,? )?(?:in general|more generally|in the general case|without (?:this|that|symmetry))"
    r"|for (?:an? )?(?:general|arbitrary)",
    r"^\W*(?:但是?|而)?(?:一般地|一般情况下|更一般)|对于?一般的",
)
OTHERWISE = Words(
    r"^\W*(?:(?:and|but|while|or) )?(?:otherwise|else|if not(?=,)|in the (?:other|opposite|remaining) case)",
    r"^\W*(?:否则|反之|不然|其[他余]情[况形])",
)
CHANCE = Words(r"drawn|sampled|distribut\w+|gaussians?|normal(?:ly)?|random\w*|noise", "服从|分布|随机|高斯|采样|噪声")
FITTED = Words(r"(?:ols|least[- ]squares) (?:residuals?|fitted values?)", "最小二乘的?(?:残差|拟合值)")
GLOSSING = Words(r"i\.e|that is|meaning|in the sense", "即|也就是")
ALSO = Words(r"also|moreover|further\w*|in addition|additionally|besides|too|as well", "还|又|进一步|同时|再")
CONDITIONAL = Words(r"if|when(?:ever)?|case|provided", "若|如果|当(?!然|前)")
# "For x > 0 it is λ, which needs z > λ" asks that of this case alone.
NEEDED_IN_CASE = Words(r"^\W*(?:for|if|when)\W*@.*, which (?:needs|requires)(?=\W*$)", "^[当若].*，这(?:需要|要求)$")
LABELLED_CASE = Words("case", "情况|情形")
# Where a sentence turns to another case, whose conditions must not reach back.
TURNING = Words(
    r"(?:(?<=[,;#] )|(?<=#))(?:and|but|while|whereas|which(?! (?:\w+ )?(?:holds|is true|is valid|requires)))"
    r"|(?:(?<=[;#] )|(?<=#))(?:if|when)|(?<=[,;] )(?:otherwise|else)"
    r"|(?<=@ )(?:and|but|while|whereas)(?=,? (?:if|when|in the))",
    "(?<=[，；#])(?:而|特别地|但|否则|反之)|(?<=[；#])(?:若|当|如果)",
)

CONVENTIONS = {
    "einstein": Words(r"einstein|summation convention|repeated indices|sum\w* over repeated", "爱因斯坦|求和约定"),
    "matrices": Words(r"matri(?:x|ces)", "矩[阵陣]|方阵"),
    "moments": Words(r"expectations?|expected value|unbiased", "期望|无偏"),
    "tacit identity": Words(
        r"(?:omit|suppress|drop|leave out)\w* (?:\w+ )?identit(?:y|ies)"
        r"|identit(?:y|ies)(?: \w+){0,3} (?:omitted|unwritten|implicit|implied|understood|suppressed|left out)",
        "省略.{0,4}单位矩?阵|单位矩?阵.{0,6}(?:省略|不写)",
    ),
    "expm": Words(r"matrix exponential", "矩阵指数"),
    "numerator": Words(r"numerator[- ]layout|(?:gradient|derivative)s?\b[^.]{0,80} as (?:a )?row", "分子布局"),
    "denominator": Words(r"denominator[- ]layout", "分母布局"),
    "least squares": Words(r"least[- ]squares?|ols|normal equations?", "最小二乘|正规方程"),
    "other estimators": Words(
        r"through the origin|(?:no|without(?: an)?) (?:intercept|constant)|descent|iterat\w+|ridge|lasso|weighted"
        r"|generali[sz]ed|regulari[sz]ed|penali[sz]ed|constrained|instrument\w*|gls|wls|2sls",
        "过原点|无截距|下降|迭代|岭|加权|广义|正则|惩罚|约束",
    ),
}

LINES = {
    False: Words(r"rows?(?! (?:\w+ )?vector| rank)", r"[每第][^，。]{0,4}行(?!向量|满秩)"),
    True: Words(r"columns?(?! (?:\w+ )?vector| rank| space)", r"[每第][^，。]{0,4}列(?!向量|满秩)"),
}
SAMPLES = Words(r"samples?|examples?|observations?|(?:data )?points?|instances?", "样本|樣本")
ENTRIES = Words(r"entries|components|elements|coordinates", "分量|元素")
