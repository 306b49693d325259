"""The `Table` and the `Rows` of data that stays on Spark. Every rule and every sum is the core's."""
