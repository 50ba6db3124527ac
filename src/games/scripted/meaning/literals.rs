//! The text that stands in the solution's source. What it prints besides, it has made from its input.

use crate::common::text;
use crate::model::transcript::Transcript;
use std::collections::BTreeSet;

/// Pieces of string and character literals, cut at line breaks and placeholders.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Literals(pub BTreeSet<String>);

impl Literals {
    pub fn of(texts: impl IntoIterator<Item = String>) -> Self {
        let pieces = |text: String| {
            text::plain(&text).lines().map(|piece| piece.trim().to_owned()).collect::<Vec<_>>()
        };
        Self(texts.into_iter().flat_map(pieces).filter(|piece| !piece.is_empty()).collect())
    }

    /// Those that these runs show, and so give nothing else away.
    pub fn seen_in<'a>(&self, transcripts: impl IntoIterator<Item = &'a Transcript>) -> Self {
        let mut lines = BTreeSet::new();
        for transcript in transcripts {
            let files = transcript.run.files_written.values().map(|content| text::decode(content).0);
            for output in transcript.turns().map(|turn| text::plain(&turn.text)).chain(files) {
                lines.extend(output.lines().map(str::to_owned));
            }
        }
        Self(self.0.iter().filter(|piece| lines.iter().any(|line| line.contains(*piece))).cloned().collect())
    }
}
