"""The words that restrict nothing: those that hold a sentence together, and the ordinary talk of a derivation.

Any word that is neither here nor in `lexicon` is unread, and may be a hypothesis. So this file leaves out the words of
which hypotheses are made: same, equal, only, never, zero, vanish, small, optimal, lemma and their like.
"""

from enum import Enum, auto
from functools import cache

from verify.reading.prose.words import Words


class Tag(Enum):
    """The part that a word plays."""

    SYMBOL = auto()
    ATTRIBUTE = auto()
    UNKNOWN = auto()
    NAME = auto()  # says what a symbol is for: "the weights w"
    TERM = auto()  # harmless as talk, but says what a symbol is made from: "g is the gradient"
    PART = auto()  # rows, columns or entries
    ORDINAL = auto()
    PRONOUN = auto()
    THE = auto()
    EACH = auto()
    FILLER = auto()
    HEDGE = auto()  # changes the sense of the attribute after it: "block diagonal"
    NOT = auto()
    # The rest stand between phrases.
    BE = auto()
    HAVE = auto()
    OF = auto()
    WITH = auto()
    FOR = auto()
    PREPOSITION = auto()
    LIMIT = auto()  # a preposition that narrows what was just said: "definite on the subspace"
    VERB = auto()
    AND = auto()
    OR = auto()
    COMMA = auto()
    WHICH = auto()
    WHOSE = auto()
    LET = auto()
    THEN = auto()
    IF = auto()
    SINCE = auto()
    DOUBT = auto()  # what follows is asked, or is yet to be shown
    STOP = auto()


