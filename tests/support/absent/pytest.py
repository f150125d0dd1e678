"""Users have no pytest. Where it is installed SciPy imports it, which slows each command that a test runs."""

raise ImportError
