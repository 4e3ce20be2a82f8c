"""The independent check in R. This is the only package that imports rpy2."""

from vestibstats.r.session import available, check, script_text, warm_up

__all__ = ["available", "check", "script_text", "warm_up"]
