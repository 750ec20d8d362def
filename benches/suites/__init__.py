"""Quality tables and side-by-side timings. `benches/run` builds what they need and starts them."""
