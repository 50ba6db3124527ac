//! The results as they are. `docs/results.md` describes each field.

use super::Report;
use crate::common::error::Result;
use std::io::Write;

pub const FILE: &str = "results.json";

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    serde_json::to_writer_pretty(&mut *out, report.results).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}
