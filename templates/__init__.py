"""Templates, styles, fonts and translations of the report."""
