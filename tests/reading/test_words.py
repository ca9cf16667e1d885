"""Hypotheses that are given in words. In `«right¦wrong»` the second spelling makes the wrong twin."""

import re

import pytest

from verify.reading.files import read_text
from verify.reading.prose.sentences import passages
from verify.reading.prose.settings import setting_of
from verify.reading.prose.words import Words


def twins(text):
    return (re.sub("«(.*?)¦(.*?)»", rf"\{side}", text) for side in (1, 2))


def last_setting(text):
    sentence = [each for each in passages(read_text(text, "markdown").blocks) if each.formulas][-1]
    return setting_of(sentence, sentence.places[-1])


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x_1,\dots,x_n$ be centred. Then $$\sum_{i=1}^n (x_i+c)^2 = \sum_{i=1}^n x_i^2 «+¦-» n c^2.$$",
        r"Let $X\in\mathbb R^{n\times d}$. The columns of $X$ are centred. Then "
        r"$$(X+\mathbf 1 a^T)^T \mathbf 1 = «n¦-n» a.$$",
        r"The features are standardised. Then "
        r"$$\sum_{i=1}^n (y_i-b x_i)^2=\sum_{i=1}^n y_i^2-2b\sum_{i=1}^n x_iy_i«+¦-»nb^2$$",
        r"Let $u$ and $v$ be unit vectors. Then $$\|u-v\|^2 = 2 «-¦+» 2u^Tv.$$",
        r"Let $q, k\in\mathbb R^d$. Both have unit length. Then $$\|q-k\|^2 = 2 «-¦+» 2q^Tk.$$",
        r"Since the weights $w_k$ sum to one, $$\sum_{k=1}^K w_k(a_k+c) = \sum_{k=1}^K w_ka_k «+¦-» c.$$",
        r"Let $p$ be a probability vector. Then $$\sum_{k=1}^K p_k(a_k-1) = \sum_{k=1}^K p_ka_k «-¦+» 1.$$",
        r"The target $y$ is one-hot, hence $$\sum_{k=1}^K y_k^2 = «1¦2».$$",
        r"标签 $y$ 是独热编码，所以 $$\sum_{k=1}^K y_k(z_k - c) = \sum_{k=1}^K y_k z_k «-¦+» c$$",
        r"Labels are $\pm 1$, so $$(y - f)^2 = (1 «-¦+» yf)^2 .$$",
        r"The labels $y_i$ are 0 or 1, hence $$\sum_{i=1}^n (y_i-p)^2 = (1«-¦+»2p)\sum_{i=1}^n y_i + np^2.$$",
        r"Let $Q$ have orthonormal columns. Then $$\|Qx\|^2 = «¦2»\|x\|^2.$$",
        r"Let $u_1,\dots,u_k$ be orthonormal vectors. Then "
        r"$$\|\sum_{i=1}^k c_i u_i\|^2 = \sum_{i=1}^k c_i^«2¦3».$$",
        r"Let $u,v$ be orthonormal. Then $$\|au+bv\|^2 = a^2«+¦-»b^2.$$",
        r"Because the residual $r$ is perpendicular to the fit $p$, Pythagoras gives "
        r"$$\|p+r\|^2 = \|p\|^2«+¦-»\|r\|^2.$$",
        r"Let $u,v\in\mathbb R^n$. They are perpendicular. Then $$\|u+v\|^2 = \|u\|^2«+¦-»\|v\|^2.$$",
        r"The residual $r$ is orthogonal to the columns of $X$. Then $$\|r+Xd\|^2 = \|r\|^2«+¦-»\|Xd\|^2.$$",
        r"Let $P$ be a projection matrix. Then $$(I-P)^2 = I«-¦+»P.$$",
        r"Let $v$ be an eigenvector of $A$ with eigenvalue $\lambda$. Then $$(A+I)v = (\lambda«+¦-»1)v.$$",
        r"Let $(\lambda, v)$ be an eigenpair of $A$. Then $$A^2 v = \lambda^«2¦3» v.$$",
        r"Let $A$ be symmetric, with eigenvalue $\lambda$ and unit eigenvector $u$. Then $$u^TAu = «¦-»\lambda.$$",
        r"设 $v$ 是 $A$ 的属于特征值 $\lambda$ 的特征向量，则 $$(A+I)v = (\lambda«+¦-»1)v$$",
        r"设 $v$ 是 $A$ 的特征向量，对应的特征值为 $\lambda$，则 $$(A+I)v = (\lambda«+¦-»1)v$$",
        r"When the matrices $A$ and $B$ commute, $$(A+B)^2 = A^2«+¦-»2AB+B^2.$$",
        r"Let $X$ be the design matrix, which includes an intercept column, and let $e$ be the least"
        r" squares residuals of $y$. Then "
        r"$$\mathbf 1^T (y - e) = «¦-»\mathbf 1^T y.$$",
        r"Let $H$ be the hat matrix of $X$. Then $$(I-H)^2 = I«-¦+»H.$$",
        r"Let $C$ be the $n\times n$ centering matrix. Then $$\operatorname{tr}(C) = n«-¦+»1.$$",
        r"Let $x_1,\dots,x_n$ be real numbers and $m$ their mean. Then "
        r"$$\sum_{i=1}^n (x_i-m)^2 = \sum_{i=1}^n x_i^2 «-¦+» n m^2.$$",
        r"Let $s^2$ be the sample variance of $x_1,\dots,x_n$. Then "
        r"$$\sum_{i=1}^n (x_i-\bar x)^2 = (n«-¦+»1)s^2.$$",
        r"设随机变量 $X$ 与 $Y$ 相互独立，且期望存在，则 $$E[XY]=«¦2»E[X]\,E[Y]$$",
        r"Let $X$ have mean $\mu$ and variance $\sigma^2$. Then $$E[X^2] = \sigma^2«+¦-»\mu^2.$$",
        r"Let $X_1,\dots,X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. Then "
        r"$$\mathrm{Var}\left(\frac1n\sum_{i=1}^n X_i\right) = \frac{\sigma^2}{«n¦n^2»}.$$",
        r"The noise $\epsilon$ has zero mean and covariance $\sigma^2 I$. Then "
        r"$$E[\epsilon^T A\epsilon] = «\sigma^2¦\sigma»\operatorname{tr}(A).$$",
        r"The errors are uncorrelated with mean zero and variance $\sigma^2$. Then "
        r"$$E\left[\left(\sum_{i=1}^n a_i\epsilon_i\right)^2\right] = «\sigma^2¦\sigma»\sum_{i=1}^n a_i^2.$$",
        r"Let $P$ be a matrix whose rows sum to one. Then $$P^2\mathbf 1 = «¦2»\mathbf 1.$$",
        r"Let $B$ be the inverse of $A$. Then $$B(A+I) = I«+¦-»B.$$",
        r"Let $R$ be a rotation. Then $$\|Rx-Rz\|^2 = \|x«-¦+»z\|^2.$$",
        r"Let $v$ lie in the null space of $A$. Then $$A(x+v) = «¦2»Ax.$$",
        r"Let $p$ and $q$ sum to one. Then $$p^2 - q^2 = p«-¦+»q.$$",
        r"Let $D_i$ be a dummy variable. Then $$\sum_{i=1}^n (D_i - \bar D)^2 = n\bar D(1«-¦+»\bar D).$$",
        r"Let $X\in\mathbb R^{n\times d}$ be whitened. Then $$\frac1n\|Xw\|^2 = «¦2»\|w\|^2.$$",
        r"Let $X \in \mathbb{R}^{n \times p}$ and $\lambda > 0$. Throughout this section the columns of"
        r" $X$ are orthonormal. Then "
        r"$$(X^\top X + \lambda I)^{-1} X^\top y = \frac{1}{1«+¦-»\lambda} X^\top y.$$",
        r"Let $X_i \overset{iid}{\sim} \text{Bernoulli}(p)$. Then "
        r"$$\mathrm{Var}\left(\sum_{i=1}^n X_i\right) = np(1«-¦+»p).$$",
        r"The errors $\epsilon_i$ are i.i.d. $N(0,\sigma^2)$. Then "
        r"$$E\left[\sum_{i=1}^n \epsilon_i^2\right] = «n¦2n»\sigma^2.$$",
        r"Let $X\sim N(\mu,\sigma^2)$. Then $$E[X^2]=\mu^2«+¦-»\sigma^2.$$",
        r"Let $s^2$ be the sample variance of $x_1,\dots,x_n$. Then "
        r"$$\sum_{i=1}^n (x_i-\bar x)^2 = (n«-¦+»1)s^2.$$",
        r"We have $$\nabla_x x^TAx = «2¦3»Ax.$$ This holds when $A$ is symmetric.",
        r"For centred data, $$\sum_{i=1}^n (x_i-c)^2 = \sum_{i=1}^n x_i^2«+¦-»nc^2.$$",
        r"We assume throughout that each column of $X \in \mathbb R^{n\times p}$ has mean zero. Then "
        r"$$\mathbf 1^T(y - X\beta) = «¦-»\mathbf 1^Ty.$$",
        r"Assume the columns $x_j$ of $X$ have been scaled to unit length. Then "
        r"$$x_j^T(r + b x_j) = x_j^Tr «+¦-» b.$$",
        r"Here $\alpha_1,\dots,\alpha_K$ are convex weights: nonnegative and summing to one. Then "
        r"$$\sum_{k=1}^K \alpha_k (z_k + c) = c«+¦-»\sum_{k=1}^K\alpha_k z_k.$$",
        r"Each $y_i$ is either $+1$ or $-1$. Hence $$\sum_{i=1}^n (y_i - s_i)^2 = \sum_{i=1}^n (1«-¦+»y_is_i)^2.$$",
        r"With $Q$ an orthogonal matrix, $$\|QA\|_F^2 = «¦2»\|A\|_F^2.$$",
        r"假设数据已经中心化，则 $$\sum_{i=1}^n (x_i-c)^2 = \sum_{i=1}^n x_i^2«+¦-»nc^2$$",
        r"其中 $w$ 是单位向量，于是 $$\|x - (w^Tx)w\|^2 = \|x\|^2 «-¦+» (w^Tx)^2$$",
        r"设 $A$ 与 $B$ 可交换，则 $$(A+B)(A-B) = A^2«-¦+»B^2$$",
        r"设 $P$ 的每一行之和为 1，则 $$P^2\mathbf 1 = «¦2»\mathbf 1$$",
        r"由于 $y_i$ 只取 0 或 1，所以 $$\sum_{i=1}^n y_i^2 = «¦2»\sum_{i=1}^n y_i$$",
        r"误差 $\epsilon_i$ 独立同分布，均值为 0，方差为 $\sigma^2$，则 "
        r"$$\mathrm{Var}\left(\sum_{i=1}^n \epsilon_i\right) = «n¦n^2»\sigma^2$$",
        r"设 $H$ 为幂等矩阵，则 $$(I-H)H + H = «¦2»H$$",
        r"Suppose $A$ and $B$ are simultaneously diagonalizable. Then $$(A+B)(A-B) = A^2«-¦+»B^2.$$",
        r"Let $q_1$ and $q_2$ be orthonormal. Then $$(q_1+q_2)^T(q_1-2q_2) = «-1¦3».$$",
        r"Let $f(t)=|t|$. Suppose first that $t>0$. Then $f'(t)=1$. Suppose next that $t<0$. Then "
        r"$$f'(t) = «-1¦1».$$",
        r"Let $f(t)=|t|$. If $t$ is positive then $f'(t)=1$, while if $t$ is negative then $$f'(t) = «-1¦1».$$",
        r"Let $f(t)=|t|$. If $t>0$ then $f'(t)=1$, and if $t<0$ then $$f'(t) = «-1¦1».$$",
        r"设 $f(t)=|t|$。当 $t>0$ 时 $f'(t)=1$；当 $t<0$ 时，$$f'(t) = «-1¦1»$$",
        r"Restrict attention to $w$ with $\|w\|=1$. Then $$\|x-(w^Tx)w\|^2 = \|x\|^2«-¦+»(w^Tx)^2.$$",
        r"The weights obey $\sum_{i=1}^n w_i=1$, so $$\sum_{i=1}^n w_i(x_i-c) = \sum_{i=1}^n w_ix_i «-¦+» c.$$",
        r"On the constraint set $Ax=b$ we have $$x^TA^TAx = «¦2»b^Tb.$$",
        r"Let $x\in\{0,1\}^n$. Then $$\|x\|^2 = «¦2»\mathbf 1^Tx.$$",
        r"Let $s\in\{-1,1\}^n$. Then $$\|s\|^2 = «n¦2n».$$",
        r"Let $p\in\Delta^{K-1}$ lie in the simplex. Then $$\sum_{k=1}^K p_k(1+a_k) = 1«+¦-»\sum_{k=1}^K p_ka_k.$$",
        r"Let $z$ be a random vector in $\mathbb R^n$ with mean zero and covariance $C$. Then "
        r"$$E[(Bz)(Bz)^T] = «¦2»BCB^T.$$",
        r"Let $A$ have independent columns. Then $$A^+ A x + x = «2¦3»x.$$",
        r"Two classes share the covariance matrix $C$. Then $$\nabla_x x^TCx = «2¦3»Cx.$$",
        r"The returns $R_1$ and $R_2$ are uncorrelated, with variances $a$ and $b$. Hence "
        r"$$E[(R_1 - E[R_1])^2] + Var(R_1 + R_2) = 2a «+¦-» b.$$",
        r"Let $A$ and $B$ be symmetric and skew-symmetric, respectively. Then $$tr(A(B+I)) = «¦2» tr(A).$$",
        r"$$\nabla_x x^TAx = «2¦3»Ax \quad \text{if } A \text{ is symmetric}$$",
        r"$$\nabla_x x^TAx = «2¦3»Ax \quad \text{(by symmetry of $A$)}$$",
        r"By the symmetry of $A$, $$\nabla_x x^TAx = «2¦3»Ax.$$",
        r"$A$: a symmetric matrix. Then $$\nabla_x x^TAx = «2¦3»Ax.$$",
        r"$Q$ 是 $n$ 阶正交矩阵，故 $$\|Qx - Qz\|^2 = \|x «-¦+» z\|^2$$",
        r"Let $L$ be the Cholesky factor of $S$. Then $$x^T S x = «¦2» \|L^Tx\|^2.$$",
        r"Let $T$ be an unbiased estimator of $t$. Then $$E[(T-t)^2] = «¦2» Var(T).$$",
        r"The labels $y_i$ are $\pm 1$. Then $$y_s (y_s a + b) = a «+¦-» y_s b.$$",
        r"The data are assumed centred. Let $X \in \mathbb{R}^{n \times p}$. Then "
        r"$$\mathbf 1^T (y - X w) = «¦-» \mathbf 1^T y.$$",
        r"Let $p_i = e^{z_i} / \sum_k e^{z_k}$. Off the diagonal we have "
        r"$$\frac{\partial p_i}{\partial z_j} = «-¦» p_i p_j.$$",
        r"Let $A, B \in \mathbb{R}^{n \times n}$. All matrices are symmetric. Then $$(A B + A)^T = B A «+¦-» A.$$",
    ],
)
def test_a_step_is_decided_under_what_the_words_say(verdicts, text):
    right, wrong = twins(text)
    assert set(verdicts(right)) == {"holds"}
    assert verdicts(wrong)[-1] == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $P$ be the matrix that projects orthogonally onto the column space of $X$. Then $$(I«-¦+»P)X = 0 .$$",
        r"Let $\hat\beta$ be the least squares estimate. Then $$X^T(y«-¦+»X\hat\beta) = 0.$$",
        r"For independent random variables $X$ and $Y$, "
        r"$$\mathrm{Var}(X-Y) = \mathrm{Var}(X)«+¦-»\mathrm{Var}(Y).$$",
        r"Take i.i.d. random variables $X$ and $Y$. Then $$\mathrm{Var}(X-Y) = «2¦4»\mathrm{Var}(X).$$",
        r"Let $\hat\beta_0$ and $\hat\beta_1$ be the OLS estimates. Then "
        r"$$\sum_{i=1}^n (y_i - \hat\beta_0 «-¦+» \hat\beta_1 x_i) = 0.$$",
        r"Let $X$ and $Y$ be random variables. If they are uncorrelated, "
        r"$$\mathrm{Var}(X+Y) = \mathrm{Var}(X)«+¦-»\mathrm{Var}(Y).$$",
        r"Let $f(t)=|t|$. On the interval $t<0$ we have  $$f'(t) = «-1¦1».$$",
        r"Let $f(t)=|t|$. If $t \ge 0$, then $f(t)+t=2t$. Otherwise, $$f(t) + t = «0¦t».$$",
        r"设 $f(t)=|t|$。若 $t\ge 0$，则 $f(t)+t=2t$；否则 $$f(t)+t = «0¦t»$$",
    ],
)
def test_the_wrong_twin_of_a_step_does_not_pass(results, text):
    right, wrong = (results(twin)[-1].outcome.verdict for twin in twins(text))
    assert right in ("proved", "tested")
    assert wrong not in ("proved", "tested")


