//! The functions, decks, players and contests of a rules file as bare text, for telling what an edit changed.

use rustc_hash::FxHashSet;

use super::syntax::{Token, TokenKind, tokens};
use crate::error::{Place, Source};

/// A function, a deck, a player or a contest, without its comments and its layout.
#[derive(Clone, Debug)]
pub struct Passage {
    pub name: String,
    pub is_contest: bool,
    /// `fn`, `deck`, `player` or `contest`.
    pub keyword: &'static str,
    /// Each with its number in the file. A closing brace is joined to the line before it.
    pub lines: Vec<(usize, String)>,
    /// The names of the measures that it takes.
    pub measures: Vec<String>,
    /// Every name that it mentions.
    pub words: FxHashSet<String>,
}

impl Passage {
    /// Those of a file, in order; none if it cannot be read.
    pub fn all_in(text: &str) -> Vec<Self> {
        let source = Source::new("", text);
        let mut tokens = tokens(&Place::new(&source, 0..source.text.len())).unwrap_or_default();
        tokens.retain(|token| !matches!(token.kind, TokenKind::Doc | TokenKind::End));
        let is_start = |&at: &usize| match &tokens[at..] {
            [Token { kind: TokenKind::Fixed("fn" | "contest"), .. }, ..] => true,
            [word, name, next, ..] if name.kind == TokenKind::Word => {
                let has_contents = next.kind == TokenKind::Fixed("=") || says(next, "from");
                says(word, "deck") && has_contents || says(word, "player") && says(next, "wants")
            }
            _ => false,
        };
        (0..tokens.len()).filter(is_start).filter_map(|start| Self::read(&tokens[start..])).collect()
    }

    fn read(tokens: &[Token]) -> Option<Self> {
        let mut passage = Self {
            name: tokens.get(1)?.place.text().to_owned(),
            is_contest: tokens[0].kind == TokenKind::Fixed("contest"),
            keyword: match tokens[0].kind {
                TokenKind::Fixed(keyword) => keyword,
                _ if says(&tokens[0], "player") => "player",
                _ => "deck",
            },
            lines: Vec::new(),
            measures: Vec::new(),
            words: FxHashSet::default(),
        };
        let (mut depth, is_one_line) = (0, tokens[0].kind == TokenKind::Word);
        let mut last = &tokens[0];
        for token in tokens {
            match token.kind {
                TokenKind::LineEnd if is_one_line && depth == 0 => break,
                TokenKind::LineEnd => continue,
                _ => {}
            }
            let previous = std::mem::replace(&mut last, token);
            passage.write(token, token.place.line(), previous.place.span().end < token.place.span().start);
            match token.kind {
                TokenKind::Word if previous.kind == TokenKind::Fixed("measure") => {
                    passage.measures.push(token.place.text().to_owned());
                }
                TokenKind::Word => drop(passage.words.insert(token.place.text().to_owned())),
                TokenKind::Fixed("{") => depth += 1,
                TokenKind::Fixed("}") if depth == 1 && !is_one_line => break,
                TokenKind::Fixed("}") => depth -= 1,
                _ => {}
            }
        }
        Some(passage)
    }

    fn write(&mut self, token: &Token, line: usize, after_gap: bool) {
        let word = if let TokenKind::Fixed(usual) = token.kind { usual } else { token.place.text() };
        match self.lines.last_mut() {
            Some((number, text)) if *number == line || word == "}" => {
                text.extend([if after_gap { " " } else { "" }, word])
            }
            _ => self.lines.push((line, word.to_owned())),
        }
    }
}

fn says(token: &Token, word: &str) -> bool {
    token.place.text().eq_ignore_ascii_case(word)
}
