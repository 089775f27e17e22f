"""Make-believe suppliers with planted faults, to show that an audit finds them."""
