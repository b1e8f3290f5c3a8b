"""Tasks that one service leaves for another, and the workers that take them."""
