//! One test binary, a module per topic, which keeps linking quick.

mod support;
