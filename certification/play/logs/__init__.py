"""The replay log: written as rounds are played, and dealt again to check it. See docs/logs.md."""
