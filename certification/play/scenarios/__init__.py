"""A spec's scenarios: played, judged, and exported as forced deals."""
