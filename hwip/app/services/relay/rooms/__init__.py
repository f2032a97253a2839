"""Work rooms on the relay. Every check that a race could upset is made inside its write."""
