"""Normal forms, signs, linear arithmetic and case splits."""
