"""Small rules, each of which takes the plan so far and returns it with one more thing settled."""
