"""The mathematics that several methods share. Each file stands alone.

burnside        from the boards that each symmetry fixes to the number of classes
line_free       from counts of boards without a line to games, odds and fills
patterns        cuts a count into pieces, by the marks on a few cells
wide_integers   exact counts past a machine word, by residues or by digits
bit_squares     transposes a matrix of bits
"""
