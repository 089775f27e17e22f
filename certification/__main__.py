"""`python -m certification`, for where the `cardcert` script is not on the path."""

from certification.cli.main import main

if __name__ == "__main__":  # a worker process imports this file too
    main()
