"""Random variables: their moments, named laws and tails."""
