//! The portable path, as on macOS and Windows.
