"""How many hands there are of each kind, as other programs count them."""

DEUCES_WILD = {
    "natural_royal_flush": 4,
    "four_deuces": 48,
    "deuces_royal_flush": 480,
    "five_of_a_kind": 624,
    "straight_flush": 2_068,
    "four_of_a_kind": 31_552,
    "full_house": 12_672,
    "flush": 14_472,
    "straight": 62_232,
    "three_of_a_kind": 355_080,
    "nothing": 2_119_728,
}
_WITH_A_JOKER = {
    "five_of_a_kind": (13, 14_664),
    "royal_flush": (24, 26_132),
    "straight_flush": (180, 184_832),
    "four_of_a_kind": (3_120, 1_121_024),
    "full_house": (6_552, 5_997_144),
    "flush": (7_804, 6_027_224),
    "straight": (20_532, 11_083_940),
    "three_of_a_kind": (137_280, 13_315_300),
    "two_pair": (123_552, 31_433_400),
    "pair": (1_268_088, 61_644_960),
    "high_card": (1_302_540, 23_294_460),
}
JOKER_FIVE_CARDS = {category: five for category, (five, _) in _WITH_A_JOKER.items()}
JOKER_BEST_OF_SEVEN = {category: seven for category, (_, seven) in _WITH_A_JOKER.items()}
