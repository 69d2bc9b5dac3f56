"""Methods for finite sums, products, maxima and sequences."""
