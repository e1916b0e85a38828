"""Learning classes from labelled rows. Only this part needs scikit-learn."""
