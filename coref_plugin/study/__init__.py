"""`coref study`: a grid of training runs, and the analyses of Xia and Van Durme (2021) over it."""
