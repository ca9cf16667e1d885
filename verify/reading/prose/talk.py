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
    Tag.FILLER: """above later earlier soon yet lastly nevertheless naturally quickly carefully correctly naively
    conveniently compactly explicit efficient efficiently alternatively additionally specifically particularly
    essentially basically analogously similar different specific particular certain appropriate relevant necessary
    basic main key good better best nice clear obvious direct simpler simplest easier harder tedious long longer
    common typical traditional classic classical famous popular available additional extra single individual
    remaining initial four five few back out up down off along please ok ones something anything everything 到 出
    起来 过 让 给定的 一次 一步 之后 之前 前 前面 后面 上面 以上 上文 先 最 较 比较 主要 重要 基本 具体 常见 方便
    为了 起见 不难 这种 这是 那 其他 其它 多 多个 几个 某 新 本 就有 逐 依次 各自 自己 整个 完整 所谓 一样地 得以
    进而 继而 此时 这时 即为 应 应该 须 必须 要求 希望 好 次 种 条 组 a an we us you i s ll ve d re one's can will
    may shall must should do does did don doesn isn aren need needs necessarily now also again too just simply still
    already always actually really indeed finally clearly obviously easily directly immediately similarly likewise
    equivalently explicitly respectively usually often typically commonly generally formally precisely exactly
    namely further furthermore moreover together throughout there what how why such very quite more most much well
    instead rather therein thereby accordingly altogether below following itself own two three several many some
    another other various arbitrary general real valued fixed known usual familiar ordinary simple easy useful
    convenient important new current corresponding associated respective whole entire full overall resulting final
    original compact short straightforward possible 的 地 了 着 之 个 一个 一些 一种 一下 两 两个 三个 我们 可以 可
    能 能够 会 要 需要 就 也 都 均 还 又 再 便 来 去 所 现在 首先 然后 接着 接下来 下面 如下 以下 同理 同样 类似
    类似地 显然 容易 易 直接 分别 进一步 最终 一般 通常 常用 简单 很 非常 更 这样 中 里 上 下 后 实 常 一定 对应
    相应 也就是 就是 也就是说 另外 此外 同时 其实 实际上 即可 就是说 仍 仍然 始终 总 等 地""",
    Tag.NAME: """reward action policy discount return agent environment position velocity price income wage age year
    day period group individual student player coin trial success head node edge graph filter channel bandwidth
    latent scale location level effect treatment control instrument lag horizon precision shrinkage decay multiplier
    slack dual primal candidate guess start object type name letter symbol argument indices 奖励 动作 策略 折扣 回报
    位置 速度 价格 乘子 松弛 对偶 初始 编号 隐 隐藏 卷积 data dataset design feature input output target label
    response outcome regressor predictor covariate observation sample example instance weight parameter coefficient
    bias intercept offset variable constant value quantity point training test hidden layer unit neuron network
    model regularisation regularization regulariser regularizer penalty strength hyperparameter rate size dimension
    shape length order index class category batch minibatch time step iteration iterate epoch unknown observed
    learnable trainable dependent explanatory direction logit score activation preactivation pre embedding query key
    state signal pixel image word token user item slope temperature threshold margin tolerance collection set pair
    list array tensor family sequence number count smooth differentiable continuous twice measurement noise error
    disturbance innovation prediction moore penrose 数据 数据集 设计 特征 输入 输出 目标 标签 标记 响应 观测 观测值
    样本 样例 训练 训练集 测试 权重 权值 参数 系数 偏置 截距 变量 自变量 因变量 常数 常量 值 点 层 隐藏层 神经元
    神经网络 网络 模型 正则 正则化 惩罚 超参数 步长 维 维度 维数 大小 形状 个数 数量 数目 阶 类 类别 批量 时刻 步
    迭代 未知 方向 激活 词 状态 像素 图像 集合 序列 可微 可导 连续 光滑 噪声 误差 误差项 扰动 预测 预测值 真实 数
    下标 索引""",
    Tag.TERM: """regularised regularized penalised penalized projection proportion distortion 错误率 间隔 器 投影
    distribution gaussian normal poisson gamma beta lagrangian lagrange adam sgd pca svm mle glm bayesian analysis
    inference optimisation optimization process system representation specification formulation relation
    relationship comparison information contribution combination interpretation intuition reason reasoning statement
    claim topic paper book text reader homework hint remark appendix plot curve criterion criteria accuracy
    performance complexity convenience simplicity clarity brevity purpose task application context setting setup
    framework recursion recurrence integral integration magnitude amount change increment shortcut strategy variant
    alternative choice option attempt practice b c e f g h j k l m n o p q r u v w x y z 拉格朗日 分布 高斯 正态
    优化 分析 关系 信息 积分 递推 曲线 性能 准确率 任务 应用 原因 目的 含义 意义 内容 文 笔记 作业 习题 提示 解法
    变化 增量 gradient derivative partial hessian jacobian differential differentiation sum summation product
    quotient ratio difference total mean average variance covariance deviation expectation expected moment norm
    distance trace determinant inverse pseudoinverse transpose transposition rank power exponent exponential exp
    logarithm root square squared cube absolute inner outer dot hadamard kronecker elementwise wise frobenius
    euclidean loss cost objective risk likelihood posterior prior density entropy divergence kl softmax tanh relu
    softplus hinge logistic linear affine quadratic polynomial ridge lasso regression classification classifier
    perceptron least ols mse rss sse residual fit fitted estimate estimator estimation descent ascent stochastic
    newton backpropagation backprop forward backward pass update momentum algorithm method approach procedure
    technique trick rule chain formula expression equation identity inequality term factor side hand numerator
    denominator fraction bracket parenthesis form notation layout convention definition expansion derivation
    calculation computation calculus algebra arithmetic result answer problem question exercise section chapter note
    lecture line way thing idea goal part piece version detail fact operation operator map mapping transformation
    space matrix matrices vector scalar function multiplication addition subtraction division linearity bilinear
    cyclic cyclicity associativity distributivity bayes gauss cauchy schwarz jensen sherman morrison woodbury schur
    complement binomial geometric series closed analytic neural deep machine learning statistic statistical
    mathematical math code implementation figure table proof summary respect empirical numerical standard sign 梯度
    导数 偏导 偏导数 微分 海森 雅可比 求和 乘积 积 商 比 差 总和 均值 平均 平均值 方差 协方差 标准差 期望 范数 距离
    迹 行列式 逆 伪逆 转置 秩 幂 指数 对数 平方 平方和 绝对值 内积 外积 点积 损失 代价 风险 似然 后验 先验 密度 熵
    交叉熵 散度 逻辑 线性 二次 二次型 多项式 岭 回归 分类 感知机 最小二乘 最小二乘法 均方 残差 拟合 估计 下降 牛顿
    反向传播 前向传播 传播 算法 方法 法 过程 技巧 法则 链式 公式 表达式 式 式子 上式 等式 方程 恒等式 不等式 项 因子
    两边 左边 右边 两侧 分子 分母 括号 形式 符号 记号 布局 推导 运算 结果 结论 答案 问题 节 章 部分 思路 空间 矩阵
    向量 乘法 加法 闭式 解析 深度 机器 学习 数学 代码 图 表 标准 向量化 贝叶斯 元""",
    Tag.VERB: """split evolve integrate separate telescope define take chosen done doing based specify determine
    indicate correspond refer provide include involve require arise appear occur happen exist depend compare
    interpret illustrate demonstrate mention tell ask try run create construct build built generate achieve develop
    study examine explore review summarise summarize unroll recognise recognize identify treat view regard think
    understand avoid improve increase decrease vary feed send end finish said 称 叫 看 来看 回顾 回忆 回想 观察 理解
    找到 获得 确定 导致 产生 构造 建立 生成 处理 考察 研究 总结 表明 意味着 包括 涉及 存在 出现 代回 提出 提 拆 左乘
    右乘 get got obtain give gave yield find found see seen saw show shown follow hold become read write written
    wrote rewrite rewritten express expand simplify rearrange collect combine group multiply divide add subtract
    differentiate derive compute calculate evaluate substitute plug insert apply use put taking taken took make made
    start begin continue proceed move pull bring distribute complete transposing invert stack arrange gather store
    contain consist lead arrive reach conclude imply mean know want wish like look turn come go work introduce
    describe explain discuss present state record verify check confirm help allow train predict learn measure
    implement repeat satisfy obey equals reduce produce return form define recover leave keep carry perform 有 得
    得到 可得 可知 易知 可见 看出 看到 推出 得出 给出 写 写成 写作 写为 写出 改写 展开 化简 简化 整理 合并 乘 乘以
    相乘 除以 加 加上 相加 减 减去 求 求导 求出 计算 代入 带入 应用 进行 做 引入 介绍 讨论 说明 描述 组成 构成 包含
    更新 实现 满足 使得 等于 成立 变为 变成 知道 发现 提取 移项 配方 采用 开始 继续""",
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
COMPUTING = (
    "log",
    "left",
    "right",
    "cross",
    "weighted",
    "plus",
    "minus",
    "times",
    "左",
    "右",
    "加权",
)  # harmless hedges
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
        r"|(?<=a )lot(?: of)?|for (?:short|simplicity|convenience|brevity|now|later)|by (?:linearity|hand)|"
        r"in (?:other words|particular|general|fact|turn|short|practice|summary|addition|full|total|terms of)"
        r"|as (?:before|above|usual|follows|well|expected|claimed|required|desired|always)|of course|that is(?=,)"
        r"|i\.e\.?"
        r"|by (?:assumption|hypothesis|definition)|on the other hand|(?<=[a-z] )one (?=can|has|gets|obtains|finds|sees)"
        r"|^one(?= (?:can|has|gets|obtains|finds|sees))|at (?:a time|once)"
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
    Tag.BE: Words(r"(?:has|have) been|(?:assumed|taken|chosen|known|said|supposed) to be|to be|stands? for"),
    Tag.HAVE: Words(r"(?:assumed|taken|chosen|known|supposed) to have"),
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
