//! One test binary, a module per topic, which keeps linking quick.

mod authoring;
mod browser;
mod builds;
mod classroom;
mod demo;
mod docs;
mod downloads;
mod export;
mod field_reports;
mod html_report;
mod isolation;
mod labs;
mod languages;
mod layers;
mod manual;
mod marking;
mod portable;
mod regrading;
mod released;
mod review;
mod round_trip;
mod students;
mod support;
mod term;
