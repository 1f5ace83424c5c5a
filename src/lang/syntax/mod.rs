//! From text to a syntax tree.

pub mod ast;
mod commas;
mod declarations;
mod dice;
mod expressions;
mod foreign_dice;
mod hints;
mod lexer;
mod numbers;
mod parser;
mod statements;
mod token;
mod two_readings;

pub use dice::is_die;
pub use foreign_dice::remedy_for_word;
pub use lexer::{list_entries, tokens};
pub use parser::{MAX_NESTING, parse_as_contest, parse_expression, parse_file};
#[cfg(target_arch = "wasm32")]
pub use token::KEYWORDS;
pub use token::{Token, TokenKind};
