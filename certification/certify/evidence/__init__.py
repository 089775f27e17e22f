"""The evidence folder: writing, signing and verifying it. See docs/reports.md."""

import logging
import warnings

# pyHanko imports ciphers that are on their way out, which is nothing that a user can act on.
warnings.filterwarnings("ignore", module="pyhanko")
# It also logs an untrusted key as an error, where `verify` gives that as a finding.
for _name in ("pyhanko", "pyhanko_certvalidator"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
