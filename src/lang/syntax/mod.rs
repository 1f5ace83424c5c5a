//! From text to a syntax tree.

pub mod ast;
mod dice;
mod expressions;
mod lexer;
mod numbers;
mod parser;
mod token;

pub use lexer::tokens;
pub use parser::{MAX_NESTING, parse_as_contest, parse_expression, parse_file};
pub use token::{Token, TokenKind};
