"""Places, culls and draws what effects grow on a surface, such as grass."""