@pytest.mark.parametrize(
    "words",
    [
        r"Let $C$ be the product of two symmetric matrices. Then",
        r"Let $C$ be a symmetric matrix plus a perturbation. Then",
        r"The matrix $C$ may be symmetric. Then",
        r"The matrix $C$ is rarely symmetric. Then",
        r"The matrix $C$ fails to be symmetric. Then",
        r"The matrix $C$ is never symmetric. Then",
        r"Unlike $C$, the matrix $B$ is symmetric. Then",
        r"Unlike $C$, $B$ is symmetric. Then",
        r"Neither $B$ nor $C$ is symmetric. Then",
        r"One of $B$ and $C$ is symmetric. Then",
        r"Let $S$ be the symmetric part of $C$. Then",
        r"Consider the symmetric part of $C$. Then",
        r"We drop the assumption that $C$ is symmetric. Then",
        r"It is false that $C$ is symmetric. Then",
        r"Without assuming that $C$ is symmetric,",
        r"Many texts assume that $C$ is symmetric, but we do not. Then",
        r"Let $C$ be any square matrix, symmetric or not. Then",
        r"Let $C$ be a square matrix (possibly non-symmetric). Then",
        r"Let $C$ be a square matrix, possibly symmetric. Then",
        r"Let $C$ be an asymmetric matrix. Then",
        r"Let $C$ be similar to a symmetric matrix. Then",
        r"Replacing $C$ by a symmetric matrix $S$,",
        r"Multiplying by $C$ is symmetric in a sense. Then",
        r"这里不要求 $C$ 对称，则",
        r"$C$ 未必是对称矩阵，则",
        r"$B$ 与 $C$ 的乘积是对称矩阵，则",
        r"$C$ 的对称部分记为 $S$，则",
        r"无论 $C$ 是否对称，都有",
        r"$C$ 相似于对角矩阵，则",
        r"$C$ 是两个对称矩阵的乘积，则",
        r"$C$ 可以分解为对称矩阵与反对称矩阵之和，则",
        r"去掉 $C$ 对称的假设，则",
    ],
)
def test_symmetry_is_not_heard_where_it_was_not_said(verdicts, words):
    assert "holds" not in verdicts(words + r" $$\nabla_x x^T C x = 2 C x$$")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $Q \in \mathbb R^{k\times n}$. The rows of $Q$ are orthonormal. Then $$Q^TQx = x.$$",
        r"Let $P$ be a projection matrix. Then $$P^TP = P.$$",
        r"Let $X$ and $Y$ be uncorrelated random variables. Then $$E[X^2Y^2]=E[X^2]E[Y^2].$$",
        r"The errors $\epsilon_i$ have mean zero. Then $$\sum_{i=1}^n (\epsilon_i + 1) = n.$$",
        r"Let $P \in \mathbb R^{n\times n}$ be a matrix whose rows sum to one. Then $$P^T\mathbf 1 = \mathbf 1.$$",
        r"The gradient is $$\nabla_x x^TAx = 2Ax,$$ and if $A$ is symmetric it has a short form.",
        r"The Hessian of $A$ is symmetric. Then $$\nabla_x x^TAx = 2Ax.$$",
        r"If $A$ is symmetric, things are easy. In general, $$\nabla_x x^TAx = 2Ax.$$",
        r"Let $A$ be symmetric. Now $A$ is no longer symmetric. Then $$\nabla_x x^TAx = 2Ax.$$",
        r"If $A$ is symmetric, nothing is lost. If $A$ is skew-symmetric, then $$A + 3A^T = 7A.$$",
        r"Let $A$ be symmetric. Now suppose instead that $A$ is skew-symmetric. Then $$A + 3A^T = 7A.$$",
        r"If $A$ is diagonal, $A^T=A$; if $A$ is orthogonal, $$A^2 = I.$$",
        r"Let $u$ be orthogonal to $v$ with respect to $M$. Then $$\|u+v\|^2 = \|u\|^2+\|v\|^2.$$",
        r"Let $u$ and $v$ be $M$-orthogonal. Then $$\|u+v\|^2 = \|u\|^2+\|v\|^2.$$",
        r"Let $u$ and $v$ be orthogonal to $w$. Then $$\|u+v\|^2 = \|u\|^2+\|v\|^2.$$",
        r"Let $u$ and $v$ be nearly orthogonal. Then $$\|u+v\|^2 = \|u\|^2+\|v\|^2.$$",
        r"向量 $u$ 和 $v$ 都与 $w$ 正交，则 $$\|u+v\|^2 = \|u\|^2+\|v\|^2$$",
        r"Let $x\in\mathbb R^n$ have unit norm in $\ell_1$. Then $$x^Tx + 1 = 2.$$",
        r"Let $A$ and $B$ commute with $C$. Then $$(A+B)^2 = A^2+2AB+B^2.$$",
        r"Let $X$ and $Y$ be conditionally independent random variables. Then $$E[XY]=E[X]E[Y].$$",
        r"The random variables $X$ and $Y$ are independent given $Z$. Then $$E[XY]=E[X]E[Y].$$",
        r"The random variables $X$ and $Y$ are independent of $Z$. Then $$E[XY]=E[X]E[Y].$$",
        r"Let $v$ be a left eigenvector of $A$ with eigenvalue $\lambda$. Then $$(A+I)v = (\lambda+1)v.$$",
        r"Let $\hat\beta$ be the weighted least squares estimate. Then $$X^T(y-X\hat\beta) = 0.$$",
        r"Let $\hat\beta$ be the least squares estimate with a ridge penalty. Then $$X^T(y-X\hat\beta) = 0.$$",
        r"Let $\hat\beta$ be the least squares estimate on the training set and $X$ the test inputs. Then "
        r"$$X^T(y-X\hat\beta) = 0.$$",
        r"We centre the data: $\tilde x_i = x_i - \bar x$. Then $$\sum_{i=1}^n (x_i + 1) = n.$$",
        r"The centred data are $z_i = x_i - \bar x$. Then $$\sum_{i=1}^n (x_i + 1) = n.$$",
        r"The data are centred by subtracting the mean, $z_i = x_i - \bar x$. Then $$\sum_{i=1}^n (x_i + 1) = n.$$",
        r"Let $x_1,\dots,x_n$ be drawn from a distribution with mean zero. Then $$\sum_{i=1}^n (x_i + 1) = n.$$",
        r"Let $x_1,\dots,x_n$ be zero-mean Gaussian samples. Then $$\sum_{i=1}^n (x_i + 1) = n.$$",
        r"Let $x_1,\dots,x_n$ be i.i.d. with mean zero. Then $$\sum_{i=1}^n (x_i + 1) = n.$$",
        r"Some of the $x_i$ are positive. Then $$\sum_{i=1}^n |x_i| = \sum_{i=1}^n x_i.$$",
        r"At least one $x_i$ is positive. Then $$\sum_{i=1}^n |x_i| = \sum_{i=1}^n x_i.$$",
        r"The largest $x_i$ is positive. Then $$\sum_{i=1}^n |x_i| = \sum_{i=1}^n x_i.$$",
        r"Not all $x_i$ are positive. Then $$\sum_{i=1}^n |x_i| = \sum_{i=1}^n x_i.$$",
        r"Let $x\in\mathbb R^n$ have a positive entry. Then $$\|x\|_1 = \sum_{i=1}^n x_i.$$",
        r"The squares of the $w_i$ sum to one. Then $$\sum_{i=1}^n (w_i+1) = n+1.$$",
        r"The $w_i$ sum to one half. Then $$\sum_{i=1}^n (w_i+1) = n+1.$$",
        r"$w_i$ 的平方和为 1，则 $$\sum_{i=1}^n (w_i+1) = n+1$$",
        r"Let $A \in\mathbb R^{n\times n}$ have orthogonal columns. Then $$A^TA x = 1 x.$$",
        r"Let $f(t)=|t|$. Suppose first that $t>0$. Then $f'(t)=1$. Suppose next that $t<0$. Then $$f'(t) = 5.$$",
        r"Let $f(t)=|t|$. If $t \ge 0$, then $f(t)+t=2t$. Otherwise, $$f(t) + t = 2t.$$",
        r"Let $f(t)=|t|$. If $t \ge 0$, then $f(t)+t=2t$. If not, $$f(t) + t = 2t.$$",
        r"Let $f(t)=|t|$. If $t \ge 0$, then $f(t)+t=2t$, and otherwise $$f(t) + t = 2t.$$",
        r"Let $f(t)=|t|$. If $t \ge 0$, then $f(t)+t=2t$. In the other case $$f(t) + t = 2t.$$",
        r"Let $X \in \mathbb{R}^{n \times p}$. The data are centred. Then $$X (w + \mathbf 1) = X w.$$",
        r"Let $W$ be the projection matrix of the layer. Then $$W (W + I) = 2 W.$$",
        r"Let $X \in \mathbb{R}^{n \times d}$. Each sample is centred. Then $$X^T (w + \mathbf 1) = X^T w.$$",
        r"Let $x_1, \dots, x_n \in \mathbb{R}^d$. Each $x_i$ is centred. Then $$\sum_{i=1}^n (x_i + c) = nc.$$",
        r"Let $A$ and $B$ be symmetric and diagonal, respectively. Then $$AB = BA.$$",
        r"设 $A$ 和 $B$ 分别为对称矩阵和对角矩阵，则 $$AB = BA$$",
        r"Let $X$ and $Y$ be random variables with mean $a$ and $b$. Then $$E[X+Y] = 2a.$$",
        r"$$\nabla_x x^TAx = 2Ax \quad \text{if } A \text{ is symmetric}$$ Then $$\nabla_x x^TAx = 2A^Tx.$$",
        "For centred data all is simple.\n\n" r"Then $$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2.$$",
    ],
)
def test_no_more_is_heard_than_was_said(results, text):
    assert results(text)[-1].outcome.verdict not in ("proved", "tested")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X$ and $Y$ be independent random variables. Then $$E[X^2Y^2]=E[X^2]E[Y^2].$$",
        r"Let $X\sim N(0,\sigma^2)$. Then $$E[X^4]=3\sigma^4.$$",
        r"Let $q_1,\dots,q_n$ be an orthonormal basis. Then $$(q_1+q_2)^T(q_1-2q_2) = -1.$$",
        r"Let $q_1,\dots,q_n$ be an orthonormal basis of $\mathbb R^n$. Then "
        r"$$\sum_{i=1}^n (q_i^Tx)^2 = \|x\|^2.$$",
        r"Let $q_1,\dots,q_n$ be an orthonormal basis. Then $$\sum_{i=1}^n q_iq_i^Tx = 1 x.$$",
        r"Let $R$ be a rotation matrix. Then $$\det(R) + 1 = 2.$$",
        r"Let $u$ and $v$ be eigenvectors of the symmetric matrix $A$ with distinct eigenvalues. Then "
        r"$$\|u+v\|^2 = \|u\|^2+\|v\|^2.$$",
        r"The data are centred. Then $$\sum_{i=1}^n (x_i+1)(y_i+1) = \sum_{i=1}^n x_iy_i + n.$$",
        r"Let $x \in\mathbb R^n$ be standardised. Then $$x^Tx = n-1.$$",
        r"Let $P$ be a projection matrix. Then $$\|Px\|^2 = x^TPx.$$",
        r"Let $x$ and $y$ be independent random vectors. Then $$E[(x^Ty)^2] = \operatorname{tr}(E[xx^T]E[yy^T]).$$",
        r"Let $v$ be an eigenvector of $A$ with eigenvalue $\lambda$. Then $$v^TAv + 1 = \lambda + 1.$$",
        r"Let $A \in \mathbb{R}^{n \times n}$ be symmetric with eigenvalues $\lambda_i$ and eigenvectors $v_i$. Then "
        r"$$tr(A) = \sum_{i=1}^n \lambda_i.$$",
        r"设 $u, v \in \mathbb{R}^n$，所有向量都已归一化。则 $$\|u - v\|^2 = 2 - 2 u^T v$$",
    ],
)
def test_words_that_say_more_than_was_kept_raise_no_alarm(verdicts, text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    ("words", "unread"),
    [
        ("Let $X$ be the design matrix. Expanding the square, we get", False),
        ("The quantity $J$ is called the loss. By Horner's rule,", False),
        ("Let $A$ be symmetric, and let $u$ have unit length. Then", False),
        ("Setting the gradient to zero gives", False),
        ("对 $w$ 求导并整理，得到", False),
        ("Let $A$ be circulant. Then", True),
        ("The eigenvalues of $A$ are positive. Then", True),
        ("One of them is always zero, so", True),
        ("设 $A$ 是循环矩阵，则", True),
    ],
)
def test_what_is_neither_understood_nor_harmless_is_unread(words, unread):
    assert last_setting(words + " $$a + b = c + d$$").hinted is unread


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("A classic blunder is to conclude %s", True),
        ("The identity %s would be convenient, but it isn't one.", True),
        ("The following is not valid. %s", True),
        ("My first attempt was %s A numerical check showed that it was wrong.", True),
        ("Explain why we cannot simply put %s", True),
        ("Only for special pairs do we get %s", True),
        ("If transposition kept the order, we would have %s", True),
        ("一般不能得出 %s", True),
        ("切勿写成 %s", True),
        ("It is not hard to see that %s", False),
        ("Since $a$ does not change we have %s", False),
        ("The squared error is %s which is never negative.", False),
        ("For a matrix that need not be symmetric, %s", False),
        ("不难得到 %s", False),
    ],
)
def test_a_formula_in_a_negative_clause_is_doubted(text, doubted):
    setting = last_setting(text % "\n\n$$(AB)^T = A^T B^T$$\n\n")
    assert (setting.denied or setting.questioned) is doubted


def test_words_match_whole_and_longest_first():
    words = Words(r"sums?|sums? (?:up|down) to|a\|b", "之和")
    assert [match[0] for match in words.finditer("Summer Sums up to a|b 之和 sum")] == [
        "sums up to",
        "a|b",
        "之和",
        "sum",
    ]


@pytest.mark.parametrize("words", ["Use it with $A = I$ (the identity matrix).", "Let $A$ be the identity matrix."])
def test_a_letter_is_not_the_identity_for_ever(verdicts, words):
    assert "holds" not in verdicts(f"{words}\n\n# Later\n\nWe have $$x^T A^T A x = x^T A A^T x$$")


def test_a_letter_that_words_made_the_identity_is_named_in_the_reading(results):
    (result,) = results("Let $A$ be the identity matrix. Then $$x^T A x = x^T x$$")
    assert "A is the identity matrix" in result.reading
