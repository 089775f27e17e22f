"""The RNG battery put to work: on our generator, on a user's sample, and on itself."""
