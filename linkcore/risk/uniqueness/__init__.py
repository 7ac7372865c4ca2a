"""How little it takes to be unique. None of it decides the verdict."""
