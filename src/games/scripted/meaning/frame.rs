//! The fixed text of a line, around the places where it holds text that was made from the input.

use crate::engine::readers::tokens::Token;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FramePiece {
    Fixed(String),
    /// A number, or a word that was typed.
    Datum,
    /// Any text, or none.
    Hole,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame(Vec<FramePiece>);

impl Frame {
    /// From a piece for each token.
    pub fn new(pieces: impl IntoIterator<Item = FramePiece>) -> Self {
        let mut pieces = Vec::from_iter(pieces);
        pieces.dedup_by(|one, other| *one == FramePiece::Hole && *other == FramePiece::Hole);
        Self(pieces)
    }

    /// `is_text` tells which tokens are in holes.
    pub fn around(tokens: &[Token], is_text: &[bool]) -> Self {
        Self::new(tokens.iter().zip(is_text).map(|(token, is_text)| match token {
            _ if *is_text => FramePiece::Hole,
            Token { figure: Some(_), .. } => FramePiece::Datum,
            _ => FramePiece::Fixed(token.text.clone()),
        }))
    }

    pub fn is_bare(&self) -> bool {
        self.0 == [FramePiece::Hole]
    }

    pub fn ends_in_hole(&self) -> bool {
        self.0.last() == Some(&FramePiece::Hole)
    }

    pub fn fixed(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|piece| if let FramePiece::Fixed(text) = piece { Some(text.as_str()) } else { None })
    }

    /// Which of the tokens are in its holes, if the line has this frame.
    pub fn fit(&self, tokens: &[Token], typed: &[Token]) -> Option<Vec<bool>> {
        let fits = |(piece, token): (&FramePiece, &Token)| match piece {
            FramePiece::Fixed(text) => *text == token.text,
            _ => token.figure.is_some() || typed.iter().any(|typed| typed.text == token.text),
        };
        let parts: Vec<&[FramePiece]> = self.0.split(|piece| *piece == FramePiece::Hole).collect();
        let mut is_text = vec![true; tokens.len()];
        let mut next = 0;
        for (index, part) in parts.iter().enumerate() {
            let latest = tokens.len().checked_sub(part.len())?;
            let first = if index + 1 == parts.len() { latest.max(next) } else { next };
            let last = if index == 0 { 0 } else { latest };
            let start = (first..=last).find(|&start| part.iter().zip(&tokens[start..]).all(fits))?;
            next = start + part.len();
            is_text[start..next].fill(false);
        }
        Some(is_text)
    }
}
