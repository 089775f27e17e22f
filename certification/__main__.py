"""`python -m certification`, for where the `cardcert` script is not on the path."""

from certification.cli.main import main

main()
