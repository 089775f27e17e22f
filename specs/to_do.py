"""What a draft still leaves to its author."""

from specs.model import Spec
from specs.settings import limits_by_path, lines_by_path, show_value


def things_to_do(spec: Spec) -> dict[str, tuple[str, str]]:
    """By JSON path: what each part is, and its task."""
    parts = {}
    for path, line in lines_by_path(spec).items():
        parts[path] = f"{line.id} pays {show_value(line.pay)}.", line.to_do
    for path, limit in limits_by_path(spec).items():
        parts[path] = f"{path.rpartition('.')[2]} is {show_value(limit.value)}.", limit.to_do
    for name, reading in spec.readings.items():
        parts[f"$.readings.{name}"] = reading.options[reading.value], reading.to_do
    for index, declared in enumerate(spec.declared_rtp):
        parts[f"$.declared_rtp[{index}]"] = f"A return of {declared.percent}%.", declared.to_do
    for index, rule in enumerate(spec.rules):
        parts[f"$.rules[{index}]"] = rule.text, rule.to_do
    for index, aside in enumerate(spec.set_aside):
        parts[f"$.set_aside[{index}]"] = aside.why, aside.to_do
    return {path: part for path, part in parts.items() if part[1]}
