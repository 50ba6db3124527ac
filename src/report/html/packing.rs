//! A class's data, small enough for one file: each value once, in compressed blocks that the page's
//! script unpacks only when it needs them. `script/data.js` reads them.

use super::parts::safe_json;
use crate::common::error::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, html};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::Write;

/// Unpacking this much takes a browser a few milliseconds.
const BLOCK_BYTES: usize = 512 * 1024;

/// A numbered list of values.
pub struct Pool {
    name: &'static str,
    length: usize,
    /// The values that are not in a block yet, as JSON.
    waiting: Vec<String>,
    waiting_bytes: usize,
    blocks: Vec<Markup>,
    numbers: HashMap<[u8; 32], usize>,
}

impl Pool {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            length: 0,
            waiting: Vec::new(),
            waiting_bytes: 0,
            blocks: Vec::new(),
            numbers: HashMap::new(),
        }
    }

    pub fn push(&mut self, value: &impl Serialize) -> Result<()> {
        self.add(safe_json(value)?)
    }

    /// The number of the value, which is added unless an equal one has been.
    pub fn share(&mut self, value: &impl Serialize) -> Result<usize> {
        let json = safe_json(value)?;
        let number = *self.numbers.entry(Sha256::digest(&json).into()).or_insert(self.length);
        if number == self.length {
            self.add(json)?;
        }
        Ok(number)
    }

    pub fn finish(mut self) -> Result<Markup> {
        self.close_block()?;
        Ok(html! { @for block in self.blocks { (block) "\n" } })
    }

    fn add(&mut self, json: String) -> Result<()> {
        self.length += 1;
        self.waiting_bytes += json.len();
        self.waiting.push(json);
        if self.waiting_bytes < BLOCK_BYTES { Ok(()) } else { self.close_block() }
    }

    fn close_block(&mut self) -> Result<()> {
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(format!("[{}]", self.waiting.join(",")).as_bytes())?;
        let (first, packed) = (self.length - self.waiting.len(), BASE64_STANDARD.encode(packed.finish()?));
        self.blocks.push(
            html! { script type="application/gzip" data-pool=(self.name) data-first=(first) { (packed) } },
        );
        (self.waiting, self.waiting_bytes) = (Vec::new(), 0);
        Ok(())
    }
}
