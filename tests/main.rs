//! One test binary, a module per topic, which keeps linking quick.

mod authoring;
mod classroom;
mod downloads;
mod field_reports;
mod regrading;
mod export;
mod manual;
mod support;
