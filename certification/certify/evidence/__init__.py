"""The evidence folder: writing, signing and verifying it. See docs/reports.md."""

import logging
import warnings

# pyHanko imports ciphers that are on their way out, which is nothing that a user can act on.
warnings.filterwarnings("ignore", module="pyhanko")
for _name in ("pyhanko", "pyhanko_certvalidator"):  # an untrusted key is an answer, not an error
    logging.getLogger(_name).addHandler(logging.NullHandler())
