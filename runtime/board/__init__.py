"""What Comanauts and Aftermath books can say: one closed vocabulary, and how it is worded."""
