//! From text to a syntax tree.

pub mod ast;
mod commas;
mod dice;
mod expressions;
mod hints;
mod lexer;
mod numbers;
mod parser;
mod token;
mod two_readings;

pub use dice::is_die;
pub use lexer::{list_entries, tokens};
pub use parser::{MAX_NESTING, parse_as_contest, parse_expression, parse_file};
pub use token::{Token, TokenKind};
