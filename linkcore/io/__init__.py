"""Files in, one validated table out, with an account of every row; and files written whole."""
