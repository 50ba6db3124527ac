//! One test binary, a module per topic, which keeps linking quick.

mod classroom;
mod downloads;
mod regrading;
mod support;
mod field_reports;