# Words are found by their stems too, in the classes from NAME to VERB.
_WORDS = {
    Tag.BE: """is are be being been was denotes denote denoting represents represent representing called remains
    stays 是 为 為 表示 代表 记为 记作 称为 称作 叫做 已 已经 经过 进行了 做了 做过 都是 均为 作为""",
    Tag.HAVE: "has have having 具有",
    Tag.OF: "of",
    Tag.WITH: "with",
    Tag.FOR: "for given 对 对于 對於 给定 給定",
    Tag.PREPOSITION: """by from between into via through than as like after before among across along per against 由
    从 向 把 将 用 通过 根据 按 按照 利用 使用 给 以 于 被""",
    Tag.LIMIT: "in on at to onto about around over under within except wrt 在 关于 相对于 除了",
    Tag.AND: "and & 和 与 與 及 以及 且 并且 并 、",
    Tag.OR: "or either 或 或者",
    Tag.COMMA: ", ， — –",
    Tag.WHICH: "which that",
    Tag.WHOSE: "whose its 其",
    Tag.LET: """let letting suppose supposing assume assuming assumed consider take fix choose pick define call note
    notice recall remember observe say where here 设 設 令 记 記 假设 假設 假定 不妨设 考虑 取 定义 定義 注意 注意到
    其中 这里 這裡 式中 此处 已知""",
    Tag.THEN: """then so hence thus therefore consequently but however while whereas otherwise 则 則 那么 那麼 所以
    因此 因而 从而 從而 于是 於是 故 即 但 但是 然而 而 否则 时 時""",
    Tag.IF: "if when whenever provided iff once 若 如果 当 當 只要 假如",
    Tag.SINCE: "since because 因为 由于 因",
    Tag.DOUBT: "无论 不论 不管 whether unless would were might could until 是否 除非 证明 求证 验证 判断",
    Tag.STOP: ". ; : ! ? 。 ； ： ！ ？",
    Tag.NOT: "not never no non nor neither cannot without t 不 非 未 未必 没有 无需 不必 不再 并非",
    Tag.HEDGE: """plus minus times scaled shifted perturbed perhaps maybe sometimes almost block left right
    conjugate semi quasi pseudo log anti half sub tri bi cross generalised generalized weighted un 近似 几乎 分块 块
    左 右 共轭 强 拟 广义 加权 条件""",
    Tag.PRONOUN: "it they both them 它 它们 二者 两者",
    Tag.THE: "the this these those our their your 该 此 这 这个 这些 上述",
    Tag.EACH: "each every all any 每 每个 每一 每一个 各 各个 所有 任意 任何 任一",
    Tag.ORDINAL: "first second third last next previous th st nd 第 第一 第二 最后",
    Tag.PART: """row rows column columns entry entries element elements component components coordinate coordinates
    行 列 元素 分量""",
    Tag.FILLER: """a above accordingly actually additional additionally again already also alternatively altogether
    always an analogously another anything appropriate arbitrary aren associated available back basic basically
    below better can carefully certain classic classical clear clearly common commonly compact compactly convenient
    conveniently correctly corresponding current d did different direct directly do does doesn don down earlier
    easier easily easy efficient efficiently entire equivalently essentially everything exactly explicit explicitly
    extra familiar famous few final finally five fixed following formally four full further furthermore general
    generally good harder how i immediately important indeed individual initial instead isn itself just key known
    lastly later likewise ll long longer main many may more moreover most much must naively namely naturally
    necessarily necessary need needs nevertheless new nice now obvious obviously off often ok ones ordinary original
    other out overall own particular particularly please popular possible precisely quickly quite rather re real
    really relevant remaining respective respectively resulting s several shall short should similarly simple
    simpler simplest simply single some something soon specific specifically still straightforward such tedious
    there thereby therein three throughout together too traditional two typical typically up us useful usual usually
    valued various ve very we well what whole why will yet you 一下 一个 一些 一定 一次 一步 一种 一般 三个 上 上文
    上面 下 下面 不难 两 两个 个 中 为了 主要 之 之前 之后 也 也就是 也就是说 了 仍 仍然 以上 以下 会 依次 便 先
    其他 其它 其实 具体 再 几个 出 分别 到 前 前面 即为 即可 去 又 另外 可 可以 各自 同时 同样 同理 后 后面 地 均
    基本 多 多个 好 如下 始终 完整 实 实际上 容易 对应 就 就是 就是说 就有 希望 常 常用 常见 应 应该 很 得以 必须 总
    我们 所 所谓 接下来 接着 整个 新 方便 易 显然 更 最 最终 本 条 来 某 次 此外 此时 比较 然后 现在 的 直接 相应 着
    种 等 简单 类似 类似地 组 给定的 继而 能 能够 自己 要 要求 让 起来 起见 较 过 还 这时 这是 这样 这种 进一步 进而
    逐 通常 那 都 里 重要 需要 非常 须 首先""",
    Tag.NAME: """action activation age agent argument array bandwidth batch bias candidate category channel class
    coefficient coin collection constant continuous control count covariate data dataset day decay dependent design
    differentiable dimension direction discount disturbance dual edge effect embedding environment epoch error
    example explanatory family feature filter graph group guess head hidden horizon hyperparameter image income
    index indices innovation input instance instrument intercept item iterate iteration label lag latent layer
    learnable length letter level list location logit margin measurement minibatch model moore multiplier name
    network neuron node noise number object observation observed offset order outcome output pair parameter penalty
    penrose period pixel player point policy position pre preactivation precision prediction predictor price primal
    quantity query rate regressor regularisation regulariser regularization regularizer response return reward
    sample scale score sequence set shape shrinkage signal size slack slope smooth start state step strength student
    success symbol target temperature tensor test threshold time token tolerance trainable training treatment trial
    twice type unit unknown user value variable velocity wage weight word year 下标 个数 乘子 价格 位置 值 偏置 像素
    光滑 初始 动作 卷积 参数 变量 可导 可微 响应 噪声 回报 因变量 图像 大小 奖励 对偶 层 常数 常量 序列 形状 惩罚
    截距 扰动 批量 折扣 数 数据 数据集 数目 数量 方向 时刻 未知 权值 权重 松弛 标签 标记 样例 样本 模型 正则 正则化
    步 步长 测试 激活 点 特征 状态 目标 真实 神经元 神经网络 策略 类 类别 系数 索引 维 维度 维数 编号 网络 自变量
    观测 观测值 训练 训练集 设计 词 误差 误差项 超参数 输入 输出 连续 迭代 速度 阶 隐 隐藏 隐藏层 集合 预测 预测值""",
    Tag.TERM: """absolute accuracy adam addition affine algebra algorithm alternative amount analysis analytic
    answer appendix application approach arithmetic ascent associativity attempt average b backprop backpropagation
    backward bayes bayesian beta bilinear binomial book bracket brevity c calculation calculus cauchy chain change
    chapter choice claim clarity classification classifier closed code combination comparison complement complexity
    computation context contribution convenience convention cost covariance criteria criterion cube curve cyclic
    cyclicity deep definition denominator density derivation derivative descent detail determinant deviation
    difference differential differentiation distance distortion distribution distributivity divergence division dot
    e elementwise empirical entropy equation estimate estimation estimator euclidean exercise exp expansion
    expectation expected exponent exponential expression f fact factor figure fit fitted form formula formulation
    forward fraction framework frobenius function g gamma gauss gaussian geometric glm goal gradient h hadamard hand
    hessian hinge hint homework idea identity implementation increment inequality inference information inner
    integral integration interpretation intuition inverse j jacobian jensen k kl kronecker l lagrange lagrangian
    lasso layout learning least lecture likelihood line linear linearity logarithm logistic loss m machine magnitude
    map mapping math mathematical matrices matrix mean method mle moment momentum morrison mse multiplication n
    neural newton norm normal notation numerator numerical o objective ols operation operator optimisation
    optimization option outer p paper parenthesis part partial pass pca penalised penalized perceptron performance
    piece plot poisson polynomial posterior power practice prior problem procedure process product projection proof
    proportion pseudoinverse purpose q quadratic question quotient r rank ratio reader reason reasoning recurrence
    recursion regression regularised regularized relation relationship relu remark representation residual respect
    result ridge risk root rss rule scalar schur schwarz section series setting setup sgd sherman shortcut side sign
    simplicity softmax softplus space specification square squared sse standard statement statistic statistical
    stochastic strategy subtraction sum summary summation svm system table tanh task technique term text thing topic
    total trace transformation transpose transposition trick u update v variance variant vector version w way wise
    woodbury x y z 上式 下降 不等式 两侧 两边 乘法 乘积 习题 二次 二次型 交叉熵 代价 代码 任务 优化 传播 伪逆 估计
    似然 作业 信息 偏导 偏导数 元 先验 公式 关系 内容 内积 准确率 分子 分布 分析 分母 分类 前向传播 加法 协方差 原因
    反向传播 变化 右边 后验 向量 向量化 含义 商 器 回归 因子 图 均值 均方 增量 外积 多项式 学习 密度 对数 导数 岭
    左边 差 布局 幂 平均 平均值 平方 平方和 应用 式 式子 形式 微分 思路 性能 总和 恒等式 意义 感知机 技巧 投影
    拉格朗日 拟合 括号 指数 损失 推导 提示 散度 数学 文 方差 方法 方程 曲线 最小二乘 最小二乘法 期望 机器 标准
    标准差 梯度 正态 残差 比 求和 法 法则 海森 深度 点积 熵 牛顿 目的 矩阵 秩 积 积分 空间 章 笔记 符号 等式 答案
    算法 线性 结果 结论 绝对值 节 范数 行列式 表 表达式 解析 解法 记号 贝叶斯 距离 转置 过程 运算 迹 逆 递推 逻辑
    部分 链式 错误率 闭式 问题 间隔 雅可比 项 风险 高斯""",
    Tag.VERB: """achieve add allow appear apply arise arrange arrive ask avoid based become begin bring build built
    calculate carry check chosen collect combine come compare complete compute conclude confirm consist construct
    contain continue correspond create decrease demonstrate depend derive describe determine develop differentiate
    discuss distribute divide doing done end equals evaluate evolve examine exist expand explain explore express
    feed find finish follow found gather gave generate get give go got happen help hold identify illustrate
    implement imply improve include increase indicate insert integrate interpret introduce invert involve keep know
    lead learn leave look made make measure mention move multiply obey obtain occur perform plug predict present
    proceed produce provide pull put reach read rearrange recognise recognize record recover reduce refer regard
    repeat require review rewrite rewritten run said satisfy saw see seen send separate show shown simplify specify
    split stack store study substitute subtract summarise summarize taken taking telescope tell think took train
    transposing treat try turn understand unroll use vary verify view want wish work write written wrote yield 乘
    乘以 产生 介绍 代入 代回 使得 做 写 写为 写作 写出 写成 减 减去 出现 加 加上 包含 包括 化简 发现 变为 变成 叫
    可得 可知 可见 右乘 合并 回忆 回想 回顾 处理 存在 实现 导致 展开 左乘 带入 建立 开始 引入 得 得出 得到 总结
    意味着 成立 找到 拆 推出 描述 提 提出 提取 改写 整理 易知 更新 有 来看 构成 构造 求 求出 求导 涉及 满足 理解
    生成 相乘 相加 看 看出 看到 知道 研究 确定 称 移项 等于 简化 组成 给出 继续 考察 获得 表明 观察 计算 讨论 说明
    进行 配方 采用 除以""",
}
PROCEDURES = ("rule", "formula", "identity", "method", "algorithm", "trick", "loss", "filter", "update", "objective")
# What is said with one of these is not said of every member of a family.
SOME = (
    "some",
    "one",
    "several",
    "many",
    "most",
    "few",
    "least",
    "largest",
    "smallest",
    "other",
    "remaining",
    "某",
    "最",
)
# Hedges that are plain talk where no attribute follows them.
COMPUTING = ("log", "left", "right", "cross", "weighted", "plus", "minus", "times", "左", "右", "加权")
# After these, what is said of one operand is not said of the whole.
OPERATING = ("plus", "minus", "times", "scaled", "shifted", "perturbed", "加上", "减去")
_STEMMED = (Tag.NAME, Tag.TERM, Tag.VERB, Tag.LET)
_ENDINGS = (("ies", "y"), ("ied", "y"), ("es", ""), ("s", ""), ("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e"))

