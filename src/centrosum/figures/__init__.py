"""What a table's other columns add to its text: filters, ratings, comparisons and coded rows."""
