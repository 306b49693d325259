"""The only code that touches every row. It turns batches of rows into small sums that merge."""
