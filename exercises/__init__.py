"""What can be asked and how an answer is marked. Knows no deadline or grade."""