# Phrases whose words do not mean what they would one by one.
IDIOMS = {
    Tag.FILLER: Words(
        r"(?:in|throughout|for) (?:this|these|the next|the present) (?:notes?|section|chapter|lecture|post|exercise"
        r"|problem)"
        r"|in what follows|from (?:now|here) on|(?<=the )(?:values|observations|measurements) of(?= an? )|so called"
        r"|without loss of generality|wlog"
        r"|(?<=a )lot(?: of)?|for (?:short|simplicity|convenience|brevity|now|later)|by (?:linearity|hand)|"
        r"in (?:other words|particular|general|fact|turn|short|practice|summary|addition|full|total|terms of)"
        r"|as (?:before|above|usual|follows|well|expected|claimed|required|desired|always)|of course|that is(?=,)"
        r"|i\.e\.?"
        r"|by (?:assumption|hypothesis|definition)|on the other hand|one(?= (?:can|has|gets|obtains|finds|sees))"
        r"|at (?:a time|once)"
        r"|(?:term|entry|row|step|one) by (?:term|entry|row|step|one)"
        r"|(?:the )?same (?:size|shape|dimensions?|order|way)|(?:is|are) equal to|(?:which|this|that) means|the above"
        r"|(?:left|right)(?: hand)? sides?|(?:on|from) the (?:left|right)|both sides|to be(?= (?:the|an?) )",
        "一般地|特别地|换言之|另一方面|相同(?:大小|形状|维度)|同[阶型]",
    ),
    Tag.TERM: Words(
        r"log (?:likelihood|loss|density|odds|determinant|posterior)|cross (?:entropy|terms?)|pseudo inverse"
    ),
    Tag.VERB: Words(
        r"(?:set|sett|equat|putt?)(?:e|s|ing)? (?:the |this |these |each |both |its )?(?:partial )?"
        r"(?:gradients?|derivatives?|expression|it|this|them|these) (?:equal )?to (?:zero|0)",
        "令(?:梯度|偏?导数?|其|上式)(?:为|等于)[0零]",
    ),
    Tag.ORDINAL: Words(r"@ ?-?(?:th|st)", "第(?:@|[0-9一二三])个?"),
    Tag.PRONOUN: Words(
        r"(?:the|these) two(?: vectors| matrices)?(?= (?:are|have|commute))", "这?两个?(?:向量|矩阵)(?![@的])"
    ),
    Tag.PART: Words(r"(?:column|row) vectors(?= of)", "(?<=@的)[列行]向量组?"),
    Tag.BE: Words(
        r"(?:has|have) been|(?:is|are) (?:assumed|supposed)(?! (?:to have|that))(?: to be)?"
        r"|(?:assumed|taken|chosen|known|said|supposed) to be|to be|stands? for"
    ),
    Tag.HAVE: Words(r"(?:(?:is|are) )?(?:assumed|taken|chosen|known|supposed) to have"),
    Tag.NOT: Words(
        r"(?:drop|relax|remov|lift|abandon)\w* (?:the|this|our) (?:assumption|requirement|condition"
        r"|hypothesis)(?: that)?",
        "(?:去掉|放弃|取消)(?=[^，。]*(?:假设|条件|要求))",
    ),
    Tag.LIMIT: Words(r"with respect to|w\.r\.t\.?|up to"),
    Tag.LET: Words(
        r"(?:such|so|note|notice|recall|assume|assuming|suppose|given|know|fact|assumption|hypothesis) that"
    ),
    Tag.IF: Words(r"as long as|if and only if|in (?:the )?(?:special )?case(?: that| where| when| of)?", "当且仅当"),
    Tag.DOUBT: Words(
        r"(?:show|prove|verify|check|claim|think|believe|hope|expect|true|imply|guarantee) that|even (?:if|when)"
        r"|only (?:if|when)",
        "只有|即使|不能保证",
    ),
}


@cache
def _tags() -> dict[str, Tag]:
    """A word of two classes has the first."""
    return {word: tag for tag, words in reversed(_WORDS.items()) for word in words.split()}


def is_listed(word: str) -> bool:
    return word in _tags()


@cache
def tagged(word: str) -> tuple[Tag, str]:
    """The class of a word, and its stem."""
    tags = _tags()
    if word in tags:
        return tags[word], word
    for ending, instead in _ENDINGS:
        stem = word.removesuffix(ending) + instead
        for candidate in (stem, stem[:-1]) if stem[-2:] == stem[-1:] * 2 else (stem,):
            if word.endswith(ending) and tags.get(candidate) in _STEMMED:
                noun = ending.endswith("s") and tags[candidate] is not Tag.LET
                return tags[candidate] if noun else Tag.VERB, candidate
    return Tag.HEDGE if word.endswith("ly") else Tag.UNKNOWN, word.removesuffix("s")
