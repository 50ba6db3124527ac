//! One test binary, a module per topic, which keeps linking quick.

mod authoring;
mod browser;
mod classroom;
mod demo;
mod docs;
mod downloads;
mod export;
mod field_reports;
mod html_report;
mod isolation;
mod layers;
mod manual;
mod regrading;
mod students;
mod support;
