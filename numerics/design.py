"""The centred and weighted columns."""

import numpy as np

from numerics.inputs import Data, dense


class Design:
    def __init__(self, data: Data) -> None:
        s = data.weigh(np.ones(data.m))
        X = dense(data.X)
        self.x_mean = s @ X / s.sum() * data.intercept
        self.y_mean = s @ data.y / s.sum() * data.intercept
        self.X = (X - self.x_mean) * np.sqrt(s)[:, None]
        self.y = (data.y - self.y_mean) * np.sqrt(s)
        self.squared_lengths = (self.X**2).sum(axis=0)
