"""From syntax to terms. `readings` gives the plausible readings of a link in its context, the likeliest first."""
