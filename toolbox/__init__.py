"""The Processing provider. Loading it imports neither NumPy, SciPy nor pandas."""
