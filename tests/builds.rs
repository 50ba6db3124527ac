//! C, C++ and Rust that builds on a student's machine builds here.
